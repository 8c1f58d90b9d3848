/** This is Python's whitespace, as the inside of a character class. JavaScript's `\s` differs at six characters. */
export const blankCharacters = String.raw`\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000`

const notBlank = new RegExp(`[^${blankCharacters}]`)

/** Tells whether the value is a string with at least one character that is not whitespace. */
export function isUsableString(value: unknown): value is string {
  return typeof value === 'string' && notBlank.test(value)
}

/** Returns at most `maxLength` UTF-16 units of `text`, ending in an ellipsis if cut. It never splits a code point. */
export function abbreviate(text: string, maxLength = 80): string {
  if (text.length <= maxLength) return text
  const head = text.slice(0, maxLength - 1)
  return `${/[\ud800-\udbff]$/.test(head) ? head.slice(0, -1) : head}…`
}

/** Spells each UTF-16 unit of `text` as JSON's `\uXXXX`. */
export const unicodeEscape = (text: string): string =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
