export const minuteMs = 60_000
export const hourMs = 60 * minuteMs
export const dayMs = 24 * hourMs

export const isoTime = (ms: number): string => new Date(ms).toISOString()

/** Gives the date in UTC, such as `2030-01-31`. */
export const isoDay = (ms: number): string => isoTime(ms).slice(0, 10)
