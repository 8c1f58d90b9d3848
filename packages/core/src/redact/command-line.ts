import { markerSource, readAt } from './rule.ts'

/** Holds one argument without its outer quotes, and where it starts in the text. */
export type Word = { text: string; start: number }

/** A shell has two ways to write a single quote inside single quotes. */
const nestedQuote = String.raw`'"'"'|'\\''`
const quote = String.raw`(?:${nestedQuote}|\\{0,3}["'])`

/** Matches a string in quotes, which are themselves escaped when the command was logged as JSON. */
export const quotedSource = String.raw`(?:${nestedQuote})[^']{1,256}(?:${nestedQuote})|'[^']{0,2048}'|"(?:[^"\\]|\\[^]){0,2048}"|\\{1,3}"[^"]{0,2048}"|\\{1,3}'[^']{0,2048}'`

const bareCharacter = [
  markerSource,
  String.raw`\$?\{\{[^{}\n]{0,80}\}\}|\$\([^()\n]{0,80}\)|<[\w -]{1,60}>`,
  String.raw`[^\s"'\x60\\,;&|)\]\u3000-\u303f\uff00-\uff20]`,
  // Punctuation belongs to a password unless it ends the word or the command.
  String.raw`[,)\]](?![,)\].:]{0,4}(?:[\s"']|$))|[;&|](?![\s"']|[&|]\s|$)|\\(?!(?<!\\)[nr]|\s|\\{0,2}["']|\\\\n)|\\ `,
].join('|')

/** A quote inside a word opens a string only where a value can start: `-p'a b'`, `user:"a b"`. */
export const bareSource = String.raw`(?:${bareCharacter}|(?<=[=:/%]|\s-[A-Za-z])(?=${quote}[^\s,)\]])(?:${quotedSource}))+`

const quoted = new RegExp(`[bfru]?(?:${quotedSource})`, 'y')
const bare = new RegExp(`(?:${quote})?${bareSource}`, 'y')
const opening = new RegExp(`^[bfru]?${quote}`)
const openingQuote = new RegExp(`^${quote}`)

const gaps = [
  // The program and its arguments can be two members: `command: ["mysql"], args: [`.
  String.raw`\]?,?\s{0,40}(?:${quote})?(?:spawn)?[aA]rgs(?:${quote})?: ?(?:\[\s{0,40}|\s{1,40}- )`,
  // The next argument can be the next item of a list, in code or in YAML.
  String.raw`,(?:\s|\\n){0,80}(?:\[\s{0,80})?(?=[bfru]?${quote})|,[ \t]*\d+,\s{0,80}(?=${quote})`,
  String.raw`\r?\n[ \t]{0,40}- (?=["']|\S{1,256}[ \t]{0,8}(?:[\r\n]|$))`,
  String.raw`[,)\]]{0,4}(?:[ \t]|[\\^\x60]\r?\n|(?:\\\\)?\\[nr])+`,
]
const gap = new RegExp(`(?:${quote})?(?:${gaps.join('|')})`, 'y')

function readWord(text: string, index: number): { word: Word; end: number } | undefined {
  const closed = readAt(quoted, text, index)
  const raw = closed || readAt(bare, text, index)
  if (!raw) return undefined
  const lead = (closed || /^[\\"']/.test(raw) ? opening.exec(raw)?.[0] : '') ?? ''
  const closing = closed ? lead.replace(/^[bfru]/, '').length : 0
  const word = { text: raw.slice(lead.length, raw.length - closing), start: index + lead.length }
  return { word, end: index + raw.length }
}

/** Reads the command that starts at `index`, whether it is written for a shell or as a list of arguments. */
export function readCommand(text: string, index: number): { words: Word[]; end: number } {
  const words: Word[] = []
  let end = index
  let next = readWord(text, index)
  while (next) {
    words.push(next.word)
    end = next.end
    next = readWord(text, end + readAt(gap, text, end).length)
  }
  return { words, end }
}

/** Returns the word without the quotes around it. */
export function unquoted({ text, start }: Word): Word {
  const lead = openingQuote.exec(text)?.[0] ?? ''
  const isQuoted = lead !== '' && text.length >= 2 * lead.length && text.endsWith(lead)
  return isQuoted
    ? { text: text.slice(lead.length, -lead.length), start: start + lead.length }
    : { text, start }
}
