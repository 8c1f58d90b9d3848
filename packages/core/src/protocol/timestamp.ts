import { isJsonNumber, type JsonValue } from '../json/value.ts'

const dateTime =
  /^(\d{4}-\d\d-\d\d)T(?:[01]\d|2[0-3])(?::[0-5]\d){2}(\.\d{3}|\.\d{6})?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/

/**
 * Returns a message's timestamp in Unix seconds, or `undefined` if it is in neither of the schema's forms. A number
 * comes back as it is, so the result can be NaN or infinite.
 */
export function timestampSeconds(timestamp: JsonValue | undefined): number | undefined {
  if (isJsonNumber(timestamp)) return Number(timestamp)
  if (typeof timestamp !== 'string') return undefined
  const [, date, fraction = ''] = dateTime.exec(timestamp) ?? []
  if (date === undefined || !isCalendarDate(date)) return undefined
  return Date.parse(timestamp.replace(fraction, '')) / 1000 + Number(fraction)
}

/** `Date.parse` rolls 30 February over into March, and Python has no year zero. */
export function isCalendarDate(date: string): boolean {
  const parsed = new Date(date)
  return parsed.getUTCFullYear() > 0 && parsed.toISOString().startsWith(date)
}
