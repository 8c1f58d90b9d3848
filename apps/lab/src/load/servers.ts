import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'

export type Server = { port: number; pid: number; stop(): Promise<void> }

export const a2aBin = createRequire(import.meta.url).resolve('@a2a/reference-peer/bin/a2a.js')

/** Starts a Node program whose first line on stdout ends with its port. Its log goes nowhere, but is written. */
export async function start(args: string[]): Promise<Server> {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] })
  const exited = once(child, 'exit')
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited])
  const port = Number(/:(\d+)$/.exec(String(line))?.[1])
  if (!port || child.pid === undefined) throw new Error(`${args.join(' ')} did not start`)
  return {
    port,
    pid: child.pid,
    async stop() {
      child.kill()
      await exited
    },
  }
}

export const startBaseline = (kind: 'bare' | 'sdk'): Promise<Server> =>
  start([fileURLToPath(new URL('baselines.js', import.meta.url)), kind])

/** Starts the reference peer with its key and replay window on. */
export const startPeer = (signKey: string, args: string[], bin = a2aBin): Promise<Server> =>
  start([
    bin,
    'serve',
    '--port',
    '0',
    '--sign-key',
    signKey,
    '--replay-window',
    '600',
    '--unmetered',
    ...args,
  ])
