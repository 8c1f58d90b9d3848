import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { Socket } from 'node:net'
import { A2AError, abbreviate } from '@a2a/core'
import { describeExit, killTree, type ShellOptions, spawnShell } from './shell.ts'

const maxAnswerLength = 65_536
const stderrTailLength = 1500

// Answers carry no id, so a second line has to be caught before the next request goes out. A program that
// always writes two shows it the first time, which is therefore the only answer that we wait behind.
const firstQuietMs = 50

// A process gets this long to exit after closing its input, and its pipes get this long to drain afterwards.
const graceMs = 1000

type PendingRequest = {
  resolve(line: string | undefined): void
  reject(error: unknown): void
  /** The timer is set once a whole line has arrived. */
  quietTimer?: NodeJS.Timeout
}

/** Runs one command and asks it one line at a time. The process is killed as soon as it does anything unexpected. */
export class EvaluatorProcess {
  readonly ended: Promise<void>
  readonly #child: ChildProcessWithoutNullStreams
  #question: PendingRequest | undefined
  #stdout = ''
  #stderr = ''
  #hasAnswered = false
  #stopped = false

  constructor(command: string, options: ShellOptions) {
    const child = spawnShell(command, options)
    this.#child = child
    child.on('error', (error) => {
      this.stop(
        this.#failure(`could not start in ${options.cwd ?? 'the working directory'}: ${error.message}`),
      )
    })
    this.ended = new Promise((resolve) => {
      child.on('close', (code, signal) => {
        this.#onClose(code, signal)
        resolve()
      })
    })
    // A process that did not start may have no pipes.
    if (child.pid === undefined) return

    child.stdout.setEncoding('utf8').on('data', (text: string) => this.#onOutput(text))
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-stderrTailLength)
    })
    // EPIPE mostly means an exit, whose status says more, so that gets time to arrive.
    child.stdin.on('error', () => setTimeout(() => this.#onInputClosed(), graceMs).unref())
    child.on('exit', () => {
      this.#kill()
      // A descendant that left the group can hold the pipes open for ever.
      const closePipes = (): void => {
        for (const pipe of child.stdio) pipe?.destroy()
      }
      setTimeout(() => setImmediate(closePipes), graceMs).unref()
    })
  }

  get isUsable(): boolean {
    return !this.#stopped
  }

  /** Resolves to the answer, or to `undefined` if a process that answered earlier has now exited without an error. */
  ask(line: string): Promise<string | undefined> {
    return new Promise((resolve, reject) => {
      this.#question = { resolve, reject }
      this.#keepParentAlive(true)
      if (this.#child.pid !== undefined) this.#child.stdin.write(`${line}\n`)
    })
  }

  /** Kills the process. A question that is still open rejects with `reason`. */
  stop(reason?: unknown): void {
    this.#takePendingRequest()?.reject(reason)
    // Someone may be waiting on `ended`.
    this.#keepParentAlive(true)
    this.#kill()
  }

  #onOutput(text: string): void {
    // Trimming drops blank lines and a byte-order mark.
    this.#stdout = (this.#stdout + text).trimStart()
    if (this.#stdout === '') return
    const question = this.#question
    const lineEnd = this.#stdout.indexOf('\n')

    if (!question) {
      this.#stdout = ''
      this.stop()
    } else if (this.#stdout.length > maxAnswerLength) {
      this.#refuseOutput(`more than ${maxAnswerLength} characters`)
    } else if (lineEnd >= 0 && this.#stdout.slice(lineEnd).trim() !== '') {
      this.#refuseOutput('more than one line')
    } else if (lineEnd >= 0) {
      // The immediate comes after a poll, so output that is already in the pipe is seen first.
      const answer = (): void => {
        if (this.#question === question) this.#answer()
      }
      question.quietTimer ??= setTimeout(() => setImmediate(answer), this.#hasAnswered ? 0 : firstQuietMs)
    }
  }

  #onInputClosed(): void {
    if (!this.#hasAnswered) {
      this.stop(this.#failure('closed its input without reading the request (EPIPE)'))
      return
    }
    this.#answer()
    this.stop()
  }

  #onClose(code: number | null, signal: NodeJS.Signals | null): void {
    if (code === 0 && (this.#stdout !== '' || this.#hasAnswered)) this.#answer()
    this.stop(this.#failure(describeExit(code, signal)))
  }

  #answer(): void {
    this.#takePendingRequest()?.resolve(this.#stdout.trimEnd() || undefined)
    this.#stdout = ''
    this.#hasAnswered = true
    if (!this.#stopped) this.#keepParentAlive(false)
  }

  #takePendingRequest(): PendingRequest | undefined {
    const question = this.#question
    this.#question = undefined
    clearTimeout(question?.quietTimer)
    return question
  }

  #refuseOutput(what: string): void {
    const output = JSON.stringify(abbreviate(this.#stdout, 200))
    const message = `the evaluator command answered with ${what} (logs belong on stderr): ${output}`
    this.stop(new A2AError('unreadable_answer', message))
  }

  #failure(what: string): A2AError {
    const stderr = this.#stderr.trim()
    return new A2AError('evaluator_failed', `the evaluator command ${what}${stderr && `; stderr: ${stderr}`}`)
  }

  /** The process is killed only once, since its id may later belong to another. */
  #kill(): void {
    if (!this.#stopped) killTree(this.#child)
    this.#stopped = true
  }

  #keepParentAlive(keep: boolean): void {
    const { stdin, stdout, stderr } = this.#child
    const pipes = [stdin, stdout, stderr].filter(
      (pipe) => pipe instanceof Socket && !pipe.destroyed,
    ) as Socket[]
    for (const handle of [this.#child, ...pipes]) handle[keep ? 'ref' : 'unref']()
  }
}
