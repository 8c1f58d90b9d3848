import { canonicalJson } from '@a2a/core'
import { all } from '../audit-harness.ts'
import { agentRun, locked, refused, refusedLesson } from '../episode-harness.ts'
import { injection, packet, sumOfGains } from '../harness.ts'
import { learnAbout, memoryNetwork, pair, syncAll } from '../network-harness.ts'

/** A stored home is always opened at the time when it was made, so that nothing in it has run out. */
export const settings = {
  now: () => 1_800_000_000_000,
  publicUrl: 'http://hub',
  signKey: 'a key for tests',
  replayWindowSeconds: 600,
  profile: { constraints: ['rate: 50/hour'] },
  negotiation: { rules: [{ constraint: 'rate', max: '1000/hour', within: 'ask' }] },
}

const upTo = (max) => ({ pay: { amount: { kind: 'range', max } } })

/** Uses every feature that stores something. It gives the peer, and what others would still hold. */
export async function useEverything(home) {
  const network = memoryNetwork()
  const { now } = settings
  const evaluator = (request) => (request.topic.target === 'tried' ? sumOfGains(request) : { skip: true })
  const hub = await network.server('hub', {
    ...settings,
    home,
    databaseUrl: undefined,
    evaluator,
    jobs: { tidy: () => 'tidied' },
  })
  const [ann, bob] = [await network.laptop({ now }), await network.laptop({ now })]
  await network.server('shop', { now, trustedRoots: [hub.audit.jwks()], jobs: { pay: () => 'paid' } })
  await pair(hub, ann, 'ann', { hostTrust: 'review', name: 'hub' })
  await pair(hub, bob, 'bob', { name: 'hub' })

  const own = await learnAbout(hub, 'linker 链接器', { project: 'atlas' })
  const shared = await learnAbout(hub, 'compiler')
  await hub.share([shared.id], { to: ['ann', 'bob'] })
  await hub.search('The compiler fails')
  await hub.feedback(shared.id, { outcome: 'helped' })
  const error = 'Error: listen EADDRINUSE: address already in use'
  const misplaced = await hub.learn({ problem: error, fix: 'Free the port' })
  await hub.search(error)
  await hub.feedback(misplaced.id, { outcome: 'not_applicable' })
  await learnAbout(hub, 'linker again', { supersedes: own.id, project: 'atlas' })
  const sent = []
  for (const [topic, gain] of [
    ['cache', 0.5],
    ['queue', -0.5],
    ['index', 0.5],
  ]) {
    sent.push(
      await learnAbout(ann, topic, { target: topic === 'index' ? 'untried' : 'tried', details: { gain } }),
    )
    await ann.send(sent.at(-1), { to: 'hub' })
  }
  const retracted = await learnAbout(ann, 'proxy')
  await ann.share([retracted.id], { to: ['hub'] })
  await syncAll(ann)
  await ann.retract(retracted.id)

  const captured = hub.seal(packet('undone', { tip: 'Delete the lockfile' }))
  await hub.deliverRaw(captured)
  await hub.approve('undone')
  await hub.rollback('undone', { reason: 'It broke the build' })
  await hub.deliver(packet('hostile', injection))
  await hub.erase((await learnAbout(hub, 'export for a customer')).id)
  await hub.share([(await learnAbout(hub, 'route to 10.0.2.2')).id], { to: ['bob'], keep: ['10.0.2.2'] })
  await bob.rotateKey()
  await bob.send(await learnAbout(bob, 'mirror'), { to: 'hub' })

  for (const change of ['80/hour', '90/hour']) {
    for (const { id } of await hub.negotiation.list()) await hub.negotiation.decide(id, { type: 'accept' })
    await syncAll(ann)
    await ann.negotiation.propose({ peer: 'hub', target: 'rate', change, duration: '2h' })
    await syncAll(ann)
  }

  const dee = await network.laptop({ now })
  await pair(hub, dee, 'dee', { hostTrust: 'field', name: 'hub', shareRule: {} })
  await dee.learn(refusedLesson)
  await syncAll(dee, bob)
  for (const peer of [hub, bob]) for (const output of [refused, locked]) await agentRun(peer).meet(output)
  await hub.episodes.measure({ withhold: 0.2 })
  await syncAll(bob)

  const root = await hub.grants.issue({ to: 'self', workflow: 'trip', actions: upTo(1000) })
  const { chain } = await hub.grants.delegate(root.chain, { to: 'ann', actions: upTo(100) })
  await hub.grants.revoke((await hub.grants.delegate(root.chain, { to: 'bob', actions: upTo(5) })).chain)
  await ann.jobs.request('http://shop', {
    action: 'pay',
    args: { amount: 200 },
    grant: chain,
    consentFrom: 'http://hub',
  })
  await hub.jobs.request('http://shop', { action: 'pay', args: { amount: 10 }, grant: root.chain })
  await hub.jobs.wait((await hub.jobs.admit({ action: 'tidy' })).id)
  await hub.rotateKey()
  const { code } = await hub.invite({ name: 'cy' })
  await hub.audit.checkpoint()
  return { hub, held: { invite: code, captured: canonicalJson(captured) } }
}

/** All that a user can read of a peer's store, as plain JSON. */
export async function contentsOf(peer) {
  const peers = await peer.peers()
  const contents = {
    identity: peer.identity().fingerprint,
    keys: peer.audit.jwks(),
    lessons: await Promise.all((await peer.list()).map(({ delta_id }) => peer.show(delta_id))),
    peers,
    outboxes: await Promise.all(peers.map(({ name }) => peer.outbox(name))),
    negotiations: await peer.negotiation.list(),
    agreements: await peer.negotiation.agreements(),
    grants: await peer.grants.list(),
    consents: await peer.grants.requests(),
    workflow: await peer.audit.workflow('trip'),
    jobs: await peer.jobs.list(),
    episodes: await peer.episodes.list(),
    stats: await peer.episodes.stats(),
    records: (await all(peer.audit.query())).map(({ record }) => record),
    received: (await all(peer.audit.received())).map(({ record }) => record),
  }
  return JSON.parse(JSON.stringify(contents))
}
