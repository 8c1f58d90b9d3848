import { isObject, type Json, membersOf, Verbatim } from '../../src/json/value.ts'

export function copy<Value extends Json>(value: Value): Value {
  if (Array.isArray(value)) return value.map(copy) as Value
  if (!isObject(value)) return value
  return Object.fromEntries(membersOf(value).map(([key, item]) => [key, copy(item)])) as Value
}

/** Every string and every key, at any depth. */
export function stringsIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(stringsIn)
  if (isObject(value)) return membersOf(value).flatMap(([key, item]) => [key, ...stringsIn(item)])
  return typeof value === 'string' ? [value] : []
}

export const NUMBERS = [
  ...['0', '-0', '1', '-1', '9007199254740993', '9'.repeat(400), `-${'9'.repeat(400)}`],
  ...[
    '2.0',
    '-0.0',
    '1.50',
    '1E2',
    '0.00001',
    '5e-324',
    '1e16',
    '9007199254740993.0',
    '1.7976931348623157e308',
  ],
  ...['1e999', '-1e-999', 'NaN', 'Infinity', '-Infinity'],
].map((text) => new Verbatim(text))

export const KEYS = [
  'tip',
  'id',
  'status',
  '',
  '9',
  '10',
  '\u00e9',
  '\uff5e',
  '\u{1f98a}',
  '__proto__',
  'constructor',
]

export const TEXTS = [
  'Close the cursor before the pool',
  'Retry twice, with jitter',
  'caf\u00e9 \u65e5\u672c\u8a9e \u{1f98a}',
  'a "quoted" C:\\path\n\tnext line\u2028',
]

/** Python's whitespace and JavaScript's differ on U+001C, U+0085 and U+FEFF. */
export const ODD_TEXTS = [
  '',
  ' ',
  '\x1c\x85',
  '\u3000\n',
  '\ufeff',
  'unknown',
  ' unknown',
  'a\0b',
  'absorbed',
]
