export type Span = { start: number; end: number }

/** A text made from another, with the way back to it. */
export type View = { text: string; sourceOf: (span: Span) => Span }

const maxLayers = 3
const maxUnreadableShare = 0.2

const namedEntities = new Map(
  Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", colon: ':', lowbar: '_', vert: '|' }),
)

const character = (codePoint: number): string =>
  codePoint > 0 && codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : ' '

function decodeEntity(entity: string): string {
  const name = entity.slice(1).replace(';', '')
  if (name.startsWith('#')) return character(Number(name.replace('#', '0')))
  // Of the rest, those that matter are blanks, which the reader looks across, and letters with a mark.
  return namedEntities.get(name) ?? /^(.)(?:acute|grave|circ|uml|tilde|opf|scr|fr)$/.exec(name)?.[1] ?? ' '
}

/** The text that a run of base64 or hexadecimal spells, unless it is binary data or an ordinary long word. */
function decodeBytes(run: string): string {
  const isHex = !/[^\da-f]/i.test(run)
  if (!isHex && !/.[A-Z]/.test(run)) return run
  const text = Buffer.from(run, isHex ? 'hex' : 'base64').toString()
  const readable = text.replace(/[^ -~\t\n\r\xa0-\ufffc]+/g, '')
  return text.length - readable.length > text.length * maxUnreadableShare ? run : ` ${readable} `
}

const escapes: [pattern: RegExp, decode: (run: string) => string][] = [
  [/%[0-7][\dA-Fa-f]/, (run) => character(Number.parseInt(run.slice(1), 16))],
  [/(?:%[\dA-Fa-f]{2}){2,4096}/, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString()],
  [/&#\d{1,8};?|&#[Xx][\dA-Fa-f]{1,8};?|&[A-Za-z]{2,16};/, decodeEntity],
  [/\\u[\dA-Fa-f]{4}|\\x[\dA-Fa-f]{2}/, (run) => character(Number.parseInt(run.slice(2), 16))],
  [/\\[nrt]|<\/?(?:[biu]|br|em|strong|span|code)\/?>/, () => ' '],
  // Tag characters, U+E0020 to U+E007E: an invisible copy of ASCII.
  [/\udb40[\udc20-\udc7e]/, (tag) => character(tag.charCodeAt(1) - 0xdc00)],
  // A right-to-left override shows its text backwards.
  [/\u202e[^\u202c\n\0]+/, (run) => Array.from(run).reverse().join('')],
]

type Encoding = { pattern: RegExp; decode: (match: RegExpExecArray) => string }

const encodings: Encoding[] = [
  {
    pattern: new RegExp(escapes.map(([pattern]) => `(${pattern.source})`).join('|'), 'g'),
    decode: (match) => escapes[match.indexOf(match[0], 1) - 1]?.[1](match[0]) ?? match[0],
  },
  {
    // Spelled out in place of {15}, which lets V8 skip ahead and makes the search four times as fast.
    pattern: new RegExp(
      String.raw`\w${'[\\w+/-]'.repeat(15)}[\w+/-]*(?:(?<=[\w+/-]{60})\r?\n[\w+/-]+){0,64}={0,2}`,
      'g',
    ),
    decode: (match) => decodeBytes(match[0]),
  },
]

/** Where a decoded run lies in the view, and where its source lay. */
type Edit = Span & { sourceStart: number; sourceEnd: number }

function lastEditFrom(edits: Edit[], position: number): Edit | undefined {
  let low = 0
  for (let high = edits.length; low < high; ) {
    const middle = (low + high) >> 1
    if ((edits[middle] as Edit).start <= position) low = middle + 1
    else high = middle
  }
  return edits[low - 1]
}

function sourceOfUnit(edits: Edit[], position: number): Span {
  const edit = lastEditFrom(edits, position)
  if (edit && position < edit.end) return { start: edit.sourceStart, end: edit.sourceEnd }
  const start = edit ? position - edit.end + edit.sourceEnd : position
  return { start, end: start + 1 }
}

function decodeAll(view: View, { pattern, decode }: Encoding): View {
  const edits: Edit[] = []
  let text = ''
  let copied = 0
  pattern.lastIndex = 0
  for (let match = pattern.exec(view.text); match; match = pattern.exec(view.text)) {
    const run = match[0]
    const decoded = decode(match)
    if (decoded === run) continue
    text += view.text.slice(copied, match.index)
    copied = match.index + run.length
    edits.push({
      start: text.length,
      end: text.length + decoded.length,
      sourceStart: match.index,
      sourceEnd: copied,
    })
    // NUL parts one string from the next, so no encoding may spell it.
    text += decoded.replaceAll('\0', ' ')
  }
  if (edits.length === 0) return view
  return {
    text: text + view.text.slice(copied),
    sourceOf: ({ start, end }) =>
      view.sourceOf({ start: sourceOfUnit(edits, start).start, end: sourceOfUnit(edits, end - 1).end }),
  }
}

/** The text as it stands and, if any of it is encoded, with that decoded in place. */
export function viewsOf(text: string): View[] {
  const literal: View = { text, sourceOf: (span) => span }
  let decoded = literal
  for (let layer = 0; layer < maxLayers; layer++) {
    const next = encodings.reduce(decodeAll, decoded)
    if (next === decoded) break
    decoded = next
  }
  return decoded === literal ? [literal] : [literal, decoded]
}
