import fc from 'fast-check'

const doubleFromBits = fc
  .tuple(fc.noBias(fc.integer()), fc.noBias(fc.integer()))
  .map((halves) => new Float64Array(Int32Array.from(halves).buffer)[0])
  .filter(Number.isFinite)

const digits = (maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength: 1, maxLength, size: 'max' })

const integer = fc.oneof(
  fc.integer(),
  fc.bigInt(-(10n ** 60n), 10n ** 60n),
  fc.bigInt(2n ** 53n - 3n, 2n ** 53n + 3n),
  fc.constant('-0'),
)

const number = fc.oneof(
  doubleFromBits.map((value) => value.toExponential()),
  doubleFromBits.map((value) => value.toExponential(25)),
  integer.map(String),
  integer.map((whole) => `${whole}.0`),
  // Bit patterns seldom land near the two sizes at which Python changes notation.
  fc
    .tuple(
      fc.integer({ min: -9, max: 9 }),
      digits(18),
      fc.constantFrom('e', 'E'),
      fc.integer({ min: -8, max: 23 }),
    )
    .map(([whole, fraction, e, exponent]) => `${whole}.${fraction}${e}${exponent}`),
)

const character = fc.oneof(
  fc.constantFrom(...'"\\/\b\f\n\r\t\0\x1f\x7f\u2028\ud7ff\ue000\ufeff\uffff\u{10000}\u{10ffff}aZ09'),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
)

const asEscapes = (text: string) =>
  text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`)

const string = fc
  .array(
    fc.oneof(
      character.map(asEscapes),
      character.map((one) => JSON.stringify(one).slice(1, -1)),
    ),
    { maxLength: 4 },
  )
  .map((parts) => `"${parts.join('')}"`)

const key = fc.oneof(
  string,
  fc.nat(1200).map((index) => `"${index}"`),
  fc.constantFrom(
    '"__proto__"',
    '"constructor"',
    '"toJSON"',
    '"4294967294"',
    '"4294967295"',
    '"-1"',
    '"\\/"',
  ),
)

const comma = fc.constantFrom(',', ', ', '\r\n\t,')

/** Valid JSON text with the spellings that `JSON.stringify` never writes. */
export const jsonText = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    number,
    number,
    string,
    fc.constantFrom('true', 'false', 'null'),
    tie('array'),
    tie('object'),
  ),
  array: fc
    .tuple(fc.array(tie('value'), { maxLength: 5 }), comma)
    .map(([items, gap]) => `[${items.join(gap)}]`),
  object: fc
    .tuple(fc.array(fc.tuple(key, tie('value')), { maxLength: 8 }), comma)
    .map(([members, gap]) => `{${members.map((member) => member.join(':')).join(gap)}}`),
})).object
