import type { Json } from './json.ts'

const DATE_TIME =
  /^(?!0000)(\d{4}-\d\d-\d\d)T((?:[01]\d|2[0-3])(?::[0-5]\d){2})(\.\d{3}|\.\d{6})?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/

/** Seconds since 1970, which may not be finite, or undefined if the value is unreadable (REPLAY-6, REPLAY-7). */
export function secondsOf(timestamp: Json): number | undefined {
  if (typeof timestamp === 'bigint' || typeof timestamp === 'number') return Number(timestamp)
  const match = typeof timestamp === 'string' && DATE_TIME.exec(timestamp)
  if (!match) return undefined
  const [, date = '', time, fraction = '0', zone] = match
  // Date turns 30 February into a day in March, so the day has to survive a round trip.
  const day = new Date(date)
  if (Number.isNaN(day.getTime()) || !day.toISOString().startsWith(date)) return undefined
  return Date.parse(`${date}T${time}${zone}`) / 1000 + Number(fraction)
}
