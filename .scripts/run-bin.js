// Runs one of the apps from a checkout, building first if a source has changed: run-bin.js APP/bin/NAME.js ARGS...
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const stamp = join(root, '.turbo', 'last-build')
const outputs = new Set(['node_modules', 'dist', 'generated', '.turbo'])

function changedSince(folder, timeMs) {
  return readdirSync(folder, { withFileTypes: true }).some((entry) => {
    if (outputs.has(entry.name)) return false
    const path = join(folder, entry.name)
    return entry.isDirectory() ? changedSince(path, timeMs) : statSync(path).mtimeMs >= timeMs
  })
}

function isBuilt(app) {
  if (!existsSync(stamp) || !existsSync(join(root, 'apps', app, 'dist'))) return false
  const builtAtMs = statSync(stamp).mtimeMs
  return !['packages', 'apps', 'schema'].some((folder) => changedSince(join(root, folder), builtAtMs))
}

function build() {
  const startedAt = new Date()
  console.error('Building…')
  const turbo = join(root, 'node_modules', 'turbo', 'bin', 'turbo')
  const result = spawnSync(process.execPath, [turbo, 'run', 'build', '--output-logs=errors-only'], {
    cwd: root,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  if (result.status !== 0) {
    console.error(result.error?.message ?? result.stdout + result.stderr)
    process.exit(1)
  }
  mkdirSync(dirname(stamp), { recursive: true })
  writeFileSync(stamp, '')
  utimesSync(stamp, startedAt, startedAt)
}

const [bin] = process.argv.splice(2, 1)
// Even a cached build rewrites dist/, which would pull files from under a peer that is starting.
if (!isBuilt(bin.split('/')[0])) build()

// pnpm runs scripts in the root, and the user's relative paths mean the folder that they typed them in.
process.chdir(process.env.INIT_CWD ?? '.')
// In this process, so that signals reach the app.
await import(pathToFileURL(join(root, 'apps', bin)))
