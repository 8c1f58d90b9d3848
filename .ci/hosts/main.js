// Runs story.js in real coding agents, each freshly installed from npm. It needs a build, Linux, and root or passwordless sudo.
// Usage: node .ci/hosts/main.js [HOST...]
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { hosts } from './hosts.js'

const run = promisify(execFile)
const story = fileURLToPath(new URL('story.js', import.meta.url))

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(hosts)
for (const name of names)
  assert.ok(Object.hasOwn(hosts, name), `choose from ${Object.keys(hosts).join(', ')}`)

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'a2a-hosts-')))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }))

/**
 * Only making the namespaces takes root. The command runs as the caller, with an empty environment, and whatever it has
 * started ends with it.
 */
function runOnLoopback(command) {
  const isRoot = process.getuid() === 0
  const asCaller = ['setpriv', `--reuid=${process.getuid()}`, `--regid=${process.getgid()}`, '--clear-groups']
  const [program, ...args] = [
    ...(isRoot ? [] : ['sudo', '-n']),
    ...['unshare', '--net', '--pid', '--mount-proc', '--kill-child'],
    // The shell stays as the first process, to reap orphans.
    ...['sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?', 'sh'],
    ...(isRoot ? [] : asCaller),
    ...['env', '-i', `PATH=${dirname(process.execPath)}:/usr/bin:/bin`, ...command],
  ]
  return run(program, args)
}

async function check(name) {
  const folder = join(scratch, name)
  try {
    await run('npm', [
      'install',
      '--prefix',
      folder,
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      hosts[name].package,
    ])
    await runOnLoopback([process.execPath, story, name, folder])
    console.log(`ok  ${hosts[name].package} (at ${Math.round(process.uptime())} s)`)
  } catch (error) {
    process.exitCode = 1
    console.error(`FAILED  ${hosts[name].package}\n${error.stderr || error.message}`)
  }
}

// One more than there are cores lets a download overlap the rest. Many more would bring the hooks near their time limit.
const waiting = [...names]
await Promise.all(
  Array.from({ length: availableParallelism() + 1 }, async () => {
    while (waiting.length > 0) await check(waiting.pop())
  }),
)
