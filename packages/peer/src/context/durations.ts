export const minuteMs = 60_000
export const hourMs = 60 * minuteMs
export const dayMs = 24 * hourMs

export const isoTime = (ms: number): string => new Date(ms).toISOString()
