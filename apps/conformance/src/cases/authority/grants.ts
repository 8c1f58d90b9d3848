import { setTimeout as sleep } from 'node:timers/promises'
import {
  grantHeader,
  hashOf,
  holderOf,
  rootClaims,
  signRevocation,
  uriOf,
  verifiedClaims,
  wholeSeconds,
} from '../../authority/grants.ts'
import { Holder } from '../../authority/holder.ts'
import { either, schemaInvalid } from '../../client/expectations.ts'
import type { JsonObject } from '../../json/value.ts'
import { noticeOf, pullAll, pullPage, pullUntil } from '../../network/feed.ts'
import { newIdentity } from '../../network/keys.ts'
import { assertThat, type SigningClient } from '../../network/member.ts'
import { aliceAndBob, newPairedClient, pairedAs, removePeer, unpairedClient } from '../../network/pairing.ts'
import { signToken } from '../../network/statements.ts'
import { sha256 } from '../../records/record.ts'
import type { Case } from '../case.ts'
import { newLesson, packet } from '../messages.ts'
import { sendAsAuthor } from '../network/lessons.ts'
import {
  allowed,
  currentKeyOf,
  delegateOf,
  everyAction,
  granted,
  issuer,
  newHolder,
  unauthorized,
} from './verifier.ts'

const revoked = unauthorized('revoked')

const listedFor = async (member: SigningClient) =>
  (await member.ask('/a2a/grants', {}, 'grantsReply')).grants as string[]

/** Has the operator sign a root for the feed alone, which the member then fetches. */
export async function grantFromPeer(member: SigningClient): Promise<Holder> {
  const earlier = await listedFor(member)
  await member.peer.setUp('issue-grant', { fingerprint: member.identity.fingerprint, action: 'a2a.feed' })
  const listed = await listedFor(member)
  const chain = listed.at(-1)
  assertThat(chain && !earlier.includes(chain), 'the new grant at the end of /a2a/grants', listed)
  return new Holder(member, chain)
}

export async function postRevocation({ peer }: SigningClient, statement: string): Promise<void> {
  await (await unpairedClient(peer)).ask('/a2a/revocations', { statement }, 'ack', 'posting a revocation')
}

/** Returns a feed item as it was sent, with the members that `pullPage` leaves out. */
async function rawItemOf(member: SigningClient, { id }: JsonObject): Promise<JsonObject> {
  const deadline = performance.now() + member.peer.timeoutMs
  for (;;) {
    const items = (await member.ask('/a2a/feed', {}, 'feedPage')).items as JsonObject[]
    const item = items.find(({ message }) => String(message).includes(String(id)))
    if (item) return item
    assertThat(performance.now() < deadline, `a feed with the packet ${id}`, items)
    await sleep(50)
  }
}

export const grantCases: Case[] = [
  {
    id: 'grant/issued',
    title: 'lists and sends a grant that it signs, and takes it back with a revocation',
    cites: ['EXT-GRANT-1', 'EXT-GRANT-3', 'EXT-GRANT-5', 'EXT-GRANT-6', 'GRANT-FORMAT-1', 'GRANT-REVOKE-1'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      const [holder, key] = [await grantFromPeer(bob), await currentKeyOf(peer)]
      const { chain } = holder
      const claims = verifiedClaims('grant', chain, key)
      const isRight = claims.iss === uriOf(bob.audience) && holderOf(claims) === bob.identity.current
      assertThat(isRight, "a root in the peer's name, for the paired key", claims)
      await pullAll(holder, noticeOf('the grant', { kind: 'grant', chain }))
      assertThat(!(await listedFor(alice)).includes(chain), "no grant of another peer's in the list", chain)

      await peer.setUp('revoke-grant', { chain })
      await holder.call('/a2a/feed', {}, revoked, { step: 'under the revoked grant' })
      assertThat(!(await listedFor(bob)).includes(chain), 'no revoked grant in the list', chain)
      const item = await pullUntil(granted(bob), noticeOf('the revocation', { kind: 'revocation' }))
      const revocation = verifiedClaims('revocation', item?.notice.statement, key)
      assertThat(revocation.chain === chain, 'a revocation of that grant', revocation)
    },
  },
  {
    id: 'grant/received',
    title: 'keeps only a sound grant for its own key, and shows it with a proof in the feed of its sender',
    cites: ['EXT-GRANT-1', 'EXT-GRANT-2', 'EXT-AUTH-4', 'GRANT-FORMAT-4'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      const key = await currentKeyOf(peer)
      const noticeWith = (holderKey: string, changes: JsonObject = {}) => ({
        kind: 'grant',
        chain: signToken(bob.identity, grantHeader, {
          ...rootClaims(bob.identity, holderKey, everyAction),
          ...changes,
        }),
      })
      await bob.call('/a2a/notice', noticeWith(newIdentity().current), schemaInvalid, {
        step: 'for another key',
      })
      await bob.call('/a2a/notice', noticeWith(key, { exp: wholeSeconds() - 5 }), schemaInvalid, {
        step: 'expired',
      })
      const notice = noticeWith(key)
      await bob.notify(notice)

      const lesson = newLesson({ absorption: { method: 'retrieval' } })
      await pullAll(granted(bob))
      await sendAsAuthor(granted(alice), lesson)
      const item = await rawItemOf(granted(bob), lesson)
      assertThat(
        [notice.chain, hashOf(notice.chain)].includes(String(item.grant)),
        'an item with that grant',
        item,
      )
      const { aat_hash, aat_aud, aat_tool, nonce } = verifiedClaims('proof', item.proof, key)
      const wanted = [
        hashOf(notice.chain),
        bob.identity.fingerprint,
        'a2a.offer',
        sha256(String(item.message)),
      ]
      const claimed = [aat_hash, aat_aud, aat_tool, nonce].map(String)
      assertThat(
        claimed.join() === wanted.join(),
        `a proof for that grant, puller, action and message: ${wanted}`,
        claimed,
      )
    },
  },
  {
    id: 'revocation/from-anyone',
    title: 'takes a revocation from anyone, and refuses that grant and those below it, even when cited',
    cites: ['EXT-GRANT-4', 'EXT-GRANT-5', 'GRANT-REVOKE-3', 'GRANT-CHAIN-3'],
    async run(peer) {
      const first = await newHolder(peer)
      const second = delegateOf(first)
      await second.send(packet(), allowed)
      const statement = signRevocation(first.identity, second.chain)
      await postRevocation(first, statement)
      await postRevocation(first, statement)
      await second.send(packet(), revoked, { step: 'the revoked grant' })
      await delegateOf(second).send(packet(), revoked, { step: 'a grant below it' })
      const citing = second.but({ headers: { 'a2a-grant': hashOf(second.chain) } })
      await citing.send(packet(), either(revoked, unauthorized('unknown_chain')), { step: 'its citation' })
      await first.send(packet(), allowed, { step: 'the grant above it' })
    },
  },
  {
    id: 'revocation/as-notice',
    title: 'takes a revocation as a notice, from an issuer that has rotated its key',
    cites: ['EXT-GRANT-4', 'GRANT-REVOKE-2'],
    async run(peer) {
      const [alice, holder] = [await pairedAs(peer, 'alice'), await newHolder(peer)]
      await alice.notify({ kind: 'revocation', statement: signRevocation(newIdentity(issuer), holder.chain) })
      await holder.send(packet(), revoked)
    },
  },
  {
    id: 'revocation/without-the-right',
    title: 'refuses a revocation by someone who signed neither that grant nor one above it',
    cites: ['EXT-GRANT-4', 'GRANT-REVOKE-2'],
    async run(peer) {
      const first = await newHolder(peer)
      const second = delegateOf(first)
      for (const [step, revoker, { chain }] of [
        ['a stranger', newIdentity(), second],
        ['its own holder', second.identity, second],
        ['a holder further down', second.identity, first],
      ] as const) {
        const statement = signRevocation(revoker, chain)
        await first.call('/a2a/revocations', { statement }, unauthorized('bad_signature'), { step })
      }
      await second.send(packet(), allowed, { step: 'after the refused revocations' })
    },
  },
  {
    id: 'revocation/removed-peer',
    title: 'refuses a chain that runs through a peer that it has removed',
    cites: ['EXT-AUTH-8'],
    async run(peer) {
      const carol = granted(await newPairedClient(peer))
      await pullPage(carol)
      await removePeer(carol)
      await delegateOf(carol).send(packet(), revoked)
    },
  },
]
