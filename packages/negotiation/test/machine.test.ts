import { ExactNumber } from '@a2a/core'
import { expect, test } from 'vitest'
import { negotiationKey, nextTickAt, pendingOffer } from '../src/index.ts'
import { isRepeatedMessage } from '../src/machine/correlate.ts'
import { decisionProblem } from '../src/machine/decide.ts'
import { retainedUntil } from '../src/machine/state.ts'
import { day, hour, ofType, packet, side } from './fixtures.ts'

const start = (fields) => ({ type: 'start', proposal: { target: 'budget', change: '50', ...fields } })
const propose = (fields) => ({
  proposal_id: 'p',
  negotiation_id: 'n',
  target_constraint: 'budget',
  proposed_change: '50',
  ...fields,
})
const counter = (fields) => ({ proposal_id: 'c', negotiation_id: 'n', revised_change: '30', ...fields })
const types = (effects) => effects.map(({ type }) => type)
const codeOf = (effects) => ofType(effects, 'refuse')[0]?.refusal.code

test('an accept that arrives after the deadline is honoured, with the same end on both sides', () => {
  const [proposer, owner] = [side(), side()]
  owner.hear(proposer.on(start({ duration: '7d' })))
  const accept = owner.decide({ type: 'accept' }, day - 1)
  proposer.on({ type: 'tick' }, day)
  expect(proposer.state.phase).toBe('unanswered')
  expect(retainedUntil(proposer.state)).toBe(15 * day)
  proposer.hear(accept, 3 * day)
  expect([nextTickAt(proposer.state), nextTickAt(owner.state)]).toEqual([8 * day - 1, 8 * day - 1])
})

test('an offer cannot be accepted at its deadline, even if no tick came', () => {
  const owner = side()
  owner.receive(propose({ conditional_packet: packet('k') }))
  expect(owner.decide({ type: 'accept' }, day)).toMatchObject([
    { message: { status: 'reject' } },
    { type: 'turn_down' },
  ])
})

test('NEG-13: a conditional packet waits for the accept, keeps its numbers, and goes with the agreement', () => {
  const owner = side()
  const conditional = packet('k', { content: { weight: new ExactNumber('1.0') } })
  const arrival = owner.receive(propose({ offered_packet: packet('o'), conditional_packet: conditional }))
  expect(arrival).toMatchObject([{ type: 'take_up', slot: 'offered' }, { type: 'ask' }])
  expect(ofType(owner.decide({ type: 'accept' }), 'take_up')[0].packet).toStrictEqual(conditional)
  expect(owner.on({ type: 'tick' }, hour)).toMatchObject([{ type: 'agreement_ended', rollBackPacketId: 'k' }])
})

test('NEG-5: the fourth message is refused, repeats burn no round, and the state stays bounded', () => {
  const owner = side()
  owner.receive(propose())
  for (const nonce of 'abcd') expect(owner.receive(propose({ nonce }))).toEqual([])
  expect(isRepeatedMessage(owner.state, propose({ nonce: 'e' }))).toBe(true)
  const codes = Array.from({ length: 40 }, (_, i) => codeOf(owner.receive(propose({ proposal_id: `p${i}` }))))
  expect(codes).toEqual([undefined, undefined, ...Array(38).fill('negotiation_limit')])
  expect(owner.state.seen).toHaveLength(19)
})

test('in the last round a counter becomes a reject, which an operator can learn beforehand', () => {
  const [proposer, owner] = [side(), side()]
  const again = { type: 'counter', change: '30' }
  owner.hear(proposer.on(start()))
  for (const _ of [1, 2]) {
    proposer.hear(owner.decide(again))
    owner.hear(proposer.decide(again))
  }
  expect(pendingOffer(owner.state).canCounter).toBe(false)
  expect(decisionProblem(owner.state, again, { now: 0, coreConstraints: [] })).toMatch(/no round/)
  proposer.hear(owner.decide(again))
  expect([proposer.state.phase, owner.state.phase]).toEqual(['closed', 'closed'])
})

test('an accept of a stale or unknown offer does nothing', () => {
  const proposer = side({ maxRounds: 5 })
  proposer.on(start())
  proposer.receive(counter())
  proposer.decide({ type: 'counter', change: '40' })
  for (const id of ['n~p1', 'c', 'other']) {
    expect(proposer.receive({ proposal_id: id, negotiation_id: 'n', status: 'accept' })).toEqual([])
  }
  expect(proposer.state.phase).toBe('waiting')
})

test('NEG-8, STRICT-NEG-4: a counter with no status and no target inherits a core target', () => {
  const owner = side({ core: ['budget: 10'] })
  expect(codeOf(owner.receive(propose()))).toBe('immutable_constraint')
  expect(codeOf(owner.receive(propose()))).toBe('immutable_constraint')
  const effects = owner.receive(counter({ offered_packet: packet('o') }))
  expect([types(effects), codeOf(effects)]).toEqual([['refuse', 'turn_down'], 'immutable_constraint'])
})

test('another spelling of a core constraint gets a reject, not the code that NEG-8 keeps for exact matches', () => {
  const effects = side({ core: ['budget: 10'] }).receive(propose({ target_constraint: 'BUDGET' }))
  expect(effects).toMatchObject([
    { message: { status: 'reject', reason: expect.stringMatching(/not negotiable/) } },
  ])
})

test('NEG-9: an offer on what has since become core cannot be accepted', () => {
  const owner = side()
  owner.receive(propose())
  owner.core = ['budget: 10']
  expect(owner.decide({ type: 'accept' })).toMatchObject([{ message: { status: 'reject' } }])
})

test("a proposer's own core constraint does not stop it from negotiating the owner's", () => {
  const proposer = side({ core: ['budget: 10'] })
  proposer.on(start({ scope: 'builds' }))
  expect(proposer.receive(counter())).toMatchObject([
    { offer: { role: 'proposer', terms: { target: 'budget', change: '30', scope: 'builds' } } },
  ])
})

test.each([
  [{ target_constraint: 'rate', proposed_change: 'lots' }, /100\/hour/],
  [{ target_constraint: 'types', proposed_change: 'gossip' }, /no member 'gossip'/],
  [{ proposed_change: '50\nregion: us' }, /one line/],
])('malformed terms %j are rejected without asking', (fields, reason) => {
  expect(side().receive(propose(fields))).toMatchObject([
    { message: { reason: expect.stringMatching(reason) } },
  ])
})

test.each([
  [{ proposal_id: 'q', proposed_change: 'x'.repeat(2001) }, 'limit_exceeded'],
  [{ proposal_id: 'q'.repeat(257) }, 'limit_exceeded'],
  [{ proposed_change: '51' }, 'id_conflict'],
  [{ proposal_id: 'q', offered_packet: packet('k'), conditional_packet: packet('k') }, 'id_conflict'],
])('a bad offer is refused and leaves the pending one alone (%#)', (fields, code) => {
  const owner = side()
  owner.receive(propose())
  expect(codeOf(owner.receive(propose(fields)))).toBe(code)
  expect(pendingOffer(owner.state).terms.change).toBe('50')
})

test('NEG-4: without negotiation_id, a counter joins the only negotiation that awaits an answer', () => {
  const [first, second] = [side({ id: 'a' }), side({ id: 'b' })]
  first.on(start())
  second.on(start({ target: 'seats' }))
  const bare = { proposal_id: 'c', revised_change: '30' }
  expect(negotiationKey(bare, [first.state])).toBe('a')
  expect(negotiationKey(bare, [first.state, second.state])).toBe('c')
  expect(negotiationKey({ ...bare, target_constraint: 'seats' }, [first.state, second.state])).toBe('b')
  expect(negotiationKey({ proposal_id: 'b~p1', status: 'accept' })).toBe('b')
})

test('an accept that the peer refuses ends the agreement', () => {
  const owner = side()
  owner.receive(propose())
  const [{ message }] = owner.decide({ type: 'accept' })
  expect(types(owner.on({ type: 'refused', message, reason: 'negotiation_limit' }))).toEqual([
    'agreement_ended',
  ])
})

test('abandoning ends an agreement or an open offer, and sends nothing', () => {
  const [agreed, waiting] = [side(), side()]
  agreed.receive(propose())
  agreed.decide({ type: 'accept' })
  waiting.on(start())
  const abandoned = { type: 'abandoned', reason: 'gone' }
  expect(types(agreed.on(abandoned))).toEqual(['agreement_ended'])
  expect(waiting.on(abandoned)).toEqual([])
  expect(waiting.receive({ proposal_id: 'n~p1', status: 'accept' })).toEqual([])
  expect([agreed.state.phase, waiting.state.phase]).toEqual(['ended', 'closed'])
})

test.each([
  [{ duration: 'a while' }, /90s/],
  [{ duration: '91d' }, /at most 90d/],
  [{ target: 'rate' }, /100\/hour/],
])('our own proposal %j is not sent', (fields, message) => {
  expect(() => side().on(start(fields))).toThrow(message)
})
