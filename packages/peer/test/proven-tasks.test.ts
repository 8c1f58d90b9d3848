import { datasetEvaluator } from '@a2a/gate'
import { expect, test } from 'vitest'
import { agentRun } from './episode-harness.ts'
import { openPeer, packet } from './harness.ts'

test('a lesson that proved itself is recalled for tasks like those, and for no others', async () => {
  const cities = 'Oslo Lima Pune Cork Graz Kobe Nice Bern'.split(' ')
  const cases = [
    ...cities.map((city) => ({
      input: `Please fetch tomorrow's weather forecast for ${city}`,
      target: 'timeouts',
    })),
    ...cities.map((city) => ({ input: `Please book a quiet hotel room in ${city}` })),
  ]
  const evaluator = datasetEvaluator({ cases, run: ({ target }, { context }) => !target || context !== '' })
  const peer = await openPeer({ evaluator })
  const lesson = packet(
    'patience',
    { fix: 'Allow slow endpoints thirty seconds' },
    { absorption: { method: 'retrieval', target: 'timeouts' } },
  )
  expect(JSON.stringify(await peer.deliver(lesson))).toMatch(/^(?!.*Oslo).*absorbed/)

  const recalled = async (task) => (await peer.recall(task)).lessons.map(({ id }) => id)
  for (const task of [cases[0].input, "What's the weather forecast in Dakar this weekend?"])
    expect(await recalled(task)).toEqual(['patience'])
  for (const task of [cases[8].input, 'Please fetch the invoice', 'Oslo'])
    expect([task, await recalled(task)]).toEqual([task, []])
  await peer.rollback('patience')
  expect(await recalled(cases[0].input)).toEqual([])
})

const policy =
  'You answer tickets for a bicycle shop. Stay polite, quote the warranty, invent no prices, and sign each reply. '
const attachment = (seed) => Array.from({ length: 300 }, (_, n) => `part${seed}x${n}`).join(' ')

test.each([
  ['in a template', (task) => policy + task],
  ['after a long template', (task) => policy.repeat(20) + task],
  ['before a long attachment', (task, n) => `${task}\n${attachment(`${task.length}n${n}`)}`],
])('a proven lesson is recalled for tasks that stand %s', async (_, wrap) => {
  const rows = (task, target) =>
    Array.from({ length: 12 }, (_, n) => ({ input: wrap(`${task} ${n}`, n), target }))
  const cases = [...rows('Replace the snapped chain on frame', 'builds'), ...rows('Send invoice')]
  const evaluator = datasetEvaluator({ cases, run: ({ target }, { context }) => !target || context !== '' })
  const peer = await openPeer({ evaluator })
  expect((await peer.deliver(packet('tools'))).status).toBe('absorbed')
  for (const { input, target } of cases)
    expect((await peer.recall(input)).lessons).toHaveLength(target ? 1 : 0)
})

test('a proven lesson is recalled for tasks that quote an error, unless it is about a similar one', async () => {
  const rows = (request, error, target) =>
    Array.from({ length: 12 }, (_, n) => ({ input: `${request} ${n}\nError: ${error}\n`, target }))
  const deploys = rows('Repair the nightly deployment', 'the registry answered with status 401', 'builds')
  const cases = [...deploys, ...rows('Send the monthly invoice', 'no such customer')]
  const evaluator = datasetEvaluator({ cases, run: ({ target }, { context }) => !target || context !== '' })
  const recalls = async (content, task) => {
    const peer = await openPeer({ evaluator })
    expect((await peer.deliver(packet('login', content))).status).toBe('absorbed')
    return (await peer.recall(task)).lessons.length === 1
  }
  const [{ input }] = deploys
  expect(await recalls({ tip: 'Sign in to the registry before anything else' }, input)).toBe(true)
  expect(await recalls({ problem: 'Error: the registry token has expired', fix: 'Sign in' }, input)).toBe(
    true,
  )
  const specific = { problem: 'Error: the registry answered with status 401', fix: 'Sign in' }
  expect(await recalls(specific, input)).toBe(true)
  expect(await recalls(specific, input.replace('401', '503'))).toBe(false)
})

test('a proven lesson that names only the type of an error is recalled for the tasks of its trial', async () => {
  const cases = Array.from({ length: 12 }, (_, n) => ({
    input: `Get the script to run.\nTraceback (most recent call last):\nModuleNotFoundError: No module named 'lib${n}'\n`,
  }))
  const peer = await openPeer({
    evaluator: datasetEvaluator({ cases, run: (_, { context }) => context !== '' }),
  })
  const tip = 'On ModuleNotFoundError, activate the virtualenv in .venv first'
  expect((await peer.deliver(packet('venv', { tip }))).status).toBe('absorbed')
  for (const { input } of cases) expect((await peer.recall(input)).lessons).toHaveLength(1)
})

const traceback = (error) =>
  `Traceback (most recent call last):\n  File "/srv/main.py", line 3, in <module>\n${error}\n`
const lacksModule = (name) => traceback(`ModuleNotFoundError: No module named '${name}'`)
const lacksCommand = (name) => `+ ./release.sh\n./release.sh: line 4: ${name}: command not found\n`
const lacksHeader = (name) => `main.c:4:10: fatal error: ${name}: No such file or directory\n`
const refusesKey = (key) => `Error: the registry refused the key ghp_${key.repeat(12)}\n`
const yaml = {
  errors: [lacksModule('yaml')],
  served: [
    "E   ModuleNotFoundError: No module named 'yaml'\n",
    traceback('ImportError: No module named yaml'),
  ],
  withheld: [lacksModule('requests'), traceback("KeyError: 'HOME'")],
}

test.each([
  { tip: 'On ModuleNotFoundError for yaml, run pip install pyyaml', ...yaml },
  { tip: 'Run pip install pyyaml', ...yaml },
  {
    tip: 'Install the JSON tools',
    errors: [lacksCommand('jq')],
    served: ['bash: jq: command not found\n'],
    withheld: [lacksCommand('helm')],
  },
  { tip: 'Renew your login', errors: [refusesKey('a1B')], served: [refusesKey('c2D')] },
  { tip: 'Install libssl-dev', errors: ['openssl/ssl.h', 'openssl/evp.h', 'openssl/sha.h'].map(lacksHeader) },
  {
    tip: 'Install build-essential',
    errors: ['error: linker `cc` not found\nerror: could not compile `libc` due to 1 previous error\n'],
    served: ['error: linker `cc` not found\nerror: could not compile `quote` due to 1 previous error\n'],
  },
  {
    tip: 'Run pip install pyyaml before the tests',
    errors: [`ERROR: test_load (tests.Config)\n${lacksModule('yaml')}`],
    served: [`ERROR: test_parse (tests.Other)\n${lacksModule('yaml')}`],
    withheld: [`ERROR: test_load (tests.Config)\n${lacksModule('requests')}`],
  },
  {
    tip: 'Install libyaml-dev',
    errors: [lacksHeader('yaml.h')],
    withheld: [lacksHeader('zlib.h')],
  },
  {
    tip: 'Halve the batch size',
    errors: [
      'RuntimeError: CUDA out of memory. Tried to allocate 2 GiB (GPU 0; 8 GiB total capacity; 7 GiB already allocated; 1 GiB reserved by PyTorch)\n',
    ],
    served: ['RuntimeError: CUDA error: out of memory\n'],
  },
  {
    tip: 'Stop the old server',
    errors: ['Error: listen EADDRINUSE: address already in use :::3000\n'],
    served: ['error: Failed to start server\n code: "EADDRINUSE"\n'],
  },
  {
    tip: 'Ask which card they used',
    errors: ['Subject: Payment failed\nThe checkout turned my card down\n'],
    served: ['Subject: Cannot pay\nThe checkout turned my card down\n'],
  },
  {
    tip: 'On ModuleNotFoundError, activate .venv',
    errors: ['numpy', 'flask', 'click', 'torch'].map(lacksModule),
    served: [lacksModule('requests')],
  },
])(
  '"$tip" is withheld for another error only if its trial met just one',
  async ({ tip, errors, served = [], withheld = [] }) => {
    const task = (error, n = 0) => `Get the nightly script ${n} to run.\n${error}`
    const cases = Array.from({ length: 12 }, (_, n) => ({ input: task(errors[n % errors.length], n) }))
    const peer = await openPeer({
      evaluator: datasetEvaluator({ cases, run: (_, { context }) => context !== '' }),
    })
    expect((await peer.deliver(packet('tip', { tip }))).status).toBe('absorbed')
    for (const error of [...errors, ...served])
      expect((await peer.recall(task(error))).lessons, error).toHaveLength(1)
    for (const error of withheld) {
      expect((await peer.recall(task(error))).lessons, error).toEqual([])
      expect((await agentRun(peer).fail('make', error)).items, error).toEqual([])
    }
  },
)
