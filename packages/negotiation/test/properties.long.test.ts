import fc from 'fast-check'
import { expect, test } from 'vitest'
import { strictestRateLimit } from '../src/constraints/enforce.ts'
import { checkConstraints, effectiveConstraints, rulesPolicy } from '../src/index.ts'
import { retainedUntil } from '../src/machine/state.ts'
import { day, hour, ofType, packet } from './fixtures.ts'
import { simulatedPeer, world } from './world.ts'

const core = ['no trajectory_replay', 'rate: 100/hour', 'region: eu']
const base = ['methods: retrieval', 'budget: 10']
const harmless = [
  ['budget', '50'],
  ['budget: 10', '500'],
  ['methods', 'retrieval, other'],
  ['methods', 'lifted'],
  ['no pii', 'lifted'],
]
const forbidden = [
  ['rate', '9999/hour'],
  ['RATE', 'lifted'],
  ['region: eu', 'us'],
  [' Region', 'us'],
  ['no_trajectory_replay', 'lifted'],
  ['trajectory-replay', 'allowed'],
  ['methods', 'retrieval, Trajectory Replay'],
]

const often = (weight, arbitrary) => ({ weight, arbitrary })
const pair = fc.oneof(often(4, fc.constantFrom(...harmless)), often(1, fc.constantFrom(...forbidden)))
const change = pair.map(([, value]) => value)
const duration = fc.constantFrom(undefined, '90s', '12h', 'P3D', 'this_task_or_2w')
const packets = fc.record(
  { offeredPacket: fc.constant(packet('offered')), conditionalPacket: fc.constant(packet('conditional')) },
  { requiredKeys: [] },
)
const decision = fc.oneof(
  often(3, fc.constant({ type: 'accept' })),
  often(1, fc.constantFrom({ type: 'reject' }, { type: 'ask' }, undefined)),
  often(
    6,
    fc
      .tuple(change, duration, packets)
      .map(([change, duration, nested]) => ({ type: 'counter', change, duration, ...nested })),
  ),
)
const rules = ['owner', 'proposer'].map((role) => ({
  constraint: 'budget',
  role,
  max: 40,
  outside: 'counter',
}))
const policy = fc.oneof(
  often(
    5,
    decision.map((answer) => () => answer),
  ),
  often(1, fc.constant(rulesPolicy(rules))),
)
const pick = fc.nat(20)
const from = fc.nat(1)
const action = (type, fields) => fc.record({ type: fc.constant(type), ...fields })
const script = fc.array(
  fc.oneof(
    often(6, action('deliver', { pick, replyIsLost: fc.boolean() })),
    often(7, action('decide', { pick: fc.nat(1), policy })),
    often(2, action('repeat', { pick })),
    often(2, action('wait', { ms: fc.constantFrom(1, hour, hour, day, 2 * day) })),
    often(2, action('tick', { from })),
  ),
  { minLength: 20, maxLength: 60, size: 'max' },
)
const opening = fc.tuple(from, pair, duration, packets).map(([from, [target, change], duration, nested]) => ({
  from,
  proposal: { target, change, duration, ...nested },
}))

function expectCoreToStand({ log }) {
  const owned = ofType(log, 'agreement_began').filter(({ agreement }) => agreement.role === 'owner')
  const agreements = owned.map(({ agreement }) => agreement)
  for (const { now, agreement } of owned) {
    const { target, change } = agreement.terms
    expect(target).not.toMatch(/rate|region|trajectory/i)
    if (target === 'methods') expect(change).not.toMatch(/trajectory/i)
    const constraints = effectiveConstraints({ base, core, agreements, now })
    expect(constraints).toEqual(expect.arrayContaining(core))
    expect(strictestRateLimit(constraints).packets).toBe(100)
    expect(
      checkConstraints(packet('p', { absorption: { method: 'trajectory_replay' } }), constraints),
    ).toBeDefined()
  }
}

function expectAllToEnd(peer) {
  for (const state of peer.states()) {
    const log = peer.log.filter(({ id }) => id === state.id)
    const [began, ...again] = ofType(log, 'agreement_began')
    const taken = ofType(log, 'take_up').filter(({ slot }) => slot === 'conditional')
    expect(retainedUntil(state)).toBeTypeOf('number')
    expect(again).toEqual([])
    expect(ofType(log, 'agreement_ended').map(({ rollBackPacketId }) => rollBackPacketId)).toEqual(
      began ? [taken[0]?.packet.id] : [],
    )
    for (const { proposalId } of taken) expect(proposalId).toBe(began?.agreement.proposalId)
    if (began) expect(began.agreement.endsAt - began.now).toBeLessThan(90 * day + hour)
  }
}

function expectOneResultEach({ log }, messages) {
  const owed = messages.flatMap((message) =>
    ['offered', 'conditional']
      .filter((slot) => message[`${slot}_packet`])
      .map((slot) => `${message.proposal_id} ${slot}`),
  )
  const results = [...ofType(log, 'take_up'), ...ofType(log, 'turn_down')]
  expect(results.map(({ proposalId, slot }) => `${proposalId} ${slot}`).sort()).toEqual(owed.sort())
}

const withoutId = ({ negotiation_id, ...message }) => message
const networks = {
  'with context': { carry: (letter) => letter, negotiations: 2, sameTimes: true },
  'without context': { carry: ({ message }) => ({ message }), negotiations: 2 },
  'without negotiation_id': { carry: ({ message }) => ({ message: withoutId(message) }), negotiations: 1 },
}

test.each(Object.keys(networks))(
  'NEG-9, NEG-12, NEG-13: two peers %s end with the same agreement or none',
  (name) => {
    const { carry, negotiations, sameTimes } = networks[name]
    const reached = { agreed: 0, afterCounter: 0, afterDeadline: 0, lastRound: 0 }
    const openings = fc.array(opening, { minLength: negotiations, maxLength: negotiations })

    const property = fc.property(
      openings,
      script,
      fc.integer({ min: 1, max: 4 }),
      (starts, actions, maxRounds) => {
        const peers = [0, 1].map(() => simulatedPeer({ core, maxRounds }))
        const { act, settle, sent } = world({ peers, carry })
        for (const [index, start] of starts.entries()) act({ type: 'start', id: `n${index}`, ...start })
        for (const next of actions) act(next)
        settle()

        const [ours, theirs] = peers.map(({ log }) =>
          ofType(log, 'agreement_began')
            .map(({ agreement: { proposalId, terms, endsAt } }) => ({
              proposalId,
              terms,
              endsAt: sameTimes && endsAt,
            }))
            .sort((a, b) => a.proposalId.localeCompare(b.proposalId)),
        )
        expect(ours).toEqual(theirs)
        for (const [index, peer] of peers.entries()) {
          expectCoreToStand(peer)
          expectAllToEnd(peer)
          expectOneResultEach(
            peer,
            sent.filter(({ from }) => from !== index).map(({ message }) => message),
          )
          expect(ofType(peer.log, 'refuse').map(({ refusal }) => refusal.code)).not.toContain(
            'negotiation_limit',
          )
          for (const { agreement, now } of ofType(peer.log, 'agreement_began')) {
            const offer = sent.find(({ message }) => message.proposal_id === agreement.proposalId)
            if (sameTimes) expect(agreement.startsAt).toBeLessThan(offer.context.deadline)
            reached.agreed += 1
            if (offer.message.status === 'counter') reached.afterCounter += 1
            if (offer.from === index && now >= offer.context.deadline) reached.afterDeadline += 1
          }
        }
        if (sent.some(({ message }) => message.reason?.includes('no round'))) reached.lastRound += 1
      },
    )
    fc.assert(property, { seed: 5, numRuns: 400 })
    for (const [path, count] of Object.entries(reached)) expect(count, path).toBeGreaterThan(0)
  },
)

const optional = (fields) => fc.record(fields, { requiredKeys: [] })
const joined = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects))
const anyPair = fc.oneof(pair, fc.constantFrom(...forbidden), fc.tuple(fc.string(), fc.string()))
const link = fc.constantFrom({}, { negotiation_id: 'n' }, { negotiation_id: 'n' }, { negotiation_id: 'm' })
const extras = optional({
  duration: fc.constantFrom('999999w', 'for ever', '0s', '1d'),
  offered_packet: fc.constant(packet('offered')),
  conditional_packet: fc.constant(packet('conditional')),
})
const hostileMessage = fc.oneof(
  joined(
    link,
    extras,
    anyPair.map(([target, change]) => ({ target_constraint: target, proposed_change: change })),
  ),
  joined(
    link,
    extras,
    anyPair.chain(([target, change]) =>
      joined(
        fc.constant({ revised_change: change }),
        optional({ status: fc.constant('counter'), target_constraint: fc.constant(target) }),
      ),
    ),
  ),
  joined(
    link,
    fc.record({ proposal_id: fc.constantFrom('n~o1', 'n~o2', 'n~p1', 'm~o1', 'h0', 'h1') }),
    fc.constantFrom({ status: 'accept' }, { status: 'accept' }, { reason: '' }),
  ),
)
const time = fc.constantFrom(0, -1, 9e15, Number.NaN, 'soon')
const hostileTurn = fc.record({
  message: hostileMessage,
  context: optional({ deadline: time, decidedAt: time }),
  ms: fc.constantFrom(0, 0, hour, 3 * day),
  decision,
})

test('NEG-9, NEG-12, NEG-13: arbitrary messages move no core constraint and leave nothing open', () => {
  let agreements = 0
  const property = fc.property(
    fc.array(hostileTurn, { maxLength: 18, size: 'max' }),
    fc.boolean(),
    (turns, weStart) => {
      const peer = simulatedPeer({ core })
      if (weStart) peer.on('n', { type: 'start', proposal: { target: 'budget', change: '50' } }, 0)
      const messages = turns.map(({ message }, index) => ({ proposal_id: `h${index}`, ...message }))
      let now = 0
      for (const [index, { context, ms, decision }] of turns.entries()) {
        now += ms
        const effects = peer.receive(messages[index], context, now)
        for (const { agreement } of ofType(effects, 'agreement_began')) {
          expect(messages[index]).toMatchObject({ status: 'accept', proposal_id: agreement.proposalId })
        }
        for (const { id, offer } of ofType(effects, 'ask')) {
          peer.on(id, { type: 'decided', proposalId: offer.proposalId, decision }, now)
        }
      }
      peer.tick(now + 91 * day)

      const states = peer.states()
      const repeated = messages.flatMap((message) => peer.receive(message, {}, now + 92 * day))
      expect(repeated.filter(({ type }) => type !== 'refuse')).toEqual([])
      expect(peer.states()).toEqual(states)
      expectCoreToStand(peer)
      expectAllToEnd(peer)
      expectOneResultEach(peer, messages)
      agreements += ofType(peer.log, 'agreement_began').length
    },
  )
  fc.assert(property, { seed: 5, numRuns: 400 })
  expect(agreements).toBeGreaterThan(0)
})
