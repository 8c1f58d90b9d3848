// A scratch user folder that stands for one machine, with an environment that holds nothing of the real one.
import assert from 'node:assert/strict'
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { root } from '../../.scripts/workspace.js'

const bin = join(root, 'apps/reference-peer/bin/a2a.js')

/** This only ends a run that hangs, so it leaves room for a very busy machine. */
const timeoutMs = 300_000

export function newMachine(folder) {
  const [cwd, temporary] = [join(folder, 'shop'), join(folder, 'tmp')]
  for (const path of [cwd, temporary]) mkdirSync(path, { recursive: true })
  const env = { PATH: process.env.PATH, HOME: folder, TMPDIR: temporary }

  const run = (program, args, variables) =>
    new Promise((resolve) => {
      const options = { cwd, env: { ...env, ...variables }, timeout: timeoutMs }
      execFile(program, args, options, (error, stdout, stderr) =>
        resolve({ error, stdout, stderr }),
      ).stdin.end()
    })

  return {
    run,

    write(files) {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true })
        writeFileSync(join(folder, name), text)
      }
    },

    remove: (name) => rmSync(join(folder, name), { recursive: true, force: true }),

    async a2a(...args) {
      const { error, stdout } = await run(process.execPath, [bin, ...args, '--json'])
      assert.ifError(error && new Error(`${error.message}\n${stdout}`))
      return JSON.parse(stdout)
    },

    /** The server ends with the story's namespace. */
    async serve(...args) {
      const server = spawn(process.execPath, [bin, 'serve', ...args], {
        cwd,
        env,
        stdio: ['ignore', 'pipe', 'ignore'],
      })
      await once(createInterface(server.stdout), 'line', { signal: AbortSignal.timeout(timeoutMs) })
    },
  }
}

/** Returns the first truthy result of `look`, for what a background process does. */
export async function eventually(what, look) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(500)) {
    const result = await look()
    if (result) return result
  }
  assert.fail(`gave up waiting until ${what}`)
}
