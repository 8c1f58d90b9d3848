import { minuteMs } from './durations.ts'
import type { Logger } from './logger.ts'

type Rate = { lines: number; perMs: number }

/** Returns the fields to log, with a count of the lines `omitted` since the last, or `undefined` past the rate. */
export type Throttle = (kind: string, fields: { omitted?: number }) => object | undefined

/** Each kind of line has its own rate, so that a flood of one hides no other. Kinds are our own words, and so are few. */
export function createThrottle({ lines, perMs }: Rate): Throttle {
  const windows = new Map<string, { startedMs: number; lines: number; omitted: number }>()
  return (kind, fields) => {
    const nowMs = performance.now()
    const window = windows.get(kind) ?? { startedMs: nowMs, lines: 0, omitted: 0 }
    windows.set(kind, window)
    if (nowMs - window.startedMs >= perMs) Object.assign(window, { startedMs: nowMs, lines: 0 })
    const omitted = window.omitted + (fields.omitted ?? 0)
    const isPastRate = ++window.lines > lines
    window.omitted = isPastRate ? omitted + 1 : 0
    if (isPastRate) return undefined
    return omitted > 0 ? { ...fields, omitted } : fields
  }
}

/** Lets 20 lines of each kind through to `log` a minute. */
export function rateLimitedLog(
  log: Logger['info'],
): (fields: object, message: string, kind?: string) => void {
  const throttle = createThrottle({ lines: 20, perMs: minuteMs })
  return (fields, message, kind = message) => {
    const shown = throttle(kind, fields)
    if (shown) log(shown, message)
  }
}
