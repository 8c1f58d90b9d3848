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
export class LogVerification {
  readonly #context: ApiContext
  #state: VerificationState = { state: 'never' }

  constructor(context: ApiContext) {
    this.#context = context
  }

  async state(): Promise<VerificationState> {
    if (this.#state.state !== 'never') return this.#state
    const { log_records } = await this.#context.peer.operation.census()
    return log_records <= maxRecordsUnasked ? this.start() : this.#state
  }

  start(): VerificationState {
    if (this.#state.state === 'running') return this.#state
    const running = { state: 'running' as const, linesRead: 0 }
    this.#state = running
    void this.#run(running).then((state) => {
      this.#state = state
    })
    return running
  }

  async #run(progress: { linesRead: number }): Promise<VerificationState> {
    const { peer, closing } = this.#context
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
}
