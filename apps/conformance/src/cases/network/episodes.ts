import { rejected, result, schemaInvalid } from '../../client/expectations.ts'
import type { PeerClient } from '../../client/peer-client.ts'
import type { JsonObject } from '../../json/value.ts'
import { type AwaitedItem, noticeOf, offerOf, pullAll } from '../../network/feed.ts'
import { assertThat, type SigningClient } from '../../network/member.ts'
import { aliceAndBob, newPairedClient, pairedAs, removePeer } from '../../network/pairing.ts'
import { envelopeContext } from '../../network/statements.ts'
import type { Case } from '../case.ts'
import { newLesson } from '../messages.ts'
import { absorbed, nameOf, pullUpToNow } from './lessons.ts'

const pooling = { pools: true } as const
const isolated = result('isolated', ({ status }) => status === 'isolated')
const proven = result(
  'absorbed with the evidence "field"',
  ({ status, metrics }) => status === 'absorbed' && metrics.evidence === 'field',
)

/** Gives so many episodes on each side of a fair coin, with these scores. */
const countsOf = (episodes: number, servedScore: number, withheldScore: number) => [
  { coin: 'probation', chance: 50, served: true, score: servedScore, episodes },
  { coin: 'probation', chance: 50, served: false, score: withheldScore, episodes },
]
const gain = countsOf(500, 100, 0)
const harm = countsOf(500, 0, 100)

const offered = (lesson: JsonObject, probation: true | undefined): AwaitedItem => ({
  says: `the packet ${lesson.id} ${probation ? 'with' : 'without'} "probation"`,
  holds: (item) => offerOf(lesson).holds(item) && item.context.probation === probation,
})

/** Has the peer put a new lesson on probation, and waits until it has offered the lesson to a key that pools there. */
async function lessonOnProbation(
  peer: PeerClient,
  keys: { sender?: SigningClient; pooler?: SigningClient } = {},
) {
  const { sender = await pairedAs(peer, 'alice'), pooler = await pairedAs(peer, 'pooler') } = keys
  const lesson = newLesson()
  const context = { ...envelopeContext(sender.identity, lesson), probation: true }
  const name = nameOf(lesson, sender.identity)
  const send = (expectation = isolated, step?: string) => sender.send(lesson, expectation, { context, step })
  await send()
  await pullAll(pooler, offered(lesson, true), pooling)
  return {
    sender,
    pooler,
    lesson,
    name,
    send,
    report: (reporter: SigningClient, counts: JsonObject[]) =>
      reporter.notify({ kind: 'episode_counts', ...name, counts }),
    ended: noticeOf('"probation_ended"', { kind: 'probation_ended', ...name }),
  }
}

export const episodeCases: Case[] = [
  {
    id: 'probation/only-to-poolers',
    title: 'passes a packet on probation only to a key that says that it pools',
    cites: ['EXT-FIELD-1', 'EXT-FIELD-2', 'EXT-FIELD-3'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      const { lesson } = await lessonOnProbation(peer)
      const leaked = (await pullUpToNow(alice, bob)).find(offerOf(lesson).holds)
      assertThat(!leaked, 'no offer to a key that does not pool', leaked)
    },
  },
  {
    id: 'probation/passed',
    title: 'absorbs a packet that its trusted sender no longer has on probation, and offers it again',
    cites: ['EXT-FIELD-2', 'EXT-FIELD-3'],
    async run(peer) {
      const { sender, pooler, lesson } = await lessonOnProbation(peer)
      await sender.send(lesson, absorbed, { context: envelopeContext(sender.identity, lesson) })
      await pullAll(pooler, offered(lesson, undefined), pooling)
    },
  },
  {
    id: 'probation/ended',
    title: "ends a probation on the word of the packet's sender and no other, and passes that on",
    cites: ['EXT-FIELD-2', 'EXT-FIELD-7'],
    async run(peer) {
      const { sender, pooler, name, send, ended } = await lessonOnProbation(peer)
      await pooler.notify({ kind: 'probation_ended', ...name })
      const early = (await pullUpToNow(sender, pooler, pooling)).find(ended.holds)
      assertThat(!early, "a probation that goes on after another's notice", early)
      await sender.notify({ kind: 'probation_ended', ...name })
      await pullAll(pooler, ended, pooling)
      await send(isolated, 'afterwards')
    },
  },
  {
    id: 'probation/sender-removed',
    title: "ends the probation of a removed key's packets",
    cites: ['EXT-REMOVE-6'],
    async run(peer) {
      const { sender, pooler, ended } = await lessonOnProbation(peer, { sender: await newPairedClient(peer) })
      await removePeer(sender)
      await pullAll(pooler, ended, pooling)
    },
  },
  {
    id: 'counts/gain',
    title: 'absorbs a packet whose pooled counts prove a gain, and offers it again',
    cites: ['EXT-FIELD-2', 'EXT-FIELD-9'],
    async run(peer) {
      const { pooler, lesson, send, report } = await lessonOnProbation(peer)
      await report(pooler, gain)
      await send(proven, 'after the counts')
      await pullAll(pooler, offered(lesson, undefined), pooling)
    },
  },
  {
    id: 'counts/harm',
    title: 'rejects a packet whose pooled counts prove harm, and warns before it ends the probation',
    cites: ['EXT-FIELD-2', 'EXT-FIELD-9'],
    async run(peer) {
      // A peer may stop trying the lessons of a sender that has done harm, so the sender is not a shared key.
      const sender = await newPairedClient(peer)
      const { pooler, name, send, report, ended } = await lessonOnProbation(peer, { sender })
      await report(pooler, harm)
      await send(rejected('trial_failed'), 'after the counts')
      const items = await pullAll(pooler, ended, pooling)
      const warning = noticeOf('a warning', { kind: 'warning', ...name })
      assertThat(items.slice(0, items.findIndex(ended.holds)).some(warning.holds), 'a warning first', items)
    },
  },
  {
    id: 'counts/no-evidence',
    title:
      'decides nothing on counts with no coin, from the author, or from a key that was not offered the packet',
    cites: ['EXT-FIELD-6', 'EXT-FIELD-9'],
    async run(peer) {
      const { sender, pooler, send, report } = await lessonOnProbation(peer)
      await report(sender, gain)
      await send(isolated, "after its author's counts")
      await report(await pairedAs(peer, 'bob'), gain)
      await send(isolated, 'after the counts of a key that never had it')
      await report(pooler, [{ served: true, score: 100, episodes: 500 }])
      await send(isolated, 'after counts with no coin')
    },
  },
  {
    id: 'counts/untrusted',
    title: 'decides nothing on the counts of a key that its operator no longer trusts',
    cites: ['EXT-FIELD-6'],
    async run(peer) {
      const { pooler, send, report } = await lessonOnProbation(peer, { pooler: await newPairedClient(peer) })
      await peer.setUp('distrust-peer', { fingerprint: pooler.identity.fingerprint })
      await report(pooler, gain)
      await send(isolated, 'after the counts')
    },
  },
  {
    id: 'counts/repeated',
    title: 'does not add up repeated counts, and ignores those that a later notice has overtaken',
    cites: ['EXT-FIELD-5'],
    async run(peer) {
      const { pooler, send, report } = await lessonOnProbation(peer)
      for (let repeats = 0; repeats < 20; repeats++) await report(pooler, countsOf(1, 100, 0))
      await send(isolated, 'after the same two episodes, 20 times')
      await report(pooler, countsOf(40, 50, 50))
      await report(pooler, countsOf(39, 100, 0))
      await send(isolated, 'after fewer episodes than before')
    },
  },
  {
    id: 'counts/malformed',
    title: 'acknowledges sound counts, totals and feedback, and refuses those that break their definitions',
    cites: ['EXT-FIELD-8'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      const name = nameOf(newLesson(), alice.identity)
      const unnamed = [{ id: undefined }, { author: undefined }]
      const countFlaws = [
        { chance: undefined },
        { chance: 100 },
        { score: 101 },
        { episodes: 0 },
        { coin: 'loaded' },
      ]
      const totals = {
        kind: 'episode_totals',
        day: new Date().toISOString().slice(0, 10),
        totals: { unmatched: { resolved: 2, unresolved: 1, fixes: 2, commands: 5 } },
        unmatched: [{ failure: '0123456789ab', episodes: 3 }],
        covered: [],
      }
      const flawsOf = new Map<JsonObject, JsonObject[]>([
        [
          { kind: 'episode_counts', ...name, counts: gain },
          [
            ...unnamed,
            { counts: Array(1001).fill(gain[0]) },
            ...countFlaws.map((flaw) => ({ counts: [{ ...gain[0], ...flaw }] })),
          ],
        ],
        [totals, [{ day: '2026-02-30' }, { covered: ['npm test failed'] }, { totals: { served: {} } }]],
        [{ kind: 'feedback', ...name, helped: 1, harmed: 0 }, [...unnamed, { harmed: -1 }]],
      ])
      for (const [notice, flaws] of flawsOf) {
        await alice.notify(notice)
        for (const flaw of flaws) await alice.call('/a2a/notice', { ...notice, ...flaw }, schemaInvalid)
      }
    },
  },
]
