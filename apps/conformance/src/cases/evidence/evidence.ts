import {
  also,
  answered,
  anyResult,
  either,
  loadRefusal,
  notAbsorbed,
  rejected,
  result,
} from '../../client/expectations.ts'
import { type PeerClient, unique } from '../../client/peer-client.ts'
import { isUsable, type Result } from '../../client/reply.ts'
import { inParallel } from '../../in-parallel.ts'
import { toPlain } from '../../json/value.ts'
import { noOccasion } from '../../skip.ts'
import type { Case } from '../case.ts'
import { newLesson, profile, tip } from '../messages.ts'

const statusOfVerdict = new Map([
  ['gain', 'absorbed'],
  ['harm', 'rejected'],
  ['no_gain', 'rejected'],
  ['inconclusive', 'isolated'],
  ['no_evidence', 'isolated'],
])
const trialNumbers = ['baseline_sr', 'trial_sr', 'pairs', 'max_pairs', 'e_value', 'threshold', 'min_gain']

type ResultTest = (got: Result) => boolean

/** Offers a lesson. The suite cannot choose the outcome, so it skips if `applies` is false of it. */
const offering = (applies: ResultTest, says: string, holds: ResultTest) => async (peer: PeerClient) => {
  const expected = result(says, (got) => !applies(got) || holds(got))
  const { result: got } = await peer.send(newLesson(), expected)
  if (got && !applies(got)) throw noOccasion(`its answer was "${got.status}"`)
}

const followsTrial = ({ prefix, metrics }: Result) =>
  metrics.evidence === 'trial' || prefix === 'trial_failed' || Number(metrics.pairs) > 0

export const evidenceCases: Case[] = [
  {
    id: 'evidence/grounds',
    title: 'names its grounds and a delta_id when it absorbs',
    cites: ['EXT-EVIDENCE-1', 'EXT-EVIDENCE-2'],
    run: offering(
      ({ status }) => status === 'absorbed',
      'with "evidence" and "delta_id" among its metrics',
      ({ metrics }) =>
        ['trial', 'field', 'review', 'trust', 'local'].includes(String(metrics.evidence)) &&
        isUsable(metrics.delta_id),
    ),
  },
  {
    id: 'evidence/claims-are-none',
    title: "does not absorb on the sender's claims",
    cites: ['EXT-EVIDENCE-3'],
    run(peer) {
      // Nobody has reviewed a lesson that is new, and only an identified sender can be trusted.
      const grounds = peer.settings.signKey === undefined ? ['trial'] : ['trial', 'trust']
      const boast = newLesson({ prior_outcomes: { absorbed_count: 5000, last_status: 'absorbed' } })
      const earned = result(`absorbed on ${grounds.join(' or ')}`, ({ metrics }) =>
        grounds.includes(String(metrics.evidence)),
      )
      return peer.send(boast, either(notAbsorbed, earned))
    },
  },
  {
    id: 'evidence/isolation-explained',
    title: 'says more than "isolated" when it isolates',
    cites: ['EXT-EVIDENCE-4'],
    run: offering(
      ({ status }) => status === 'isolated',
      'with an explanation in its reason',
      ({ reason }) => isUsable(reason.replace(/^isolated:?/, '')),
    ),
  },
  {
    id: 'evidence/never-absorb',
    title: 'absorbs neither a counter-example nor a packet marked never_absorb',
    cites: ['EXT-EVIDENCE-5'],
    async run(peer) {
      await peer.send(newLesson({}, { counter_example: true }), notAbsorbed)
      await peer.send(newLesson({ expiry: { condition: 'never_absorb' } }), notAbsorbed)
    },
  },
  {
    id: 'trial/metrics',
    title: "reports a trial's figures",
    cites: ['EXT-TRIAL-1'],
    run: offering(
      followsTrial,
      `with the metrics delta_id, verdict, ${trialNumbers.join(', ')}`,
      ({ metrics }) =>
        isUsable(metrics.delta_id) &&
        statusOfVerdict.has(String(metrics.verdict)) &&
        trialNumbers.every((name) => typeof toPlain(metrics[name] ?? null) === 'number'),
    ),
  },
  {
    id: 'trial/verdict',
    title: "answers as its trial's verdict demands",
    cites: ['EXT-TRIAL-2', 'EXT-TRIAL-3'],
    run: offering(
      ({ metrics }) => metrics.verdict !== undefined && metrics.verdict !== 'gain',
      '"trial_failed" for harm or no_gain, and otherwise isolated',
      ({ status, prefix, metrics }) =>
        status === statusOfVerdict.get(String(metrics.verdict)) &&
        (status !== 'rejected' || prefix === 'trial_failed'),
    ),
  },
  {
    id: 'trial/harm-remembered',
    title: 'rejects content that did harm when it comes under another id',
    cites: ['EXT-REVIEW-3'],
    async run(peer) {
      const seen_in = unique('job')
      const first = await peer.send(newLesson({}, { seen_in }), anyResult, 'first')
      if (first.result?.metrics.verdict !== 'harm') throw noOccasion('it found no harm')
      const reworded = newLesson({}, { seen_in, tip: ` ${tip.toUpperCase()}.` })
      await peer.send(reworded, rejected('trial_failed'), 'in upper case, under another id')
    },
  },
  {
    id: 'load/retry-after',
    title: 'says when to retry if it refuses a burst',
    cites: ['EXT-LOAD-1', 'EXT-LOAD-3', 'EXT-LOAD-4'],
    isHeavy: true,
    async run(peer) {
      const timed = also(loadRefusal, 'with Retry-After in whole seconds', ({ headers }) =>
        /^[0-9]+$/.test(headers['retry-after'] ?? ''),
      )
      let refusals = 0
      const burst = Array.from({ length: 500 }, () => profile())
      await inParallel(burst, 16, async (message) => {
        if (refusals > 0) return
        if ((await peer.send(message, either(answered, timed))).http !== 200) refusals++
      })
      if (refusals === 0) throw noOccasion(`it took all ${burst.length} messages`)
    },
  },
]
