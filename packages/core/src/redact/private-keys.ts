import { endOf, type Finding, type Rule, readAt, tail } from './rule.ts'

const kind = 'private_key'
const armour = (edge: string): string =>
  `-{4,5} ?${edge} [A-Z0-9 ]{0,40}(?:PRIVATE|SECRET) KEY(?: BLOCK)? ?-{4,5}`

// Between the lines of a key stand line breaks, real or escaped, and the quoting of source code or mail.
const gap = String.raw`(?:\\{1,4}[nr]|[\s"',>#]|(?<=["'] ?)\+){0,80}`
const lineBreak = String.raw`(?:\\{1,4}[nr]|[\r\n]){1,2}[ \t]{0,40}`
const header = String.raw`(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,100}`
const base64 = '[A-Za-z0-9+/=]'
const cutOffLine = String.raw`${lineBreak}${base64}{1,15}(?=$|[\r\n"'…]|\\[nr]|\.\.\.)`

const maxJwkLength = 4096

export function privateKeyRules(): Rule[] {
  const end = new RegExp(armour('END'), 'y')
  const lines = new RegExp(`(?:${gap}${header}){0,4}(?:${gap}${base64}{16,})*(?:${cutOffLine})?`, 'y')
  const keyMaterial = /[A-Za-z0-9+/]{16}/

  function fromBeginning(match: RegExpExecArray): Finding | undefined {
    const text = match.input
    const bodyStart = endOf(match)
    const dashes = text.indexOf('----', bodyStart)
    const closing = dashes < 0 ? '' : readAt(end, text, dashes)
    const body = closing ? text.slice(bodyStart, dashes) : readAt(lines, text, bodyStart)
    // Prose names these lines too: "the file must start with …".
    if (!keyMaterial.test(body) && !/^(?:\s|\\[nr])*MI[A-Za-z0-9+/]/.test(body)) return undefined
    return { kind, start: match.index, end: bodyStart + body.length + closing.length }
  }

  /** The tail of a log can hold the end of a key without its beginning. */
  function fromEnd({ input, index, 0: closing }: RegExpExecArray): Finding | undefined {
    let start = index
    while (start > 0 && /[A-Za-z0-9+/=\s\\]/.test(input.charAt(start - 1))) start--
    const offset = input.slice(start, index).search(keyMaterial)
    return offset < 0 ? undefined : { kind, start: start + offset, end: index + closing.length }
  }

  function puttyKey(match: RegExpExecArray): Finding | undefined {
    const body = readAt(lines, match.input, endOf(match))
    return body ? { kind, start: match.index, end: endOf(match) + body.length } : undefined
  }

  function jwkMember(match: RegExpExecArray): Finding | undefined {
    const around = match.input.slice(Math.max(0, match.index - maxJwkLength), endOf(match) + maxJwkLength)
    return around.includes('kty') ? tail(match, kind, match[1]) : undefined
  }

  return [
    { pattern: new RegExp(armour('BEGIN'), 'g'), judge: fromBeginning },
    { pattern: new RegExp(armour('END'), 'g'), judge: fromEnd },
    { pattern: /["'](?:d|p|q|dp|dq|qi|k)\\{0,3}["']: ?\\{0,3}["']([\w-]{22,})/g, judge: jwkMember },
    { pattern: /Private-Lines: \d{1,3}/g, judge: puttyKey },
  ]
}
