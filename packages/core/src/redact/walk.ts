import { isJsonNumber, isJsonObject, type JsonObject, type JsonValue, setMember } from '../json/value.ts'
import { isFlag } from './assignments.ts'
import { withoutColours } from './colours.ts'
import { findInArguments } from './commands.ts'
import { isNameKey, isValueKey } from './entries.ts'
import { FoundSecrets } from './found-secrets.ts'
import { isPublicMember } from './kubernetes-secrets.ts'
import { type Redaction, Report } from './report.ts'
import { applyRules, type Finder, finderOf, marker, type OnRemoval } from './rule.ts'
import { isSecretValue, secretName } from './secret-names.ts'

export type Redacted<T> = { value: T; removed: Redaction[] }

/** Describes where an object stands in a message. Inside a lesson's content, an `id` is text like any other. */
type Place = 'message' | 'content' | 'other'

const protocolFields = [
  'id',
  'packet_ref',
  'proposal_id',
  'negotiation_id',
  'nonce',
  'signature',
  'version',
  'timestamp',
]

const isProtected = (place: Place, key: string): boolean =>
  place === 'message' ? protocolFields.includes(key) : place === 'content' && key === 'supersedes'

function placeOf(parent: Place, key: string): Place {
  if (parent !== 'message') return 'other'
  if (key === 'offered_packet' || key === 'conditional_packet') return 'message'
  return key === 'content' ? 'content' : 'other'
}

/** The rules know these headers by their names. */
const header = /^(?:(?:proxy-)?authorization|(?:set-)?cookie)$/i

const secretData = 'Secret.data.*'

/** Returns the name that a member goes by. In `{name: 'DB_PASSWORD', value: …}` its surroundings give it. */
function labelOf(object: JsonObject, key: string, { outerLabel, entryName }: Surroundings): string {
  if (object.kind === 'Secret' && (key === 'data' || key === 'stringData')) return secretData
  if (outerLabel === secretData && !isPublicMember(key)) return 'shared_secret'
  if (isValueKey(key)) return entryName ?? outerLabel
  if (typeof object.kty === 'string' && /^(?:d|p|q|dp|dq|qi|k)$/.test(key)) return 'private_key'
  return key
}

type Surroundings = { outerLabel: string; entryName: string | undefined }

/** Returns the words before the list `key`, in `{command: 'mysql', args: […]}`. */
function commandBefore(object: JsonObject, key: string): JsonValue[] {
  return /^(?:spawnargs|[aA]rgs)$/.test(key)
    ? [object.command ?? object.cmd ?? object.path ?? object.Path ?? []].flat()
    : []
}

/** A removal can uncover another match in a neighbouring member, but such chains are short. */
const maxWalks = 6

/**
 * Replaces the secrets in `root`, and each of them wherever else it stands. A password can look like an address,
 * so `findPrivateDetails` sees only what is left after that.
 */
export function redactWith<T extends JsonValue>(
  root: T,
  rules: readonly Finder[],
  findPrivateDetails?: Finder,
): Redacted<T> {
  const report = new Report()
  const secrets = new FoundSecrets()

  function walkUntilStable(start: T, finders: readonly Finder[]): T {
    let value = start
    for (let walks = 0; walks < maxWalks; walks++) {
      const repeats = secrets.rule()
      const next = walk(value, repeats ? [...finders, finderOf(repeats)] : finders, report, secrets)
      if (next === value) break
      value = next
    }
    return value
  }

  let value = walkUntilStable(root, rules)
  if (findPrivateDetails) {
    const shared = walk(value, [findPrivateDetails], report, secrets)
    if (shared !== value) value = walkUntilStable(shared, [...rules, findPrivateDetails])
  }
  return { value, removed: report.list() }
}

function walk<T extends JsonValue>(
  root: T,
  rules: readonly Finder[],
  report: Report,
  secrets: FoundSecrets,
): T {
  const path: string[] = []
  const note: OnRemoval = (kind, secret) => {
    report.add(kind, path)
    secrets.add(kind, secret)
  }

  function redactString(text: string, label: string): string {
    const prefix = header.exec(label)?.[0].concat(': ') ?? ''
    const result = applyRules(prefix + text, rules, path, note)
    const redacted = result.startsWith(prefix) ? result.slice(prefix.length) : result
    const name = label !== '' && secretName(withoutColours(label))
    const plain = withoutColours(redacted)
    if (!name || !isSecretValue(name, plain)) return redacted
    note(name.kind, plain)
    return marker(name.kind)
  }

  /** Reads the list as the arguments of a command: `['mysql', '-uroot', '-p…']`. */
  function redactArguments(items: JsonValue[], command: JsonValue[]): JsonValue[] {
    const words = [...command, ...items].map((item) =>
      typeof item === 'string' ? withoutColours(item) : '0',
    )
    const redacted = [...items]
    for (const { kind, index, start, end } of findInArguments(words).reverse()) {
      const word = words[index] as string
      const position = index - command.length
      if (typeof items[position] !== 'string') continue
      words[index] = redacted[position] = word.slice(0, start) + marker(kind) + word.slice(end)
      path.push(String(position))
      note(kind, word.slice(start, end))
      path.pop()
    }
    return redacted
  }

  function redactItems(items: JsonValue[], label: string, command: JsonValue[]): JsonValue[] {
    const isLogin = items.length === 2 && /(?:^|_|basic|http)auth$/i.test(label.slice(-9))
    let naming: string | undefined
    const redacted = redactArguments(items, command).map((item, index) => {
      path.push(String(index))
      const isOption = typeof item === 'string' && item.startsWith('--')
      const result = redactValue(item, 'other', isOption ? label : (naming ?? label))
      path.pop()
      // An item can name the next: ['--token', '…'], ['Authorization', '…'], and a user under `auth`.
      const isName = typeof result === 'string' && (isFlag(result) || header.test(result))
      naming = isName ? result : isLogin ? 'password' : undefined
      return result
    })
    return redacted.every((item, index) => Object.is(item, items[index])) ? items : redacted
  }

  function redactMembers(object: JsonObject, place: Place, label: string): JsonObject {
    const copy: JsonObject = {}
    let changed = false
    let clashes = 1
    const names = Object.entries(object).flatMap(([key, member]) =>
      isNameKey(key) && typeof member === 'string' ? applyRules(member, rules, [], () => {}) : [],
    )
    const entryName = names.find((name) => secretName(name) || header.test(name)) ?? names[0]
    for (const [key, member] of Object.entries(object)) {
      if (isProtected(place, key)) {
        setMember(copy, key, member)
        continue
      }
      const kinds: string[] = []
      const stem = applyRules(key, rules, [], (kind) => kinds.push(kind))
      let name = stem
      // Two keys can redact to the same text, and neither member may be lost.
      while (name !== key && (Object.hasOwn(copy, name) || Object.hasOwn(object, name))) {
        name = `${stem} (${++clashes})`
      }
      path.push(name)
      for (const kind of kinds) note(kind)
      const memberLabel = labelOf(object, name, { outerLabel: label, entryName })
      const redacted = redactValue(member, placeOf(place, key), memberLabel, commandBefore(object, key))
      path.pop()
      changed ||= name !== key || !Object.is(redacted, member)
      setMember(copy, name, redacted)
    }
    return changed ? copy : object
  }

  function redactValue(value: JsonValue, place: Place, label: string, command: JsonValue[] = []): JsonValue {
    if (typeof value === 'string') return redactString(value, label)
    if (Array.isArray(value)) return redactItems(value, label, command)
    if (isJsonObject(value)) return redactMembers(value, place, label)
    // A number is a count, unless it is a password as YAML reads one.
    if (!isJsonNumber(value) || !/pass(?:word|wd|code)$/i.test(label.slice(-8)) || Number(value) < 1000)
      return value
    note('password')
    return marker('password')
  }

  return redactValue(root, 'message', '') as T
}
