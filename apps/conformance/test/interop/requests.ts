import { signatureOf } from '../../src/json/signature.ts'
import { type Json, type JsonObject, Verbatim } from '../../src/json/value.ts'
import { canonicalJson, pythonJson } from '../../src/json/write.ts'
import type { Request } from './ask.ts'
import { Messages } from './messages.ts'
import { mutateBytes, mutateStructure } from './mutate.ts'
import type { Settings } from './peers.ts'
import { DIRECTIVES } from './phrases.ts'
import { Random } from './random.ts'
import { NUMBERS, stringsIn } from './values.ts'

export interface Generated extends Request {
  /** What the body held before any of its bytes were changed. */
  message: JsonObject
}

const GOOD_VERSIONS = ['0.3', '0.4', '0.4.12', '00.03', '0.4.007']
const BAD_VERSIONS = [
  '0.5',
  '0.30',
  '1.4',
  '0.4.',
  '0.4\n',
  '\u0660.4',
  '0.4.1.2',
  '',
  null,
  [],
  new Verbatim('0.4'),
]

const BAD_HEADS: Partial<Request>[] = [
  { headers: { Origin: 'null' } },
  { headers: { Origin: 'https://page.example' }, path: '/', method: 'PUT' },
  { path: '/a2a/message/' },
  { path: '/a2a/message?x', method: 'PUT' },
  { method: 'PUT' },
  { method: 'DELETE', headers: { 'Content-Length': '1048577' } },
  { headers: { 'Content-Length': '1048577' } },
  { headers: { 'Transfer-Encoding': 'chunked' } },
]

/** An endless run of requests. Apart from times, and the signatures over them, it follows from the seed. */
export function* requests(
  seed: string,
  { signKey: key, replayWindowSeconds: window = 900 }: Settings,
  now: number,
  spell: (directive: string) => string,
): Generator<Generated, never> {
  const random = new Random(seed)
  const directives = DIRECTIVES.map(spell)
  const messages = new Messages(random, spell)
  for (let serial = 0; ; serial++) {
    const message = messages.next()
    if (random.percent(30))
      message.version = random.pick<Json>(random.percent(15) ? BAD_VERSIONS : GOOD_VERSIONS)
    if (random.percent(97)) message.nonce = nonce(random, serial)
    if (random.percent(97)) message.timestamp = timestamp(random, now, window)
    while (random.percent(22)) mutateStructure(message, random, messages)
    if (key || random.percent(10)) sign(message, key ?? 'unused', random)

    let body: Buffer = Buffer.from(random.pick([canonicalJson, pythonJson])(message))
    // A changed byte would leave it unknown whether, and where, a message still holds its directive.
    const hasDirective = stringsIn(message).some((text) => directives.includes(text))
    if (random.percent(10) && !hasDirective) body = mutateBytes(body, new Random(`${seed} bytes ${serial}`))
    yield { message, body, ...(random.percent(6) && random.pick(BAD_HEADS)) }
  }
}

function nonce(random: Random, serial: number): Json {
  if (random.percent(92)) return `n${serial}`
  const earlier = `n${serial - 1 - random.below(5)}`
  return random.pick<Json>([
    earlier,
    earlier,
    earlier,
    earlier.toUpperCase(),
    `${earlier}\0`,
    ' ',
    '',
    null,
    serial,
  ])
}

/** Times keep well clear of the window's edges, where two clocks could honestly disagree. */
function timestamp(random: Random, now: number, window: number): Json {
  const shift = random.percent(3) ? random.pick([-2, 2]) : random.pick([-0.5, 0, 0.5])
  const seconds = now + Math.round(shift * window)
  const local = (offset = 0) => new Date((seconds + offset) * 1000).toISOString().slice(0, 19)
  if (random.percent(95)) {
    const floats = [new Verbatim(`${seconds}.0`), new Verbatim(`${seconds}250e-3`)]
    const strings = [`${local()}Z`, `${local(19_800)}.250+05:30`, `${local(-86_340)}.000001-23:59`]
    return random.pick<Json>([seconds, seconds, ...floats, ...strings])
  }
  return random.pick<Json>([
    ...[
      local(),
      `${local()}z`,
      `${local()}Z\n`,
      `${local()}.5Z`,
      `${local().replace('T', ' ')}Z`,
      String(seconds),
    ],
    ...['2027-02-29T00:00:00Z', '0000-01-01T00:00:00Z', seconds * 1000, true, null, random.pick(NUMBERS)],
  ])
}

function sign(message: JsonObject, key: string, random: Random): void {
  const { alg, value } = signatureOf(message, key)
  message.signature = { alg, value }
  if (random.percent(92)) return
  random.pick([
    () => delete message.signature,
    () => Object.assign(message, { nonce: 'changed after signing' }),
    ...[
      value,
      { alg, value: value.toUpperCase() },
      { alg, value: value.slice(1) },
      signatureOf(message, `${key}2`),
      { alg: 'HMAC-SHA256', value },
      { alg, value, kid: 'verifies, but fails the schema' },
    ].map((signature) => () => Object.assign(message, { signature })),
  ])()
}
