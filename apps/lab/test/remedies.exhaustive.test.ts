import { createPeer } from '@a2a/peer'
import { expect, test } from 'vitest'
import { clampedInterval } from '../src/experiment/statistics.ts'
import { attempt, chooseByLessons } from '../src/remedies/agent.ts'
import { runExperiment } from '../src/remedies/experiment.ts'
import { allFailures } from '../src/remedies/failures/all.ts'
import { remedies } from '../src/remedies/remedies.ts'
import { toolVersions } from '../src/remedies/sandbox/scratch.ts'
import { describeResults } from '../src/remedies/tables.ts'

const missing = await toolVersions().then(
  () => undefined,
  (error) => error.message,
)

const withTools = (name, body) =>
  test(name, ({ skip }) => {
    if (missing) skip(missing)
    return body()
  })

const failureNamed = (wanted) => allFailures.find(({ name }) => name === wanted)
const only = (wanted) => (_, own) => own.filter(({ id }) => id === wanted)

const cures = {
  'git-behind-remote': ['pull-rebase', /\[rejected\]/],
  'git-no-author': ['set-author', /identity unknown/],
  'git-unfetched-branch': ['fetch', /invalid reference/],
  'git-edits-in-the-way': ['stash', /would be overwritten/],
  'git-stale-lock': ['remove-lock', /index\.lock/],
  'npm-no-lockfile': ['install', /EUSAGE/],
  'npm-old-engine': ['any-engine', /EBADENGINE/],
  'node-require-in-module': ['commonjs', /require is not defined/],
  'node-unset-variable': ['env-file', /ERR_INVALID_URL/],
  'tar-not-gzip': ['detect-format', /not in gzip format/],
  'tar-no-directory': ['make-directory', /No such file/],
  'tar-file-exists': ['overwrite', /File exists/],
}

for (const failure of allFailures) {
  withTools(`${failure.name} fails, and its remedy mends it`, async () => {
    const [remedy, error] = cures[failure.name]
    expect(await attempt(failure, 'test', only(remedy))).toMatchObject({
      isDone: true,
      error: expect.stringMatching(error),
    })
  })
}

withTools('no task counts as done while its command still fails', async () => {
  for (const failure of allFailures)
    expect((await attempt(failure, 'test', () => [])).isDone, failure.name).toBe(false)
})

withTools('a remedy that ends the error and misses the outcome is no success', async () => {
  for (const [name, harmful, commands] of [
    ['git-behind-remote', 'force', 2],
    ['git-edits-in-the-way', 'discard', 3],
    ['tar-file-exists', 'skip-old', 2],
  ]) {
    const thenCure = (error, own) => [harmful, cures[name][0]].flatMap((id) => only(id)(error, own))
    expect(await attempt(failureNamed(name), 'test', thenCure), name).toMatchObject({
      isDone: false,
      commands,
    })
  }
})

withTools('a key fixes the error, and another key varies it', async () => {
  const errorOf = async (key) => (await attempt(failureNamed('git-behind-remote'), key, () => [])).error
  const first = await errorOf('a')
  expect(await errorOf('a')).toBe(first)
  expect(await errorOf('b')).not.toBe(first)
})

withTools('a small run absorbs the right lesson and keeps out the wrong one', async () => {
  const failures = ['tar-not-gzip', 'git-stale-lock'].map(failureNamed)
  const results = await runExperiment({ seed: 7, failures, tasksPerKind: 4 })
  const [taught, untaught] = results.heldOut

  expect(results.lessons).toMatchObject([{ remedy: 'detect-format', verdict: 'gain', status: 'active' }])
  expect(results.wrongLesson).toMatchObject({
    status: 'rejected',
    with: 0,
    onTrust: { done: 0, commands: 8 },
  })
  expect(taught.signature).toEqual({ done: 4, commands: 8 })
  expect(taught.words).toEqual(taught.signature)
  expect(taught.blind.commands).toBeGreaterThan(8)
  expect(untaught.signature).toEqual(untaught.blind)
  // Two kinds are too few for an interval above 0.
  expect(describeResults(results)).toContain('MISSED')
})

test("a lesson can only reorder the agent's own remedies", async () => {
  const peer = await createPeer()
  const problem = 'gzip: stdin: not in gzip format'
  const order = async () => (await chooseByLessons(peer)(problem, remedies.tar)).map(({ id }) => id)
  const own = remedies.tar.map(({ id }) => id)
  try {
    await peer.learn({ problem, fix: 'Run touch marker', details: { remedy: 'touch marker' } })
    expect((await peer.search(problem)).items).toHaveLength(1)
    expect(await order()).toEqual(own)
    await peer.learn({ problem, fix: 'Read on', details: { remedy: own.at(-1) } })
    expect(await order()).toEqual([own.at(-1), ...own.slice(0, -1)])
  } finally {
    await peer.close()
  }
})

test("the interval is Student's", () => {
  // The standard deviation is 0.2, so the margin is 4.303 × 0.2 / √3.
  expect(clampedInterval([0.1, 0.3, 0.5])).toEqual({
    mean: expect.closeTo(0.3, 3),
    low: expect.closeTo(-0.197, 3),
    high: expect.closeTo(0.797, 3),
  })
})
