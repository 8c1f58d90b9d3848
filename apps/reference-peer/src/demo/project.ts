import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'

const cache = gzipSync('compiled modules')

/** This is a small project whose build works. Its errors are Node's own, and it knows nothing of lessons. */
const files = {
  'package.json': '{ "type": "commonjs" }',
  'build.js': `const fs = require('node:fs')
require('./schema.js')
fs.readFileSync('settings.json')
if (fs.existsSync('cache.gz')) require('node:zlib').gunzipSync(fs.readFileSync('cache.gz'))
fs.writeFileSync('build.lock', '', { flag: 'wx' })
fs.rmSync('build.lock')`,
  'clean.js': "require('node:fs').rmSync('cache.gz', { force: true })",
  'setup.js': "require('node:fs').writeFileSync('settings.json', '{}')",
  'unlock.js': "require('node:fs').rmSync('build.lock', { force: true })",
  'codegen.js': "require('node:fs').writeFileSync('schema.js', '')",
  'cache.gz': cache,
  'settings.json': '{}',
  'schema.js': '',
}

export const helperScripts = ['clean.js', 'setup.js', 'unlock.js', 'codegen.js']

const faults = {
  truncatedCache: (folder: string) => writeFileSync(join(folder, 'cache.gz'), cache.subarray(0, 16)),
  missingSettings: (folder: string) => rmSync(join(folder, 'settings.json')),
  staleLock: (folder: string) => writeFileSync(join(folder, 'build.lock'), ''),
  missingSchema: (folder: string) => rmSync(join(folder, 'schema.js')),
}

export type Fault = keyof typeof faults

export type CommandResult = { command: string; output: string; hasFailed: boolean }

/** Once the signal has fired, each command throws as it ends, so that none still uses the folder when that is removed. */
export type Scratch = { folder: string; signal: AbortSignal }

/** Makes a fresh copy of the project with one fault, and gives the function that runs its scripts. */
export function checkOut(
  { folder, signal }: Scratch,
  fault: Fault,
): (script: string) => Promise<CommandResult> {
  // The folder is removed as the process exits, so neither a thread nor a script may still be writing to it then.
  const cwd = mkdtempSync(join(folder, 'project-'))
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content)
  faults[fault](cwd)
  // The user's options for Node could slow each command, or add lines to its output.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('NODE_')))

  return async (script) => {
    const child = spawn(process.execPath, [script], { cwd, env, stdio: ['ignore', 'ignore', 'pipe'] })
    const kill = () => child.kill('SIGKILL')
    process.prependListener('exit', kill)
    child.once('close', () => process.off('exit', kill))
    const [output, [status]] = await Promise.all([text(child.stderr), once(child, 'close')])
    signal.throwIfAborted()
    return { command: `node ${script}`, output, hasFailed: status !== 0 }
  }
}
