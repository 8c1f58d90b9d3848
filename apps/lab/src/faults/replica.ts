import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { fileURLToPath } from 'node:url'
import { a2aBin, stopProcess } from '../processes.ts'

export const signKey = 'faults'

export type ReplicaSetup = { folder: string; home: string; databaseUrl?: string; windowSeconds: number }

const beside = (name: string) => new URL(name, import.meta.url)

/** Runs one `a2a serve` with its key, replay window and evaluator on. It can be restarted. */
export class Replica {
  readonly name: string
  /** The port is set while the replica listens. */
  port: number | undefined
  /** The count runs across restarts. */
  errorLines = 0
  readonly #setup: ReplicaSetup
  #child: ChildProcess | undefined

  constructor(name: string, setup: ReplicaSetup) {
    this.name = name
    this.#setup = setup
  }

  async start(): Promise<void> {
    const { folder, home, databaseUrl, windowSeconds } = this.#setup
    const serve = ['serve', '--port', '0', '--replay-window', String(windowSeconds), '--unmetered']
    const trials = ['--trial-command', 'exec "$FAULTS_NODE" "$FAULTS_EVALUATOR"', '--log-level', 'error']
    // Nothing is inherited, so no setting of the user's can point it at a real store.
    const env = {
      PATH: process.env.PATH,
      A2A_HOME: home,
      A2A_DATABASE_URL: databaseUrl,
      A2A_SIGN_KEY: signKey,
      FAULTS_NODE: process.execPath,
      FAULTS_EVALUATOR: fileURLToPath(beside('evaluator.js')),
      FAULTS_FOLDER: folder,
      FAULTS_REPLICA: this.name,
    }
    const args = ['--import', beside('clock.js').href, a2aBin, ...serve, ...trials]
    const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] })
    this.#child = child
    let lastWords = ''
    createInterface(child.stderr as Readable).on('line', (line) => {
      lastWords = line
      this.errorLines++
    })
    child.on('exit', () => {
      this.port = undefined
    })
    const [line] = await Promise.race([
      once(createInterface(child.stdout as Readable), 'line'),
      once(child, 'close'),
    ])
    this.port = Number(/:(\d+)$/.exec(String(line))?.[1]) || undefined
    if (this.port === undefined) throw new Error(`replica ${this.name} did not start: ${lastWords}`)
  }

  /** Gives its exit status, which is `null` if the signal ended it. */
  async stop(signal: 'SIGKILL' | 'SIGTERM'): Promise<number | null> {
    this.port = undefined
    await stopProcess(this.#child, signal)
    return this.#child?.exitCode ?? null
  }

  signal(name: 'SIGSTOP' | 'SIGCONT'): void {
    this.#child?.kill(name)
  }

  async setClock(offsetMs: number): Promise<void> {
    if (this.#child?.send(offsetMs)) await once(this.#child, 'message')
  }

  /** A write past this size fails, as on a full disk. It binds this process alone. */
  limitFileSize(bytes: number | 'unlimited'): void {
    execFileSync('prlimit', ['--pid', String(this.#child?.pid), `--fsize=${bytes}:`])
  }

  async answers(path: '/healthz' | '/readyz'): Promise<boolean> {
    if (this.port === undefined) return false
    return (await fetch(`http://127.0.0.1:${this.port}${path}`, { method: 'HEAD' })).ok
  }
}
