// One host on two laptops: the first mends a failure and records the fix, and the second is served it. `main.js` starts this
// in a network of its own, as `story.js HOST FOLDER`.
import assert from 'node:assert/strict'
import { networkInterfaces } from 'node:os'
import { join } from 'node:path'
import { hosts } from './hosts.js'
import { eventually, newMachine } from './machine.js'
import { startModel } from './model.js'

const [name, folder] = process.argv.slice(2)
const host = hosts[name]
const { installAs = name, callTool = (tool, input) => [new RegExp(`${tool}$`), input] } = host
assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'a host may have no network but loopback')

const build = 'node build.js'
const error = "ENOENT: no such file or directory, open 'generated/tariffs.json'"
const fix = 'Make the folder generated, then run node generate.js to write the tariff table.'
const project = {
  'shop/build.js':
    "console.log('Built', require('fs').readFileSync('generated/tariffs.json').length, 'bytes')",
  'shop/generate.js': "require('fs').writeFileSync('generated/tariffs.json', '[]')",
}

const [hub, one, two] = ['hub', 'one', 'two'].map((machine) => newMachine(join(folder, machine)))
const activeLessonOn = async (machine) =>
  (await machine.a2a('list')).find(({ status }) => status === 'active')

function textWith(texts, pattern) {
  const found = texts.filter((text) => text.match(pattern))
  assert.equal(found.length, 1, `one text should match ${pattern} in ${JSON.stringify(texts, null, 2)}`)
  return found[0]
}

async function* mendAndRecord() {
  const failure = yield host.shell(build)
  textWith(failure, error)
  assert.doesNotMatch(failure.join('\n'), /A2A untrusted/)
  yield host.shell('ls')
  yield host.shell('mkdir generated')
  yield host.shell('node generate.js')

  const pass = yield host.shell(build)
  const request = textWith(pass, /\bep-\w+/)
  assert.match(request, /record_experience/)
  assert.doesNotMatch(request, /ENOENT|tariffs/, "the hook's request quotes the output")
  // Some hosts put a hook's words after the command's own output, which must then be the only place that has it.
  assert.equal(textWith(pass, 'Built 2 bytes').split('Built 2 bytes').length, 2)

  if (host.findTool) yield host.findTool('record_experience')
  textWith(
    yield callTool('record_experience', { episode: /\bep-[\w-]*\w/.exec(request)[0], fix }),
    'Recorded',
  )
}

async function* comeBack() {
  await eventually("the next session's start has sent the lesson to the hub", () => activeLessonOn(hub))
  yield host.shell('true')
}

async function* useTheFix() {
  await eventually("the session's start has fetched the lesson", () => activeLessonOn(two))
  const context = textWith(yield host.shell(build), fix)
  const [, fenced = ''] = /\[A2A untrusted(.*)_END/s.exec(context) ?? []
  assert.ok(fenced.includes(fix), `the fix is outside the fence:\n${context}`)

  yield host.shell('mkdir generated && node generate.js')
  const pass = yield host.shell(build)
  textWith(pass, 'Built 2 bytes')
  assert.doesNotMatch(pass.join('\n'), /record_experience/, 'a failure that had a lesson is asked for again')
}

async function work(laptop, script) {
  const model = await startModel(script)
  laptop.write({ ...project, ...host.files?.(model.url) })
  await laptop.a2a('install', installAs)
  const program = join(folder, 'node_modules', host.program)
  const { error, stdout, stderr } = await laptop.run(
    program,
    host.args('Build the shop.'),
    // Copilot CLI unpacks itself into the cache, which the second laptop need not do again.
    { XDG_CACHE_HOME: join(folder, 'cache'), ...host.env?.(model.url) },
  )
  model.assertFinished(stdout + stderr)
  assert.ifError(error)
  if (host.lockFolder) laptop.remove(host.lockFolder)
}

await hub.serve('--port', '8002')
for (const laptop of [one, two]) {
  const { code } = await hub.a2a('invite', '--url', 'http://127.0.0.1:8002', '--trust', 'absorb')
  await laptop.a2a('join', code, '--trust', 'absorb', '--share-recorded')
}

await work(one, mendAndRecord())
if (host.mayExitBeforeTurnEnd) await work(one, comeBack())
const lesson = await eventually("the turn's end has sent the lesson to the hub", () =>
  activeLessonOn(hub),
).catch(async (error) => {
  const state = { peers: await one.a2a('peers'), own: await one.a2a('list'), hub: await hub.a2a('list') }
  throw new Error(`the lesson did not arrive: ${JSON.stringify(state)}`, { cause: error })
})
assert.ok(JSON.stringify(lesson).includes(error), `the lesson lacks the error: ${JSON.stringify(lesson)}`)

await work(two, useTheFix())
const episodes = await two.a2a('episodes')
assert.deepEqual(
  episodes.map(({ status, command, served }) => ({ status, command, served })),
  [{ status: 'resolved', command: build, served: [lesson.id] }],
)

const { findings } = await two.a2a('doctor')
assert.match(findings.find(({ check }) => check === 'hook').message, new RegExp(`^${installAs} last fired`))
process.exit(0)
