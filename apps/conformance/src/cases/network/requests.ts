import { duplicateNonce, rejectedStarting, unauthenticated } from '../../client/expectations.ts'
import { nowSeconds, unique } from '../../client/peer-client.ts'
import { type Identity, newIdentity } from '../../network/keys.ts'
import { notRefused, pathOn, type SigningOptions } from '../../network/member.ts'
import { newPairedClient, pairedAs, unpairedClient } from '../../network/pairing.ts'
import { contentDigest, type SignedRequest } from '../../network/signatures.ts'
import { encodeJsonPart } from '../../network/statements.ts'
import type { Case } from '../case.ts'
import { idOf, newLesson } from '../messages.ts'
import { absorbed } from './lessons.ts'

const messagePath = '/a2a/message'

const withHeaders = (request: SignedRequest, headers: SignedRequest['headers']): SignedRequest => ({
  ...request,
  headers: { ...request.headers, ...headers },
})

type Forge = (
  sign: (options?: SigningOptions, route?: string) => SignedRequest,
  own: Identity,
) => SignedRequest

/** Each key says what is wrong with the request. `sign` signs one packet as the paired identity `own`. */
const forgeries: Record<string, Forge> = {
  'altered-body': (sign) => ({ ...sign(), body: `${sign().body} ` }),
  'altered-digest'(sign) {
    const body = `${sign().body} `
    return withHeaders({ ...sign(), body }, { 'content-digest': contentDigest(body) })
  },
  'altered-context': (sign) =>
    withHeaders(sign({ context: { hops: 2 } }), { 'a2a-context': encodeJsonPart({ hops: 1 }) }),
  'uncovered-context': (sign) => sign({ context: { hops: 1 }, uncovered: 'a2a-context' }),
  'uncovered-digest': (sign) => sign({ uncovered: 'content-digest' }),
  'wrong-audience': (sign) => sign({ audience: newIdentity().fingerprint }),
  'wrong-target': (sign) => ({ ...sign({}, '/a2a/notice'), url: sign().url }),
  'wrong-key': (sign, own) => sign({ signer: { ...own, privateKey: newIdentity().privateKey } }),
  'wrong-keyid': (sign) => sign({ parameters: { keyid: newIdentity().fingerprint } }),
  'wrong-tag': (sign) => sign({ parameters: { tag: 'other' } }),
  'missing-nonce': (sign) => sign({ parameters: { nonce: undefined } }),
  'missing-time': (sign) => sign({ parameters: { created: undefined } }),
  'missing-signature': (sign) => withHeaders(sign(), { signature: undefined }),
  'unreadable-body': (sign) => ({ ...sign(), body: '{' }),
}

export const requestCases: Case[] = [
  {
    id: 'signed/packet',
    title: "takes a paired key's packet, and signs a reply that is bound to the request",
    cites: ['EXT-SIGN-1', 'EXT-SIGN-2', 'EXT-SIGN-5'],
    run: async (peer) => (await pairedAs(peer, 'alice')).send(newLesson(), absorbed),
  },
  ...Object.entries(forgeries).map(
    ([name, forge]): Case => ({
      id: `signed/${name}`,
      title: `refuses a signed request with this fault: ${name.replace('-', ' ')}, and keeps nothing of it`,
      cites: ['EXT-SIGN-3', name === 'wrong-target' ? 'EXT-SIGN-4' : 'EXT-ORDER-1'],
      async run(peer) {
        const [alice, lesson] = [await pairedAs(peer, 'alice'), newLesson()]
        await alice.post(
          forge((options, route = messagePath) => alice.sign(route, lesson, options), alice.identity),
          unauthenticated,
        )
        await alice.send(newLesson({ id: lesson.id }), absorbed, { step: 'another packet with that id' })
      },
    }),
  ),
  {
    id: 'signed/replay',
    title: 'refuses a signed request the second time, as a message and on the feed',
    cites: ['EXT-SENDER-2', 'EXT-SENDER-4'],
    async run(peer) {
      const [alice, lesson] = [await pairedAs(peer, 'alice'), newLesson()]
      const [message, pull] = [alice.sign(messagePath, lesson), alice.sign('/a2a/feed', {})]
      await alice.post(message, absorbed, 'first', idOf(lesson))
      await alice.post(message, duplicateNonce, 'again', idOf(lesson))
      await alice.post(pull, notRefused, 'first')
      await alice.post(pull, duplicateNonce, 'again')
    },
  },
  {
    id: 'signed/nonce-per-sender',
    title: "lets no key use up another's nonce",
    cites: ['EXT-SENDER-2'],
    async run(peer) {
      const parameters = { nonce: unique('nonce') }
      for (const name of ['alice', 'bob'] as const)
        await (await pairedAs(peer, name)).send(newLesson(), absorbed, {
          parameters,
          step: `from ${name}`,
        })
    },
  },
  {
    id: 'signed/stale',
    title: 'takes a signature whose time is inside the window, and no other',
    cites: ['EXT-SENDER-2'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      const windowSeconds = Math.max(300, peer.settings.replayWindowSeconds ?? 0)
      for (const direction of [-1, 1]) {
        const at = (seconds: number) => ({
          parameters: { created: Math.round(nowSeconds() + direction * seconds) },
        })
        await alice.send(newLesson(), absorbed, at(windowSeconds - 30))
        await alice.send(newLesson(), rejectedStarting('replay_or_stale'), at(windowSeconds + 30))
      }
    },
  },
  {
    id: 'sender/unpaired',
    title: 'keeps the feed, notices and introductions from a key that is not paired, and from no key',
    cites: ['EXT-SENDER-4', 'EXT-ROUTE-3'],
    async run(peer) {
      const outsider = await unpairedClient(peer)
      for (const route of ['/a2a/feed', '/a2a/notice', '/a2a/introductions']) {
        await outsider.call(route, {}, unauthenticated)
        await peer.request({ target: pathOn(peer, route), body: '{}' }, unauthenticated)
      }
    },
  },
  {
    id: 'sender/shared-key',
    title: 'with a shared key and a window, pairs and hears a paired key, and no other',
    cites: ['EXT-SENDER-1', 'EXT-SENDER-3', 'EXT-PAIR-2'],
    needs: { key: true, window: true },
    async run(peer) {
      await (await pairedAs(peer, 'alice')).send(newLesson(), absorbed, { step: 'paired' })
      await (await unpairedClient(peer)).send(newLesson(), unauthenticated, { step: 'not paired' })
    },
  },
  {
    id: 'keys/rotation',
    title: 'follows a rotation, and then refuses the retired key and a fork',
    cites: ['EXT-KEY-1', 'EXT-KEY-3', 'EXT-SENDER-5'],
    async run(peer) {
      const member = await newPairedClient(peer)
      const signer = newIdentity(member.identity)
      await member.send(newLesson(), absorbed, { signer, step: 'the new key' })
      await member.send(newLesson(), unauthenticated, { step: 'the retired key' })
      const fork = newIdentity(newIdentity(member.identity))
      await member.send(newLesson(), unauthenticated, {
        signer: fork,
        step: 'a longer fork from the retired key',
      })
      await member.send(newLesson(), absorbed, { signer, step: 'the new key again' })
    },
  },
  {
    id: 'keys/bad-chain',
    title: 'refuses a chain with a forged endorsement or a 25th key',
    cites: ['EXT-KEY-2', 'EXT-LIMIT-1'],
    async run(peer) {
      const member = await newPairedClient(peer)
      const forged = newIdentity(member.identity, newIdentity())
      await member.call('/a2a/feed', {}, unauthenticated, { signer: forged, step: 'endorsed by another' })
      let signer = member.identity
      while (signer.keys.length < 24) signer = newIdentity(signer)
      await member.call('/a2a/feed', {}, notRefused, { signer, step: '24 keys' })
      await member.call('/a2a/feed', {}, unauthenticated, { signer: newIdentity(signer), step: '25 keys' })
    },
  },
]
