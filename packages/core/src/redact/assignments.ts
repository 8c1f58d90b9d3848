import { hasProseWord, looksGenerated, maxPlaceholderLength } from './placeholders.ts'
import { endOf, type Finding, markerSource, type Rule, readAt, textAfter, textBefore } from './rule.ts'
import { isSecretValue, nameEnding, type SecretName, secretName } from './secret-names.ts'

const quote = String.raw`\\{0,3}["']`
// "The password is", "is set to", "was changed to".
const chineseVerb =
  '(?:[就也都还仍已]|默认|一般)?(?:是|[为為]|(?:设置?|設[置定]?|设定|修?改|更改|重置)[为為成])'
const separators = [
  String.raw`[ \t]{0,8}${chineseVerb}[ \t]{0,8}(?:[:：][ \t]{0,8})?`,
  // A YAML block scalar.
  String.raw`: [|>]-?\r?\n[ \t]{1,40}`,
  // name=…, "name": …, config['name'] = …, name: str = …, 'name' => …
  String.raw`(?:${quote}\]?|\*\*|\x60)?(?:: ?(?:str|string) (?==))?[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:)|：)(?:\*\* )?[ \t]{0,40}`,
  // A name and a value that are members of one entry: Kubernetes, Hadoop and .NET settings.
  String.raw`(?:${quote})?,?\s{1,40}(?:${quote})?value(?:${quote})?[:=] ?`,
  String.raw`</name>\s{0,40}<value>`,
  // <name>…</name>, set("name", "…"), setName("…")
  `>|${quote}, ?(?=${quote})|\\((?=${quote})`,
  String.raw`(?: is)?[ \t]{1,8}`,
]

/** `text` is cut just past the length of a placeholder, since a value that stays is searched again. */
type Value = { start: number; text: string; quoted: boolean; after: string; readToEnd: () => string }

const valueReaders = (): Record<string, [head: RegExp, whole: RegExp]> => {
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
}

/** A call, an index, a member or a variable in source code. */
function isExpression(separator: string, value: string, after: string): boolean {
  if (/^[{[(]/.test(value) && !value.startsWith('[redacted:')) return true
  const isClosed = /[([]$/.test(value) || /^[)\]"',]/.test(after)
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

/** Whether the words around an unquoted value make it part of a sentence, not an assignment. */
function isSentence(separator: string, value: string, after: string): boolean {
  if (separator === '=') return false
  // A log's label, followed by fields: `token: code=82`.
  if (separator === ': ' && /^[a-z]{3,20}=\w/.test(value)) return true
  if (!/^(?:[A-Za-z][a-z'-]*[.,:!?]?|[A-Z]+)$/.test(value)) return false
  return hasProseWord(value) || (separator.trim() !== '' && /^ [A-Za-z(]/.test(after))
}

/** In "密码为8位" (8 characters long) and "密码是 bcrypt 加密的" (hashed with bcrypt) the value only describes it. */
const describes = ({ text, quoted, after }: Value): boolean =>
  !quoted &&
  text.length <= 10 &&
  /^ ?(?:位|[个個天]|字[符节節]|加密|哈希|散列|格式|编码|編碼|类型|算法)/.test(after)

/** Spaces, commas and brackets assign only in some company. */
function assigns(name: string, before: string, separator: string, value: Value): boolean {
  if (separator === '>')
    return before.endsWith('<') && (value.after.startsWith('</') || value.text.length > 40)
  if (separator === '(') return /(?:^|\.)(?:set|with)/.test(name)
  if (/^\\*["'], ?$/.test(separator)) {
    return name.startsWith('--') || /(?:set|put|define)\w*\( ?\\*["']$/i.test(before)
  }
  if (!/^(?: is)?\s+$/.test(separator)) return true
  if (value.text.startsWith('-')) return false
  if (/^--\w|^-(?:store|key)pass$|^requirepass$/.test(name)) return true
  if (/(?:\bENV|\bset|\bsetx|\blogin \S+) $/.test(before) && name.includes('_')) return true
  if (name === 'PASSWORD' && value.quoted) return true
  // "the password is hunter2"
  const isMention = /password$/i.test(name) || value.text.length >= 20
  return isMention && /^(?=.*\d)(?=.*[A-Za-z])[\w!@#$%^&*+/=-]{6,}$/.test(value.text) && !name.includes('.')
}

export function assignmentRule(): Rule {
  const readers = valueReaders()
  const openingQuote = /[bfru]?(?:\\{0,3}["']|[`“「])/y

  function readValue(text: string, index: number): Value {
    const opening = readAt(openingQuote, text, index)
    const style = opening.includes('\\') ? 'escaped' : opening.slice(-1) || 'bare'
    const [head, whole] = readers[style] as [RegExp, RegExp]
    const start = index + opening.length
    const quoted = opening !== ''
    const trim = (value: string): string => (quoted ? value : value.replace(/(?<!\.)\.$/, ''))
    const value = trim(readAt(head, text, start))
    const after = textAfter(text, start + value.length)
    return { start, quoted, text: value, after, readToEnd: () => trim(readAt(whole, text, start)) }
  }

  function holdsSecret(name: SecretName, separator: string, value: Value): boolean {
    const { after } = value
    // In `"password=" + x` the quote closes a string.
    if (value.quoted)
      return !/^(?:\s|[,)+.;] |[,)+;]+$|\+\w+\+)/.test(value.text) && isSecretValue(name, value.text)
    if (isExpression(separator, value.text, after) || isSentence(separator, value.text, after)) return false
    // Coordinates such as `spring-auth:jar:1.2`.
    if (name.doubtful && separator === ':' && /:|^\d+\.\d/.test(value.text)) return false
    const mayBeVariable = name.kind !== 'password' && /^[A-Za-z]+$/.test(value.text) && /^[,;)]/.test(after)
    return (!mayBeVariable || looksGenerated(value.text)) && isSecretValue(name, value.text)
  }

  function judge(match: RegExpExecArray): Finding | undefined {
    const { input, index, 1: ending = '', 2: separator = '' } = match
    const lead = textBefore(input, index)
    let nameStart = lead.length
    while (nameStart > 0 && /[\w.-]/.test(lead.charAt(nameStart - 1))) nameStart--
    const before = lead.slice(0, nameStart)
    const spelled = lead.slice(nameStart) + ending
    const name = secretName(/\b(?:api|secret|access) $/i.test(lead) ? `api ${ending}` : spelled)
    if (!name || /(?:unexpected|illegal|unrecognized) $/i.test(before)) return undefined
    // The end of a path or of an ARN: `/etc/passwd: Permission denied`, `…:secret:name`.
    if (separator.startsWith(':') && /^(?:passwd|secret)$/.test(spelled) && /[/:]$/.test(before))
      return undefined
    // The user of a URL, whose password has its own rule: `https://x-access-token:…@host`.
    if (separator === ':' && before.endsWith('://')) return undefined

    const value = readValue(input, endOf(match))
    if (!assigns(spelled, before, separator, value)) return undefined
    const isChinese = /[是为為成]/.test(separator)
    if (isChinese && describes(value)) return undefined
    if (!holdsSecret(name, isChinese ? '=' : separator, value)) return undefined
    return { kind: name.kind, start: value.start, end: value.start + value.readToEnd().length }
  }

  return { pattern: new RegExp(`(${nameEnding})(${separators.join('|')})`, 'gi'), judge }
}
