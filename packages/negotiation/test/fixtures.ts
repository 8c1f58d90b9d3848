import { newNegotiation, step } from '../src/index.ts'

export const hour = 3_600_000
export const day = 24 * hour

export const packet = (id, fields = {}) => ({
  id,
  type: 'failure_mode',
  content: { problem: 'the cache went stale' },
  absorption: { method: 'retrieval' },
  ...fields,
})

export const ofType = (effects, type) => effects.filter((effect) => effect.type === type)

/** One side of one negotiation, whose state is stored as JSON between events. */
export function side({ core = [], id = 'n', maxRounds } = {}) {
  const self = {
    core,
    state: newNegotiation({ peer: 'other', id, maxRounds }),
    on(event, now = 0) {
      const { state, effects } = step(self.state, event, { now, coreConstraints: self.core, offerTtlMs: day })
      self.state = JSON.parse(JSON.stringify(state))
      return effects
    },
    receive: (message, now, context) => self.on({ type: 'received', message, context }, now),
    decide: (decision, now) =>
      self.on({ type: 'decided', proposalId: self.state.offer.proposalId, decision }, now),
    /** Receives what the other side sent. */
    hear(effects, now) {
      const [{ message, context }] = ofType(effects, 'send')
      return self.receive(message, now, context)
    },
  }
  return self
}
