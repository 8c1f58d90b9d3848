import { setTimeout as sleep } from 'node:timers/promises'
import { also, rejected, result } from '../../client/expectations.ts'
import { hourMs } from '../../client/peer-client.ts'
import { answerTo, counterTo, negotiate, proposal, pullAnswer, taken } from '../../negotiation/offers.ts'
import { aliceAndBob, pairedAs } from '../../network/pairing.ts'
import type { Case } from '../case.ts'
import { newLesson } from '../messages.ts'
import { absorbed } from '../network/lessons.ts'
import { excluded, expectExcluded, expectLifted, harmless, lessonOn, lifting, tooLong } from './owner.ts'

const pastTheRate = also(
  result('rejected with "rate_limited"', ({ prefix }) => prefix === 'rate_limited', 429),
  'with a Retry-After',
  ({ headers }) => Number(headers['retry-after']) > 0,
)

export const termCases: Case[] = [
  {
    id: 'constraint/enforced',
    title: 'rejects a packet by its type, its target or a tag, in any spelling',
    cites: ['EXT-NEG-12', 'EXT-PROFILE-2'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      await alice.send(newLesson({ type: 'tool_trajectory' }), excluded, {
        step: 'a type that is not listed',
      })
      await alice.send(lessonOn('_Untouched'), excluded, { step: 'an excluded target' })
      await alice.send(newLesson({}, { tags: ['locks', 'UNTOUCHED'] }), excluded, { step: 'an excluded tag' })
      await alice.send(lessonOn('untouched files'), absorbed, { step: 'a target that only begins alike' })
    },
  },
  {
    id: 'constraint/whole-value',
    title: "reads a change as the constraint's whole new value, and lets the latest agreement apply",
    cites: ['EXT-NEG-22', 'EXT-NEG-23'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      await negotiate(alice, proposal('Types', 'types: failure_mode, other'), 'accept')
      await alice.send(newLesson({ type: 'other' }), absorbed, { step: 'a type that the agreement lists' })
      await alice.send(newLesson({ type: 'strategy_fragment' }), excluded, {
        step: 'a type that it leaves out',
      })
      await negotiate(alice, proposal('types: anything at all', 'failure_mode'), 'accept')
      await alice.send(newLesson({ type: 'other' }), excluded, { step: 'under a later agreement' })
    },
  },
  {
    id: 'constraint/bad-value',
    title: 'rejects an offer whose change is blank, has two lines, or does not fit its constraint',
    cites: ['EXT-NEG-24'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      for (const offer of [
        proposal('tone', ' '),
        proposal('tone', 'formal\nrate: 9/day'),
        proposal('rate', 'plenty'),
        proposal('types', 'failure_mode, gossip'),
      ])
        await negotiate(alice, offer, 'reject')
    },
  },
  {
    id: 'constraint/round-the-core',
    title: 'rejects an offer that would get round a core constraint',
    cites: ['EXT-NEG-25'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      for (const offer of [
        proposal('No_Payroll', 'lifted'),
        proposal('payroll', 'allowed'),
        proposal('topics', 'locks, payroll'),
      ])
        await negotiate(alice, offer, 'reject')
      await alice.send(lessonOn('payroll'), excluded)
    },
  },
  {
    id: 'constraint/rate',
    title: 'holds a proposer to an agreed rate, and still takes its offers',
    cites: ['EXT-NEG-12', 'EXT-NEG-14', 'EXT-NEG-23'],
    isHeavy: true,
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      await negotiate(bob, proposal('rate', '1/day'), 'accept')
      await bob.send(newLesson(), absorbed, { step: 'the first packet' })
      await bob.send(newLesson(), pastTheRate, { step: 'the second packet' })
      await alice.send(newLesson(), absorbed, { step: 'from another peer' })
      const offer = proposal('rate', 'lifted', { offered_packet: newLesson() })
      await bob.send(offer, rejected('rate_limited'), { step: 'an offered packet past the rate' })
      await pullAnswer(bob, offer, 'accept')
    },
  },
  {
    id: 'time/durations',
    title: 'reads each form of a duration, and takes any other for an hour',
    cites: ['EXT-NEG-7'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      for (const duration of ['86401s', '1441m', '25h', '1w', 'P1DT1S', 'this_task_or_2d'])
        await negotiate(alice, harmless({ duration }), 'counter')
      for (const duration of ['1440m', 'PT24H', 'P1W', '2.5d', 'for good'])
        await negotiate(alice, harmless({ duration }), 'accept')
      const offer = harmless(tooLong)
      await negotiate(alice, offer, 'counter')
      await negotiate(alice, counterTo(offer, 'plain'), 'accept', { step: 'a counter with no duration' })
    },
  },
  {
    id: 'time/agreement-ends',
    title: 'applies its constraint again when the time of the agreement is up',
    cites: ['EXT-NEG-7'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      await negotiate(alice, lifting('brief', { duration: '1s' }), 'accept')
      await sleep(1050)
      await expectExcluded(alice, 'brief', 'a second after an agreement of a second')
    },
  },
  {
    id: 'time/deadline',
    title: 'rejects an offer that comes after its deadline, and one that is undecided when that comes',
    cites: ['EXT-NEG-8'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      await negotiate(alice, lifting('overdue'), 'reject', { context: { deadline: Date.now() - 1000 } })
      await negotiate(alice, proposal('seats', '2'), 'reject', { context: { deadline: Date.now() + 300 } })
    },
  },
  {
    id: 'time/decided-at',
    title: 'starts an agreement at the time that the accept gives',
    cites: ['EXT-NEG-20'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      async function acceptADay(hoursAgo: number) {
        const { answer } = await negotiate(alice, lifting('backdated', tooLong), 'counter')
        await alice.send(answerTo(answer, 'accept'), taken, {
          context: { decided_at: Date.now() - hoursAgo * hourMs },
        })
      }
      await acceptADay(25)
      await expectExcluded(alice, 'backdated', "25 hours into a day's agreement")
      await acceptADay(23)
      await expectLifted(alice, 'backdated', "23 hours into a day's agreement")
    },
  },
]
