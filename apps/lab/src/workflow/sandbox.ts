import { type ChildProcess, execFile, fork } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { a2aBin, stopProcess } from '../processes.ts'
import { makeScratchFolder } from '../scratch.ts'
import { patienceMs, until } from '../wait.ts'
import type { OperatorName, ProgressEvent } from './operators.ts'

const bins = {
  a2a: a2aBin,
  // It is found by its path, since no package may depend on it.
  'a2a-second': fileURLToPath(new URL('../../../second-impl/bin/a2a-second.js', import.meta.url)),
}

/** A sandbox is a scratch folder with the processes that run in it. Each operator's home there has its name. */
export class Sandbox {
  readonly folder = makeScratchFolder()
  readonly #fare: number
  readonly #operators = new Map<OperatorName, { child: ChildProcess; news: Set<unknown> }>()
  readonly #failure = new AbortController()

  constructor(fare: number) {
    this.#fare = fare
  }

  async start(name: OperatorName): Promise<void> {
    const script = new URL('operator-process.js', import.meta.url)
    const operator = { child: fork(script, [name, this.folder, String(this.#fare)]), news: new Set() }
    this.#operators.set(name, operator)
    operator.child.on('message', (news) => operator.news.add(news))
    operator.child.on('exit', () => operator.child.killed || this.abort(`the ${name}'s process ended`))
    await this.until(`the ${name} listens`, () => operator.news.has('listening'))
  }

  /** Uses SIGKILL, so that the operator cannot clean up. */
  kill(name: OperatorName): Promise<void> {
    return stopProcess(this.#operators.get(name)?.child, 'SIGKILL')
  }

  async killAll(): Promise<void> {
    await Promise.all([...this.#operators.keys()].map((name) => this.kill(name)))
  }

  send(name: OperatorName, message: string): void {
    this.#operators.get(name)?.child.send(message)
  }

  hasAnnounced(name: OperatorName, news: ProgressEvent): boolean {
    return this.#operators.get(name)?.news.has(news) ?? false
  }

  /** Rejects every pending wait. */
  abort(why: string): void {
    this.#failure.abort(new Error(why))
  }

  until<T>(what: string, look: () => T | Promise<T>): Promise<NonNullable<T>> {
    return until(what, () => {
      this.#failure.signal.throwIfAborted()
      return look()
    })
  }

  /** Runs a real command in the folder, and gives its output. It rejects unless the command exits with 0. */
  async run(bin: keyof typeof bins, ...args: string[]): Promise<string> {
    const options = { cwd: this.folder, timeout: patienceMs }
    return (await promisify(execFile)(process.execPath, [bins[bin], ...args], options)).stdout
  }

  /** Runs an operator's command as `run` does, and returns its `--json` value. */
  async json<T>(home: OperatorName, ...args: string[]): Promise<T> {
    return JSON.parse(await this.run('a2a', ...args, '--home', home, '--json'))
  }
}
