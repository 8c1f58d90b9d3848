import { minuteMs } from './durations.ts'
import type { Logger } from './logger.ts'

const maxLinesPerMinute = 20

type Log = Logger['info']

/** Lets 20 lines a minute through to `log`. The next that passes counts those left out, as `omitted`. */
function limited(log: Log): Log {
  let startedMs = Number.NEGATIVE_INFINITY
  let lines = 0
  let omitted = 0
  return (fields: { omitted?: number }, message) => {
    const nowMs = performance.now()
    if (nowMs - startedMs >= minuteMs) [startedMs, lines] = [nowMs, 0]
    omitted += fields.omitted ?? 0
    if (++lines > maxLinesPerMinute) {
      omitted++
      return
    }
    log(omitted > 0 ? { ...fields, omitted } : fields, message)
    omitted = 0
  }
}

/** Limits each kind of line apart, so that a flood of one hides no other. Kinds are our own words, and so are few. */
export function rateLimitedLog(
  log: Logger['info'],
): (fields: object, message: string, kind?: string) => void {
  const byKind = new Map<string, Log>()
  return (fields, message, kind = message) => {
    const write = byKind.get(kind) ?? limited(log)
    byKind.set(kind, write)
    write(fields, message)
  }
}

/** Whoever can make a request fail can make it fail again, so every warning and error has a rate. */
export const withLimitedFailures = (logger: Logger): Logger => ({
  debug: (fields, message) => logger.debug(fields, message),
  info: (fields, message) => logger.info(fields, message),
  warn: rateLimitedLog((fields, message) => logger.warn(fields, message)),
  error: rateLimitedLog((fields, message) => logger.error(fields, message)),
})
