import { readJwks, verifyExport } from '@a2a/audit'
import { errorMessage } from '@a2a/core'
import type { ApiContext } from './operation.ts'

export type VerificationState =
  | { state: 'never' }
  | { state: 'running'; linesRead: number }
  | { state: 'verified'; at: string; records: number; restarts: number }
  | { state: 'faulty' | 'unfinished'; at: string; problem: string }

/** A log of this size verifies in about a second, so it is not worth asking. */
const maxRecordsUnasked = 5000

/** Exports the log and verifies that as an outsider would, one run at a time. */
export function createLogVerification({ peer, closing }: ApiContext) {
  let latest: VerificationState = { state: 'never' }

  async function state(): Promise<VerificationState> {
    if (latest.state !== 'never') return latest
    const { log_records } = await peer.operation.census()
    return log_records <= maxRecordsUnasked ? start() : latest
  }

  function start(): VerificationState {
    if (latest.state === 'running') return latest
    const running = { state: 'running' as const, linesRead: 0 }
    latest = running
    void run(running).then((ended) => {
      latest = ended
    })
    return running
  }

  async function run(progress: { linesRead: number }): Promise<VerificationState> {
    const at = new Date().toISOString()
    async function* lines() {
      for await (const line of peer.audit.export()) {
        closing.throwIfAborted()
        progress.linesRead++
        yield Buffer.from(line)
      }
    }

    try {
      const verdict = await verifyExport(lines(), readJwks(peer.audit.jwks()))
      if (!verdict.ok) return { state: 'faulty', at, problem: `line ${verdict.line}: ${verdict.detail}` }
      const { records, epochs } = verdict.summary
      return { state: 'verified', at, records, restarts: epochs.filter(({ isRestart }) => isRestart).length }
    } catch (error) {
      return { state: 'unfinished', at, problem: errorMessage(error) }
    }
  }

  return { state, start }
}
