import { randomBytes } from 'node:crypto'
import { decided, schemaInvalid, stale, unauthenticated } from '../../client/expectations.ts'
import { nowSeconds, unique } from '../../client/peer-client.ts'
import type { Json } from '../../json/value.ts'
import type { FeedItem } from '../../network/feed.ts'
import { pullUntil } from '../../network/feed.ts'
import { assertThat, notRefused, pathOn, type SigningClient } from '../../network/member.ts'
import { aliceAndBob, newPairedClient, pairedAs, unpairedClient } from '../../network/pairing.ts'
import { digestOf, envelopeContext, retractionNotice } from '../../network/statements.ts'
import { type Auditor, assertClaims, auditorOf } from '../../records/auditor.ts'
import { provesRecord, signCheckpoint } from '../../records/checkpoint.ts'
import { provesConsistency } from '../../records/tree.ts'
import type { Case } from '../case.ts'
import { newLesson, packet } from '../messages.ts'

/** Causes a refusal, which unlike a lesson is not passed on to the other members. */
const earnRecord = async (auditor: Auditor, member: SigningClient) =>
  auditor.decisionIn(await member.send(packet({ content: undefined }), schemaInvalid))

export const logCases: Case[] = [
  {
    id: 'log/own-records',
    title: "gives a paired key the records of its own requests, and none of another sender's",
    cites: ['EXT-LOG-1', 'EXT-RECORD-2'],
    async run(peer) {
      const auditor = await auditorOf(peer)
      const [alice, bob] = await aliceAndBob(peer)
      const [hers, his] = [await earnRecord(auditor, alice), await earnRecord(auditor, bob)]
      assertClaims(hers, { asker: alice.identity.fingerprint })
      for (const [reader, own, other] of [
        [alice, hers, his],
        [bob, his, hers],
      ] as const) {
        const texts = (await auditor.recordsOf(reader)).map(({ text }) => text)
        assertThat(
          texts.includes(own.text),
          'among its records, the one that came with its reply',
          own.claims,
        )
        assertThat(!texts.includes(other.text), "no record of another's request", other.claims)
      }
    },
  },
  {
    id: 'log/stranger',
    title:
      'gives a key that has asked for nothing no records, and refuses an unsigned, stale or repeated request',
    cites: ['EXT-LOG-1', 'EXT-LOG-5'],
    async run(peer) {
      const [auditor, nobody] = [await auditorOf(peer), await unpairedClient(peer)]
      await peer.send(newLesson(), decided)
      const shown = (await auditor.recordsOf(nobody)).map(({ claims }) => claims)
      assertThat(shown.length === 0, 'no records', shown)
      await peer.request({ target: pathOn(peer, '/a2a/records'), body: '{}' }, unauthenticated)
      const parameters = { created: Math.floor(nowSeconds()) - 3600 }
      await nobody.call('/a2a/records', {}, stale, { parameters })
      const request = nobody.sign('/a2a/records', {})
      await nobody.post(request, notRefused)
      await nobody.post(request, stale, 'the same request again')
    },
  },
  {
    id: 'log/narrowed',
    title: 'starts a page after the cursor, and keeps to the workflow or commitment that is asked for',
    cites: ['EXT-LOG-2'],
    async run(peer) {
      const [auditor, alice] = [await auditorOf(peer), await pairedAs(peer, 'alice')]
      const after = (await auditor.recordsOf(alice)).at(-1)?.cursor
      const { text, claims } = await earnRecord(auditor, alice)
      const { entries } = await auditor.page(alice, { after })
      assertThat(
        entries.some((entry) => entry.text === text),
        'the new record, on the next page',
        claims,
      )
      for (const filter of ['workflow', 'commitment']) {
        const page = await auditor.page(alice, { [filter]: unique(filter) })
        assertThat(page.entries.length === 0, `no record of an unknown ${filter}`, page.entries[0]?.claims)
      }
    },
  },
  {
    id: 'log/inclusion',
    title: 'proves that the record which came with a reply is in its log',
    cites: ['EXT-LOG-3', 'AUDIT-CHECKPOINT-5', 'AUDIT-TREE-2'],
    async run(peer) {
      const [auditor, alice] = [await auditorOf(peer), await pairedAs(peer, 'alice')]
      const after = (await auditor.recordsOf(alice)).at(-1)?.cursor
      const record = await earnRecord(auditor, alice)
      const { entries } = await auditor.page(alice, { after, proofs: true })
      const proof = entries.find(({ text }) => text === record.text)?.proof
      assertThat(provesRecord(proof, record, auditor.issuer), `a proof of record ${record.claims.seq}`, proof)
    },
  },
  {
    id: 'log/beside-result',
    title: 'sends the record of a new decision with its late result',
    cites: ['EXT-RECORD-6'],
    async run(peer) {
      const [auditor, alice, lesson] = [await auditorOf(peer), await pairedAs(peer, 'alice'), newLesson()]
      await alice.send(lesson, decided, { context: envelopeContext(alice.identity, lesson, { hopLimit: 1 }) })
      await alice.notify(retractionNotice(alice.identity, lesson))
      const holds = ({ message }: FeedItem) =>
        message.packet_ref === lesson.id && message.status === 'rejected'
      const { context } = (await pullUntil(alice, { says: `a result for ${lesson.id}`, holds })) ?? {}
      const last = (context?.records as Json[] | undefined)?.at(-1)
      assertThat(last, 'a context with records', context)
      assertClaims(auditor.verified(last), { outcome: 'rolled_back', subject: digestOf(lesson) })
    },
  },
  {
    id: 'checkpoint/consistent',
    title: 'proves that its log has only grown, and now holds its latest decision',
    cites: ['EXT-WITNESS-1', 'AUDIT-CHECKPOINT-4', 'AUDIT-TREE-3'],
    async run(peer) {
      const [auditor, alice] = [await auditorOf(peer), await pairedAs(peer, 'alice')]
      let kept = (await auditor.checkpointFor(alice)).checkpoint
      // A proof has another shape if the kept size is a power of two, which of three in a row one is not.
      for (let round = 0; round < 3; round++) {
        const { claims } = await earnRecord(auditor, alice)
        const { checkpoint, proof } = await auditor.checkpointFor(alice, kept)
        const isCurrent = checkpoint.epoch === claims.epoch && checkpoint.size > Number(claims.seq)
        assertThat(
          isCurrent,
          `a checkpoint that holds record ${claims.seq} of ${claims.epoch}`,
          checkpoint.note,
        )
        const hashes = proof.map((hash) => hash.toString('base64url'))
        assertThat(
          provesConsistency(kept, proof, checkpoint),
          `a proof from size ${kept.size} to ${checkpoint.size}`,
          hashes,
        )
        kept = checkpoint
      }
    },
  },
  {
    id: 'checkpoint/witnessed',
    title: "keeps a paired key's checkpoint, and not a second history of the same size",
    cites: ['EXT-WITNESS-1', 'EXT-WITNESS-2', 'AUDIT-WITNESS-2'],
    async run(peer) {
      const [auditor, carol] = [await auditorOf(peer), await newPairedClient(peer)]
      const epoch = randomBytes(16).toString('hex')
      const history = () => signCheckpoint(carol.identity, epoch, { size: 1, root: randomBytes(32) })
      const first = history()
      for (const [since, checkpoint] of [
        [null, first],
        [first, history()],
      ]) {
        await carol.ask('/a2a/checkpoint', { since, update: { checkpoint } }, 'ack', 'showing a checkpoint')
        const { held } = await auditor.checkpointFor(carol)
        assertThat(held === first, 'as "kept", the first checkpoint that it was shown', held)
      }
    },
  },
  {
    id: 'checkpoint/unpaired',
    title: 'shows no checkpoint to a key that it has not paired with',
    cites: ['EXT-SENDER-4'],
    run: async (peer) =>
      (await unpairedClient(peer)).call('/a2a/checkpoint', { kept: null }, unauthenticated),
  },
]
