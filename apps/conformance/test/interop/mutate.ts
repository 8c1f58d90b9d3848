import { isObject, type Json, type JsonObject, Verbatim } from '../../src/json/value.ts'
import type { Messages } from './messages.ts'
import type { Random } from './random.ts'
import { KEYS, ODD_TEXTS } from './values.ts'

/** Members that change a message's kind, its ref, or the steps that apply to it. */
const TELLING = [
  ...['id', 'packet_ref', 'proposal_id', 'status', 'constraints', 'shareable_types', 'absorption'],
  ...[
    'offered_packet',
    'negotiation_id',
    'target_constraint',
    'effect_summary',
    'version',
    'nonce',
    'signature',
  ],
]

const nest = (depth: number): Json => (depth === 0 ? 0 : [nest(depth - 1)])

/** On both sides of STRICT-JSON-1 to 3. */
const EXTREMES: Json[] = [
  ...[61, 62, 63, 64].map(nest),
  ...['1'.repeat(4300), `-${'1'.repeat(4300)}`, '1'.repeat(4301)].map((digits) => BigInt(digits)),
  new Verbatim(`0.${'0'.repeat(4400)}1`),
  '\ud83e',
]

function objectsIn(value: Json | undefined): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap(objectsIn)
  return isObject(value) ? [value, ...Object.values(value).flatMap(objectsIn)] : []
}

/** Removes, replaces or adds one member, anywhere in the message. */
export function mutateStructure(message: JsonObject, random: Random, messages: Messages): void {
  const object = random.percent(40) ? message : random.pick(objectsIn(message))
  const present = random.pick(Object.keys(object)) ?? 'tip'
  const value = () => (random.percent(40) ? random.pick(ODD_TEXTS) : messages.value())
  // Plain assignment would take `__proto__` for the prototype.
  const set = (target: JsonObject, key: string, value: Json) =>
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true })
  random.pick([
    () => delete object[present],
    () => set(object, present, value()),
    () => set(object, present, value()),
    () => set(object, random.pick(KEYS), value()),
    () => set(object, present, random.pick(EXTREMES)),
    () => set(message, random.pick(TELLING), value()),
    () => set(message, 'content', messages.content(70)),
  ])()
}

const SPLICES = [
  ...['"', '\\', ',', ':', '{', '}', '[', ']', '-', '+', '.', 'e', '0', '7', ' ', '\n', '\f', '\0', '\x7f']
    .concat('\ufeff', '\u00a0', '\\u0000', '\\ud800', '\\udc00', '\\u00e9', '\\x41', 'NaN', 'null', '//')
    .map((text) => Buffer.from(text)),
  ...['ff', 'c080', 'eda080', 'f4908080', 'e282'].map((hex) => Buffer.from(hex, 'hex')),
]

/** Put first, each is replaced by a later member of its name, if there is one (JSON-3). */
const SHADOWED = ['"id":"first"', '"version":"9"', '"content":"\\udc00"', '"type":1e5', '"status":null']

export function mutateBytes(body: Buffer, random: Random): Buffer {
  const at = random.below(body.length)
  const splice = (start: number, end: number, inserted: Buffer | string = '') =>
    Buffer.concat([body.subarray(0, start), Buffer.from(inserted), body.subarray(end)])
  return random.pick([
    () => body.subarray(0, at),
    () => splice(at, at + 1),
    () => splice(at, at, random.pick(SPLICES)),
    () => splice(at, at + 1, random.pick(SPLICES)),
    () => splice(at, at + 1, Buffer.of(body.readUInt8(at) ^ (1 << random.below(8)))),
    () => splice(0, 0, random.pick(SPLICES)),
    () => Buffer.concat([body, random.pick(SPLICES)]),
    () => splice(1, 1, `${random.pick(SHADOWED)},`),
    () => Buffer.from(random.pick(['', 'null', '"id"', '7', `[${body}]`])),
  ])()
}
