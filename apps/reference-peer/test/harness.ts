import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'

export const bin = fileURLToPath(new URL('../bin/a2a.js', import.meta.url))

/** A scratch folder with a home in it. Every process that it starts has that folder as the user's own, too. */
export function sandbox() {
  const folder = mkdtempSync(join(tmpdir(), 'a2a-cli-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const home = join(folder, 'home')
  const baseEnv = {
    PATH: process.env.PATH,
    HOME: folder,
    USERPROFILE: folder,
    TMPDIR: folder,
    A2A_HOME: home,
  }

  function start(args, env = {}) {
    const child = spawn(process.execPath, [bin, ...args], { cwd: folder, env: { ...baseEnv, ...env } })
    const exited = once(child, 'exit')
    onTestFinished(async () => {
      child.kill('SIGKILL')
      await exited
    })
    return { child, exited, stderr: text(child.stderr) }
  }

  async function run(args, { input, env } = {}) {
    const { child, exited, stderr } = start(args, env)
    child.stdin.end(input)
    const stdout = await text(child.stdout)
    const [status] = await exited
    return { status, stdout, stderr: await stderr }
  }

  return {
    folder,
    home,
    env: baseEnv,
    start,
    run,

    json: async (...args) => JSON.parse((await run([...args, '--json'])).stdout),

    file(name, content) {
      const isRaw = typeof content === 'string' || Buffer.isBuffer(content)
      writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content))
      return name
    },

    /** For a command that prints its address, and runs until it is stopped. */
    async startWithJson(...args) {
      const { child, exited, stderr } = start([...args, '--json'])
      let json = ''
      for await (const line of createInterface(child.stdout)) {
        json += line
        if (line === '}') break
      }
      if (json === '') throw new Error(await stderr)
      return { address: JSON.parse(json), stop: async () => child.kill('SIGINT') && (await exited)[0] }
    },

    async serve(...args) {
      const { child, exited, stderr } = start(['serve', '--port', '0', ...args])
      const failed = exited.then(async () => Promise.reject(new Error(await stderr)))
      const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), failed])
      return {
        url: line.split(' ').at(-1),
        async stop(signal) {
          child.kill(signal)
          return { status: (await exited)[0], stderr: await stderr }
        },
      }
    },
  }
}

export const packet = (id, content = { tip: `advice ${id}` }) => ({
  id,
  type: 'other',
  content,
  absorption: { method: 'retrieval' },
})

export async function post(url, body) {
  const isRaw = typeof body === 'string' || Buffer.isBuffer(body)
  const response = await fetch(`${url}/a2a/message`, {
    method: 'POST',
    body: isRaw ? body : JSON.stringify(body),
  })
  return { http: response.status, ...(await response.json()) }
}

export async function callConsole({ port, token }, name, input = {}) {
  const options = {
    method: 'POST',
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(input),
  }
  return (await fetch(`http://127.0.0.1:${port}/api/${name}`, options)).json()
}
