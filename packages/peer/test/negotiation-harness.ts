import { settableClock } from './harness.ts'
import { memoryNetwork, pair, syncAll } from './network-harness.ts'

export const hourMs = 3_600_000
export const dayMs = 24 * hourMs

export const rules = [
  { constraint: 'rate', max: '100/hour', maxDuration: '1d', outside: 'counter' },
  { constraint: 'types', allowed: ['failure_mode', 'strategy_fragment'] },
  { constraint: 'seats', within: 'ask' },
]

/**
 * A hub with rules, and two laptops with no address and no policy. Signatures are dated by the real clock, so the
 * replay window is wide enough for the test's clock to run ahead.
 */
export async function market(hubOptions, annOptions) {
  const clock = settableClock(Date.now())
  const common = { now: clock.now, replayWindowSeconds: 100 * 86_400 }
  const network = memoryNetwork()
  const startHub = (more) =>
    network.server('hub', {
      ...common,
      profile: { constraints: ['types: failure_mode', 'rate: 2/hour', 'seats: 1'] },
      coreConstraints: ['no pii'],
      negotiation: { rules },
      ...hubOptions,
      ...more,
    })
  const hub = await startHub()
  const [ann, bob] = [await network.laptop({ ...common, ...annOptions }), await network.laptop(common)]
  await pair(hub, ann, 'ann')
  await pair(hub, bob, 'bob')

  /** Ann proposes and syncs. It gives her side of the negotiation as it then stands. */
  async function ask(target, change, more) {
    await ann.negotiation.propose({ peer: 'hub', target, change, ...more })
    await syncAll(ann)
    return latest(ann)
  }
  return { network, clock, common, hub, ann, bob, ask, startHub }
}

export const latest = async (peer) => (await peer.negotiation.list())[0]

export const constraintsAt = async (peer, name) =>
  (await peer.negotiation.constraints({ peer: name })).constraints

export const verdictOn = async (peer, { id }) => (await peer.show(id)).shares[0].verdict
