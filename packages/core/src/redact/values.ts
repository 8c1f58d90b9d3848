import { lazy } from '../lazy.ts'
import { closesString, hasProseWord, looksGenerated, maxPlaceholderLength } from './placeholders.ts'
import { markerSource, readAt, textAfter } from './rule.ts'
import { isSecretValue, type SecretName, secretName } from './secret-names.ts'

/** `text` is cut just past the length of a placeholder, since a value that stays is searched again. */
export type Value = { start: number; text: string; quoted: boolean; after: string; readToEnd: () => string }

const valueReaders = lazy((): Record<string, [head: RegExp, whole: RegExp]> => {
  const reader = (unit: string): [RegExp, RegExp] => [
    new RegExp(`(?:${unit}){0,${maxPlaceholderLength + 1}}`, 'y'),
    new RegExp(`(?:${unit})*`, 'y'),
  ]
  const template = String.raw`\$?\{\{[^{}\n]{0,80}\}\}|\$?\{[^{}\n]{0,80}\}|\$\([^()\n]{0,80}\)|<[\w -]{1,60}>`
  // Punctuation belongs to a password unless it ends the value or starts the next assignment.
  const punctuation = String.raw`[,;&](?![\w .-]{1,30}=|[\s"'&]|\w{1,30}:|$)|[)\]}](?=[\w!@#$%^*])`
  return {
    '"': reader(String.raw`[^"\\\r\n]|\\.`),
    "'": reader(String.raw`[^'\\\r\n]|\\.`),
    '“': reader(String.raw`[^”\r\n]`),
    '「': reader(String.raw`[^」\r\n]`),
    '`': reader(String.raw`[^\x60\r\n]`),
    escaped: reader(String.raw`[^"'\\\r\n]|\\(?![\\"'])`),
    bare: reader(
      String.raw`${markerSource}|${template}|[^\s"'\x60\\,;&<)\]}\u3000-\u9fff\uff00-\uffef]|${punctuation}|\\(?![nrt"'\\\s])`,
    ),
  }
})

/** Tells whether the value is a call, an index, a member or a variable in source code. */
function isExpression(separator: string, value: string, after: string): boolean {
  if (/^[{[(]/.test(value) && !value.startsWith('[redacted:')) return true
  const isClosed = /[([]$/.test(value) || /^[)\]"',]/.test(after)
  // A call closes its bracket, which a password such as `word(x9Kq` does not.
  if (separator === ' = ' && /^[a-z_][A-Za-z_.]*\(/.test(value) && /^.*\)/.test(after)) return true
  if (isClosed && /^[A-Za-z_][\w.:]*[([]/.test(value)) return true
  if (/^\$?[A-Za-z_]+(?:(?:\??\.|->|::)[A-Za-z_]+)+!?$/.test(value)) {
    // `DB_PASSWORD=correct.horse` in a file of settings is no member access.
    return separator !== '=' || /^[,;)}]/.test(after) || secretName(value) !== undefined
  }
  return (
    /^[A-Za-z_]+$/.test(value) &&
    /[a-z]_|[A-Z]_[A-Z]|[a-z][A-Z]/.test(value) &&
    secretName(value) !== undefined
  )
}

/** Tells whether the words around an unquoted value make it part of a sentence, not an assignment. */
function isSentence(separator: string, value: string, after: string): boolean {
  if (separator === '=') return false
  // In `token: code=82`, the name is a log's label, and fields follow it.
  if (separator === ': ' && /^[a-z]{3,20}=\w/.test(value)) return true
  if (!/^(?:[A-Za-z][a-z'-]*[.,:!?]?|[A-Z]+)$/.test(value)) return false
  return hasProseWord(value) || (separator.trim() !== '' && /^ [A-Za-z(]/.test(after))
}

const openingQuote = /[bfruN]?(?:\\{0,3}["']|[`“「])/y

export function readValue(text: string, index: number): Value {
  const opening = readAt(openingQuote, text, index)
  const style = opening.includes('\\') ? 'escaped' : opening.slice(-1) || 'bare'
  const [head, whole] = valueReaders()[style] as [RegExp, RegExp]
  const start = index + opening.length
  const quoted = opening !== ''
  const trim = (value: string): string => (quoted ? value : value.replace(/(?<!\.)\.$/, ''))
  const value = trim(readAt(head, text, start))
  const after = textAfter(text, start + value.length)
  return { start, quoted, text: value, after, readToEnd: () => trim(readAt(whole, text, start)) }
}

export function holdsSecret(name: SecretName, separator: string, value: Value): boolean {
  const { after } = value
  if (value.quoted) return !closesString(value.text) && isSecretValue(name, value.text)
  if (isExpression(separator, value.text, after) || isSentence(separator, value.text, after)) return false
  // Coordinates such as `spring-auth:jar:1.2` assign nothing.
  if (name.doubtful && separator === ':' && /:|^\d+\.\d/.test(value.text)) return false
  const mayBeVariable = name.kind !== 'password' && /^[A-Za-z]+$/.test(value.text) && /^[,;)]/.test(after)
  return (!mayBeVariable || looksGenerated(value.text)) && isSecretValue(name, value.text)
}
