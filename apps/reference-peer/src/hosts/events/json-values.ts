import type { JsonObject } from '@a2a/core'

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '')

/** Anything but an object reads as an empty one. */
export const objectOf = (value: unknown): JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : {}

export function parseOrUndefined(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}
