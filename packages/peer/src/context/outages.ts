import { isA2AError } from '@a2a/core'
import { createThrottle, rateLimitedLog } from './log-rate.ts'
import type { Logger } from './logger.ts'

export const isStoreFailure = (error: unknown): boolean =>
  isA2AError(error) && error.code.startsWith('store_')

/** Every failure ends in the log, so this is where an outage shows. It is one fault, however many requests meet it. */
export class Outages {
  /** Whoever can make a request fail can do so again, so every warning and error has a rate. An outage gets a line in ten seconds. */
  readonly log: Logger
  readonly #throttle = createThrottle({ lines: 1, perMs: 10_000 })
  #failedAtMs = Number.NEGATIVE_INFINITY

  constructor(logger: Logger) {
    this.log = {
      debug: (fields, message) => logger.debug(fields, message),
      info: (fields, message) => logger.info(fields, message),
      warn: this.#watch(rateLimitedLog((fields, message) => logger.warn(fields, message))),
      error: this.#watch(rateLimitedLog((fields, message) => logger.error(fields, message))),
    }
  }

  get sinceStoreFailedMs(): number {
    return performance.now() - this.#failedAtMs
  }

  #watch(log: Logger['error']): Logger['error'] {
    return (fields: { err?: unknown; omitted?: number }, message) => {
      const { err } = fields
      if (isStoreFailure(err)) this.#failedAtMs = performance.now()
      const isOutage = isA2AError(err) && (err.code === 'overloaded' || isStoreFailure(err))
      const shown = isOutage ? this.#throttle(err.code, fields) : fields
      if (shown) log(shown, message)
    }
  }
}
