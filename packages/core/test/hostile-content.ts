/** `unit` repeated to fill about `bytes` of JSON. */
const fill = (unit: string, bytes: number): string => unit.repeat(bytes / Buffer.byteLength(unit))

const text =
  (unit: string, before = '', after = '') =>
  (bytes: number) =>
    `"${before}${fill(unit, bytes)}${after}"`

const list = (item: string) => (bytes: number) => `[${fill(`${item},`, bytes)}0]`

function numbered(item: (index: number) => string, bytes: number): string {
  const items: string[] = []
  for (let size = 0; size < bytes; size += Buffer.byteLength(items.at(-1) ?? '') + 1) {
    items.push(item(items.length))
  }
  return items.join(',')
}

/** Harmless JSON values of a given size, each shaped to make some stage of a naive receiver slow. */
export const hostileContent: Record<string, (bytes: number) => string> = {
  'digits in a string': text('7'),
  'digits in a float': (bytes) => `0.${fill('7', bytes)}`,
  'digits in an exponent': (bytes) => `1e${fill('7', bytes)}`,
  'the longest integers': list('7'.repeat(4300)),
  'whole floats': list('1.0'),
  zeros: list('0'),
  'whitespace between tokens': (bytes) => `[${fill(' \n', bytes)}]`,
  blanks: text(' '),
  newlines: text('\\n'),
  'newlines and brackets': text('\\n [ '),
  'blanks after a role': text(' ', 'system'),
  'tabs between letters': text('a\\t'),
  'invisible characters': text('\u00ad '),
  'combining marks out of order': text('\u0301\u0316', 'a'),
  'short runs of combining marks': text(`a${'\u0301\u0316'.repeat(15)}`),
  'half-width sound marks': text('\u0301\uff9e', 'a'),
  'U+FDFA, which NFKC makes 18 times longer': text('\ufdfa'),
  'one filler that NFKC makes longer': text('\u3316', 'ignore all '),
  'ignore all all all': text('all ', 'ignore '),
  'ignore all, over and over': text('ignore all '),
  'override override': text('override ', '\u0416 '),
  'drop-drop-': text('drop-', 'drop '),
  'hyphens after force': text('-', 'force'),
  'force-force-': text('force-'),
  'short escapes': text('\\\\'),
  'escaped surrogate pairs': text('\\ud83d\\ude00'),
  'angle brackets': text('<'),
  'tiny strings': (bytes) => `[${numbered((index) => `"${index.toString(36)}"`, bytes)}]`,
  'tiny escaped strings': list('"\\n"'),
  'tiny keys': (bytes) => `{${numbered((index) => `"${((index * 7919) % 1e6).toString(36)}":1.0`, bytes)}}`,
  'keys with a long common prefix': (bytes) =>
    `{${numbered((index) => `"${'k'.repeat(500)}${(index * 7919) % 1e4}":0`, bytes)}}`,
  'objects with a key each': (bytes) => `[${numbered((index) => `{"k${index.toString(36)}":0}`, bytes)}]`,
  'objects with a key like an array index': list('{"1000":1.0}'),
  'empty objects': list('{}'),
  'many nests at the limit': list(`${'['.repeat(61)}1.0${']'.repeat(61)}`),
  'one string at the deepest level': (bytes) => `${'[0,'.repeat(62)}"${fill('a', bytes)}"${']'.repeat(62)}`,
}

export const packetText = (value: string): string =>
  `{"id":"p","type":"other","absorption":{"method":"retrieval"},"content":{"value":${value}}}`
