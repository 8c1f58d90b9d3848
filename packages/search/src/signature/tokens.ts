import { specificity } from '../common-words.ts'
import { termFor } from '../terms.ts'
import { emptyValues, genericCodes, namedThings, negations, troubleWords } from './vocabulary.ts'

/** A `word` or a `code` is the tool's own. A `name`, a `path` or a `value` comes from the project, and is usually incidental. */
export type Token = {
  text: string
  /** This is what tokens are compared by. */
  key: string
  kind: 'word' | 'code' | 'name' | 'path' | 'value'
  /** The punctuation and spaces before it. */
  before: string
  /** It is a plain word, but it stands where a name could. */
  mayBeName?: boolean
}

const maxTokens = 120

const letter = String.raw`\w$@\u00c0-\u1fff`
const location = String.raw`(?::\d+)+|\(\d+,\s?\d+\)`
const tokenPattern = new RegExp(
  [
    String.raw`(?<url>[a-z]{2,12}:\/\/[^\s'"\`<>)]+)`,
    String.raw`(?<path>(?:\b[A-Z]:)?[${letter}.~+-]{0,80}[\\/][${letter}.~+\\/-]*[${letter}/](?:${location})?|[${letter}.-]{1,80}(?<!\d)(?:${location}))`,
    String.raw`(?<value>v?\d[\w.:+-]*(?<![.:-]))`,
    String.raw`(?<=['"‘\`])[^\w\s'"’\`]{1,3}(?=['"’\`])|operator[^\w\s'’"(]{1,3}|(?<!\S)--?[a-z][\w-]*|[${letter}]+(?:[-.'’][${letter}]+)*|[\u3040-\ud7af]`,
  ].join('|'),
  'g',
)

/** A quoted sentence is a message within a message. Anything shorter in quotation marks is a name. */
const quotation = /(?<![\w])(?:'[^']{1,200}'|"[^"]{1,200}"|`[^`']{1,200}[`']|‘[^’]{1,300}’|“[^”]{1,200}”|\{[^{}]{1,200}\})(?!\w)/g
const sentence = /(?:^|\W)[A-Za-z]+ [a-z]+ [a-z]+(?: [a-z]+|\W*$)/

const fileName =
  /^[\w.-]*\.(?:[cho]|[ch]pp|cc|[cm]?[jt]sx?|py|rb|pl|pm|php|go|rs|java|kt|cs|sh|sql|json|ya?ml|toml|xml|ini|cfg|conf|txt|md|csv|log|lock|css|html|db|so|jar|whl|tgz|gz|zip|pem)$/
const code =
  /^(?:E(?!RROR)[A-Z][A-Z\d]{2,}|[A-Z]{1,8}-?\d{3,6}|[A-Z_]*(?:ERR|_NOT_|_NO_|FAILED|INVALID|DENIED)[A-Z\d]*_?[A-Z\d_]{3,}|\w+(?:Error|Exception))$/
const identifier = /[_.$@\d]|[a-z][A-Z]/
const leadsToCode = /^(?:error|errno|code|status|signal|sqlstate|http)$/

export function tokensOf(line: string): Token[] {
  const quoted = Array.from(line.matchAll(quotation))
    .filter(([text]) => !sentence.test(text))
    .map(({ 0: text, index }) => ({ from: index, to: index + text.length }))
  const tokens: Token[] = []
  let end = 0
  for (const { 0: text, index, groups = {} } of line.matchAll(tokenPattern)) {
    const before = line.slice(end, index)
    end = index + text.length
    const isQuoted = quoted.some(({ from, to }) => from < index && index < to)
    const last = text.slice(text.lastIndexOf('.') + 1)
    let [kind, key]: [Token['kind'], string] = ['word', text.toLowerCase().replace('’', "'")]

    if (groups.url || groups.path || fileName.test(text)) kind = 'path'
    else if (groups.value) kind = isNumericCode(text, tokens, line.slice(end)) ? 'code' : 'value'
    else if (code.test(last) && last !== 'ERROR') [kind, key] = ['code', last.toLowerCase()]
    else if (emptyValues.has(key) || /^(?:operator\W|[^\w$@\xc0-\uffff])/.test(text)) kind = 'word'
    else if (isQuoted || identifier.test(text) || /^(?:\((?!s\))|::|<\w)/.test(line.slice(end, end + 3))) kind = 'name'
    if (tokens.push({ text, key, kind, before }) === maxTokens) break
  }
  for (const [index, token] of tokens.entries())
    if (token.kind === 'word') token.mayBeName = standsAsName(token, tokens[index - 1], tokens[index + 1])
  return tokens
}

const isPlace = ({ kind, key, before }: Token): boolean => kind === 'path' || kind === 'value' || key === 'line' || before.endsWith('(.')

/** Drops the file, line and time with which a tool begins a line. */
export const withoutPlace = (tokens: Token[]): Token[] => tokens.slice(Math.max(tokens.findIndex((token) => !isPlace(token)), 0))

/** An exit status under 126 says only that something failed. */
function isNumericCode(text: string, earlier: Token[], rest: string): boolean {
  if (/^[45]\d\d$/.test(text) && /^:? \(?[A-Z][a-z]+/.test(rest)) return true
  const isExit = earlier.slice(-3).some(({ key }) => /^(?:exit|return)/.test(key))
  return /^\d{1,5}$/.test(text) && leadsToCode.test(earlier.at(-1)?.key ?? '') && (!isExit || Number(text) >= 126)
}

function standsAsName({ text, key, before }: Token, previous?: Token, next?: Token): boolean {
  if (isTrouble(key) || emptyValues.has(key) || key.startsWith('-') || specificity(termFor(key)) < 0.1) return false
  const after = next?.before ?? ':'
  const isAlone = (!previous || /[:([]/.test(before)) && /[:)\]]/.test(after)
  const isBesideOperator = /->|==|=|[&*]$/.test(before) || /->|=|^\{/.test(after)
  const isCapitalised = previous !== undefined && before === ' ' && /^[A-Z][a-z]/.test(text)
  return isAlone || isBesideOperator || isCapitalised || (namedThings.has(previous?.key ?? '') && /^:? +$/.test(before))
}

export const isTrouble = (key: string): boolean => troubleWords.has(key) || negations.has(key)

export const isFixed = ({ kind }: Token): boolean => kind === 'word' || kind === 'code'

export const startsClause = ({ before }: Token): boolean => /[:;,()[\]*!?\t。，：]|\. | - | {2}/.test(before)

/** Rates how much a token says about the cause. A word that few failures have counts 1. */
export function weightOf({ kind, key }: Token): number {
  if (kind === 'code') return genericCodes.has(key) || /^\d{1,2}$/.test(key) ? 1 : 3
  if (kind !== 'word') return 0
  if (key === 'assert') return 0.4
  return key >= '\u3040' ? 0.5 : specificity(termFor(key))
}

export const totalWeight = (tokens: Token[]): number => tokens.reduce((sum, token) => sum + weightOf(token), 0)
