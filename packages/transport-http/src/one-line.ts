import { abbreviate } from '@a2a/core/internal'

/** Someone else's text, cut short and without anything that could break a line or steer a terminal. */
export function oneLine(text: string, maxLength = 200): string {
  return abbreviate(text, maxLength)
    .replace(/[\p{Cc}\p{Cf}\s]+/gu, ' ')
    .trim()
}
