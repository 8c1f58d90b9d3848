import { isResourceName } from './references.ts'
import { endOf, type Finding, type Rule, readAt, textBefore } from './rule.ts'
import { isSwitch, nameEnding, secretName } from './secret-names.ts'
import { holdsSecret, readValue, type Value } from './values.ts'

const quote = String.raw`\\{0,3}["']`
// These verbs mean "is", "is set to" and "was changed to".
const chineseVerb =
  '(?:[就也都还仍已]|默认|一般)?(?:是|[为為]|(?:设置?|設[置定]?|设定|修?改|更改|重置)[为為成])'
const separators = [
  String.raw`[ \t]{0,8}${chineseVerb}[ \t]{0,8}(?:[:：][ \t]{0,8})?`,
  // YAML can put the value in a block scalar.
  String.raw`: [|>]-?\r?\n[ \t]{1,40}`,
  // This matches "name": {"value": …}, and Terraform's variable "name" { default = … }
  String.raw`(?:${quote})?:? ?\{?\s{0,40}(?:${quote})?(?<!\w)(?:value|default)(?:${quote})? {0,8}[:=] ?`,
  // This matches name=…, "name": …, config['name'] = …, name: str = … and 'name' => … alike.
  String.raw`(?:${quote}\]?|\*\*|\x60)?(?:: ?(?:str|string) (?==))?[ \t]{0,40}(?:=>|[:?]=|:-(?=[^\s}]{1,120}\})|=(?!=)|:(?!:)|：)(?:\*\* )?[ \t]{0,40}`,
  // This matches <entry key="name">…</entry>.
  String.raw`${quote}>(?=[^\s<])`,
  // The value can be a fallback in code, the next item of a list in YAML, or the next cell of a table.
  String.raw`(?:${quote}[\])])? (?:\|\||\?\?|or) (?=${quote})`,
  String.raw`(?:${quote})?\r?\n[ \t]{0,40}- `,
  String.raw` {1,40}\| {1,40}`,
  // This matches <name>…</name>, set("name", "…") and setName("…").
  `>|${quote},\\s{0,40}(?=u?${quote})|\\((?=${quote})`,
  String.raw`(?: is)?[ \t]{1,8}`,
]

/** In "密码为8位" (8 characters long) and "密码是 bcrypt 加密的" (hashed with bcrypt) the value only describes it. */
const describes = ({ text, quoted, after }: Value): boolean =>
  !quoted &&
  text.length <= 10 &&
  /^ ?(?:位|[个個天]|字[符节節]|加密|哈希|散列|格式|编码|編碼|类型|算法)/.test(after)

const looksChosen = (text: string): boolean => /^(?=.*\d)(?=.*[A-Za-z])[\w!@#$%^&*+/=-]{6,}$/.test(text)

/** Tells whether `name` is an option that takes a value, unlike the switch `--no-password`. */
export const isFlag = (name: string): boolean =>
  /^--\w|^-(?:\w*(?:store|key)pass|password|token|api-?key)$/i.test(name) && !isSwitch(name)

/** Container and cloud tools take the name of a stored secret where other programs take the secret. */
function namesStoredSecret({ input, index }: RegExpExecArray, name: string, value: string): boolean {
  if (name !== '--secret' || !isResourceName(value)) return false
  return /\b(?:docker|podman|buildah|nerdctl|gcloud|kubectl|oc|flux) /.test(
    input.slice(Math.max(0, index - 300), index),
  )
}

/** Spaces, commas and brackets assign only in some company. */
function assigns(name: string, before: string, separator: string, value: Value): boolean {
  if (separator === '>')
    return before.endsWith('<') && (value.after.startsWith('</') || value.text.length > 40)
  if (separator === '(') return /(?:^|\.)(?:set|with)|^PASSWORD$|\.password$/.test(name)
  if (/["']>$/.test(separator)) return /\b(?:name|key)=\\*["']$/.test(before) && value.after.startsWith('</')
  if (/ (?:\|\||\?\?|or) $/.test(separator)) return /env/i.test(before + name)
  if (separator.endsWith('- '))
    return (
      isFlag(name) &&
      /- ["']?$/.test(before) &&
      /^["']?(?:[\r\n]|$)/.test(value.after) &&
      !value.text.startsWith('-')
    )
  if (separator.includes('|') && !separator.includes(':'))
    return /\| +$/.test(before) && /^ +\|/.test(value.after) && looksChosen(value.text)
  if (/^\\*["'],\s*$/.test(separator)) {
    if (isFlag(name)) return !value.text.startsWith('-')
    if (
      /(?:set|put|define|env|environ\.get|ENV\.fetch|header)\w*\( ?\\*["']$|["']set\\*["'], ?\\*["']$/i.test(
        before,
      )
    )
      return true
    // A list of pairs often holds no secrets, so the value must look chosen.
    return (
      /[([]\\*["']$/.test(before) &&
      /^\\*["'][)\]]/.test(value.after) &&
      !/^[a-z]+-[a-z]+\d*$/.test(value.text) &&
      looksChosen(value.text) &&
      value.text.length >= 8
    )
  }
  if (!/^(?: is)?\s+$/.test(separator)) return true
  if (value.text.startsWith('-')) return false
  if (isFlag(name) || /^(?:requirepass|masterauth|rootpw)$/.test(name)) return true
  if (
    /\b(?:config(?:ure)?(?: set)?|config:set)(?: --?[a-z]+)? (?:\/\/\S+:)?$/.test(before) &&
    /[._]|[a-z][A-Z]/.test(name)
  )
    return true
  // `.netrc` puts only a space between a name and its value.
  if (name === 'password' && /\bmachine \S+\s+login \S+\s+$|\n\s*login \S+\r?\n\s*$/.test(before)) return true
  if (/(?:\bENV|\bset|\bsetx|\blogin \S+) $/.test(before) && name.includes('_')) return true
  if (value.quoted && (name === 'PASSWORD' || /\b(?:with|encrypted|login) password$/i.test(before + name)))
    return true
  // A sentence can give a password away, as in "the password is hunter2".
  const isMention = /password$/i.test(name) || value.text.length >= 20
  return isMention && looksChosen(value.text) && !name.includes('.')
}

/** In a connection string, a value runs to the next semicolon, spaces included. */
const spacedValue = /[^;="'\r\n]{1,64}(?=;)/y

export function assignmentRule(): Rule {
  function judge(match: RegExpExecArray): Finding | undefined {
    const { input, index, 1: ending = '', 2: separator = '' } = match
    const lead = textBefore(input, index)
    let nameStart = lead.length
    while (nameStart > 0 && /[\w.-]/.test(lead.charAt(nameStart - 1))) nameStart--
    const before = lead.slice(0, nameStart)
    const spelled = lead.slice(nameStart) + ending
    const name = secretName(/\b(?:api|secret|access) $/i.test(lead) ? `api ${ending}` : spelled)
    if (!name || /(?:unexpected|illegal|unrecognized) $/i.test(before)) return undefined
    // The name is only the end of a path or of an ARN: `/etc/passwd: Permission denied`, `…:secret:name`.
    if (separator.startsWith(':') && /^(?:passwd|secret)$/.test(spelled) && /[/:]$/.test(before))
      return undefined
    // The name is the user of a URL, whose password has its own rule: `https://x-access-token:…@host`.
    if (separator === ':' && before.endsWith('://')) return undefined

    // `${PASSWORD:?must be set}` and `${TOKEN:+yes}` only test a variable.
    if (before.endsWith('${') && /^:?[?+]/.test(input.slice(index + ending.length, endOf(match) + 1)))
      return undefined

    const value = readValue(input, endOf(match))
    if (namesStoredSecret(match, spelled, value.text)) return undefined
    if (!assigns(spelled, before, separator, value)) return undefined
    const isChinese = /[是为為成]/.test(separator)
    if (isChinese && describes(value)) return undefined
    if (!holdsSecret(name, isChinese ? '=' : separator, value)) return undefined
    const isConnectionString = separator === '=' && !value.quoted && /=[^;=\n]+;$/.test(before)
    const spaced = isConnectionString ? readAt(spacedValue, input, value.start) : ''
    return {
      kind: name.kind,
      start: value.start,
      end: value.start + Math.max(spaced.length, value.readToEnd().length),
    }
  }

  return { pattern: new RegExp(`(${nameEnding}(?:_[a-z\\d]{2,16})??)(${separators.join('|')})`, 'gi'), judge }
}
