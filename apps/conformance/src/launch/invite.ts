import { type ExecFileException, execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { UsageError } from '../usage-error.ts'
import { splitWords } from './command-line.ts'
import { contractMs } from './launch-peer.ts'

/** Does what only the operator of the peer at this base URL can do, and gives the output of the invite command. */
export type Inviter = (url: string) => Promise<string>

/** `{url}` and `{port}` are filled in after the line is split, so that each stays within its argument. */
export function inviterFor(template: string): Inviter {
  const [program, ...args] = splitWords(template, 'invite')
  if (!program) throw new UsageError('the invite command names no program')
  return async (url) => {
    const { port } = new URL(url)
    const filled = args.map((word) =>
      word.replace(/\{url\}|\{port\}/g, (mark) => (mark === '{url}' ? url : port)),
    )
    const running = promisify(execFile)(program, filled, { timeout: contractMs, killSignal: 'SIGKILL' })
    const { stdout } = await running.catch((error: ExecFileException) => {
      // Node's own message is the same as for a command that failed.
      throw error.killed
        ? new Error(`it did not exit within ${contractMs / 1000} s`, { cause: error })
        : error
    })
    return stdout
  }
}
