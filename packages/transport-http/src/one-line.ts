import { abbreviate } from '@a2a/core'

/** Shortens untrusted text, and removes anything that could break a line or control a terminal. */
export function oneLine(text: string, maxLength = 200): string {
  return abbreviate(text, maxLength)
    .replace(/[\p{Cc}\p{Cf}\s]+/gu, ' ')
    .trim()
}
