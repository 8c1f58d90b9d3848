import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { UsageError } from '../usage-error.ts'
import { splitWords } from './command-line.ts'
import { contractMs } from './launch-peer.ts'

/** What only the operator of the peer at `url` can do: it gives the output of the invite command. */
export type Inviter = (url: string) => Promise<string>

/** The URL goes in after the line is split, so that it stays one argument whatever it holds. */
export function inviterFor(template: string): Inviter {
  const [program, ...args] = splitWords(template)
  if (!program) throw new UsageError('the invite command names no program')
  return async (url) => {
    const filled = args.map((word) => word.split('{url}').join(url))
    return (await promisify(execFile)(program, filled, { timeout: contractMs, killSignal: 'SIGKILL' })).stdout
  }
}
