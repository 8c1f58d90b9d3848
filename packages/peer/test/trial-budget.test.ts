import { expect, test } from 'vitest'
import { openPeer, packet, scratchHome, settableClock } from './harness.ts'
import { memoryNetwork, pair, syncAll } from './network-harness.ts'

const dayMs = 86_400_000
const gains = ({ lessons }) => ({ score: Number(lessons.at(-1)?.id.startsWith('good') === true), cost: 1.5 })
const on = (id) => packet(id, { tip: id }, { absorption: { method: 'retrieval', target: id } })

function counting(score) {
  const evaluator = (request) => ++evaluator.runs && score(request)
  evaluator.runs = 0
  return evaluator
}

test('two processes share a budget, a restart keeps it, and the next day finishes what was paused', async () => {
  const [home, clock, evaluator] = [scratchHome(), settableClock(), counting(gains)]
  const open = (trials) =>
    openPeer({ home, now: clock.now, evaluator, trials: { maxRunsPerDay: 8, ...trials } })
  const replicas = [await open(), await open()]
  const results = await Promise.all(replicas.map((peer, n) => peer.deliver(on(`good-${n}`))))
  await Promise.all(replicas.map((peer) => peer.sync().then(peer.close)))
  expect(results).toMatchObject([{ status: 'isolated' }, { status: 'isolated' }])

  const restarted = await open()
  await restarted.deliver(on('good-2'))
  await restarted.sync()
  expect(evaluator.runs).toBe(8)
  for (const { reason } of await restarted.list()) expect(reason).toContain('budget for trials is spent')
  expect((await restarted.episodes.stats()).trials).toMatchObject({
    today: { runs: 8, cost: 12 },
    limits: { runs: 8, cost: null },
    open: 3,
  })
  expect(await restarted.operation.census()).toMatchObject({ trial_runs_today: 8, trial_cost_today: 12 })

  clock.advance(2 * dayMs)
  await restarted.sync()
  expect(evaluator.runs).toBe(16)
  await restarted.close()
  const richer = await open({ maxRunsPerDay: 1000 })
  await richer.sync()
  const active = await Promise.all((await richer.list({ status: 'active' })).map(({ id }) => richer.show(id)))
  const pairs = active.reduce((sum, { trials }) => sum + trials.at(-1).report.pairsRun, 0)
  expect([active.length, evaluator.runs]).toEqual([3, 2 * pairs])
})

test('a trial keeps its pairs over restarts, and is one strike', async () => {
  const home = scratchHome()
  let [runs, verdict] = [0, undefined]
  for (let starts = 0; verdict === undefined && starts < 10; starts++) {
    const stopAt = runs + 8
    let hang = null
    const hung = new Promise((resolve) => {
      hang = resolve
    })
    const evaluator = () => (runs < stopAt ? ++runs && { score: 1 } : new Promise(() => hang()))
    const peer = await openPeer({ home, evaluator, trials: { replyWaitMs: 0 } })
    await peer.deliver(on('useless'))
    await Promise.race([hung, peer.sync()])
    verdict = (await peer.show('useless')).trials[0].report?.verdict
    await peer.close()
  }
  expect([verdict, runs]).toEqual(['no_gain', 30])
  const peer = await openPeer({ home, evaluator: gains })
  await peer.deliver(on('good'))
  expect((await peer.show('good')).trials[0].report.threshold).toBe(80)
})

test("a limit on cost stops the operator's trial too", async () => {
  const evaluator = counting(gains)
  const peer = await openPeer({ evaluator, trials: { maxCostPerDay: 5 } })
  await peer.deliver(on('good'))
  expect((await peer.trial('good')).reason).toContain('budget for trials is spent')
  expect(evaluator.runs).toBe(4)
})

test('a short budget goes to the sender whose lessons have passed', async () => {
  const [network, clock] = [memoryNetwork(), settableClock(Date.now())]
  const hub = await network.server('hub', {
    now: clock.now,
    evaluator: gains,
    trials: { maxRunsPerDay: 42, concurrency: 1 },
  })
  const laptops = {}
  for (const name of ['bad', 'good']) {
    laptops[name] = await network.laptop({ now: clock.now })
    await pair(hub, laptops[name], name, { hostTrust: 'review' })
  }
  for (const round of [1, 2])
    for (const name of ['bad', 'good']) await laptops[name].sendMessage(on(`${name}-${round}`), { to: 'hub' })
  expect((await hub.list({ status: 'isolated' })).map(({ id }) => id)).toEqual(['good-2', 'bad-2'])
  clock.advance(dayMs)
  await syncAll(hub)
  const startedAt = async (id) =>
    (await hub.show(id)).history.findLast(({ kind }) => kind === 'trial_started').seq
  expect(await startedAt('good-2')).toBeLessThan(await startedAt('bad-2'))
})

test('a promising trial goes on the next day with its evidence, and costs its sender nothing if it passes', async () => {
  const clock = settableClock()
  const peer = await openPeer({ now: clock.now, evaluator: gains, trials: { rules: { maxPairs: 4 } } })
  expect((await peer.deliver(on('good'))).reason).toContain('it continues tomorrow')
  clock.advance(dayMs)
  await peer.sync()
  expect((await peer.show('good')).trials.map(({ report }) => [report.verdict, report.pairsRun])).toEqual([
    ['inconclusive', 4],
    ['gain', 6],
  ])
  await peer.deliver(on('good-too'))
  expect((await peer.show('good-too')).trials[0].report.threshold).toBe(20)
})

test("useless lessons on one topic share the first one's baseline runs", async () => {
  const evaluator = counting(() => ({ score: 1 }))
  const peer = await openPeer({ evaluator })
  for (const id of ['a', 'b', 'c']) expect((await peer.deliver(packet(id))).status).toBe('rejected')
  expect(evaluator.runs).toBe(30 + 15 + 15)
})
