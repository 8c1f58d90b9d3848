import { A2AError, abbreviate, formatJson, isUsableString, unicodeEscape } from '@a2a/core'
import type { Evaluator, TrialAnswer, TrialRequest } from '../evaluator.ts'
import { EvaluatorProcess } from './evaluator-process.ts'
import type { ShellOptions } from './shell.ts'

export type CommandOptions = ShellOptions & {
  /** An unused process is kept this long. The default is five minutes. */
  idleMs?: number
}

export type CommandEvaluator = Evaluator & {
  /** Kills every process and waits for them to go. Open and later runs fail with `evaluator_closed`. */
  close(): Promise<void>
}

/**
 * Makes an evaluator of a shell command that reads one line of JSON and writes one. Processes are kept between runs,
 * since a model is slow to load, and there are as many as there are runs at once.
 *
 * @throws A2AError `invalid_trial_command` for a blank command.
 */
export function commandEvaluator(command: string, options: CommandOptions = {}): CommandEvaluator {
  if (!isUsableString(command)) throw new A2AError('invalid_trial_command', 'the trial command is empty')
  const { idleMs = 300_000 } = options
  const running = new Set<EvaluatorProcess>()
  const idle: { child: EvaluatorProcess; timer: NodeJS.Timeout }[] = []
  let closed = false

  const closedError = (): A2AError => new A2AError('evaluator_closed', 'the evaluator was closed')

  function stopAll(): void {
    for (const { timer } of idle.splice(0)) clearTimeout(timer)
    for (const child of running) child.stop(closedError())
  }

  function start(): EvaluatorProcess {
    const child = new EvaluatorProcess(command, options)
    // The children have process groups of their own, so nothing else ends them with us.
    if (running.size === 0) process.on('exit', stopAll)
    running.add(child)
    void child.ended.then(() => {
      running.delete(child)
      if (running.size === 0) process.off('exit', stopAll)
    })
    return child
  }

  /** Prefers the most recently used process, so that the spare ones from a busy spell reach their idle limit. */
  function acquire(): EvaluatorProcess {
    for (let spare = idle.pop(); spare; spare = idle.pop()) {
      clearTimeout(spare.timer)
      if (spare.child.isUsable) return spare.child
    }
    return start()
  }

  async function ask(line: string, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted()
    if (closed) throw closedError()
    const child = acquire()
    const onAbort = (): void => child.stop(signal.reason)
    signal.addEventListener('abort', onAbort)
    const answer = await child.ask(line).finally(() => signal.removeEventListener('abort', onAbort))
    if (child.isUsable) idle.push({ child, timer: setTimeout(() => child.stop(), idleMs).unref() })
    // Only a process that has answered before can exit cleanly here, so a fresh one ends the retries.
    return answer ?? ask(line, signal)
  }

  const evaluate: Evaluator = async (request, { signal }) => parseAnswer(await ask(lineOf(request), signal))

  return Object.assign(evaluate, {
    async close(): Promise<void> {
      closed = true
      stopAll()
      await Promise.all(Array.from(running, (child) => child.ended))
    },
  })
}

/** ASCII reads the same in every locale, and some line readers would break at U+0085 or U+2028. */
const lineOf = (request: TrialRequest): string => formatJson(request).replace(/[^ -~]/g, unicodeEscape)

/** The trial checks the answer's shape, as it does for any evaluator. */
function parseAnswer(line: string): TrialAnswer {
  try {
    return JSON.parse(line)
  } catch (cause) {
    const message = `the evaluator command's answer is not JSON (logs belong on stderr): ${abbreviate(line, 200)}`
    throw new A2AError('unreadable_answer', message, { cause })
  }
}
