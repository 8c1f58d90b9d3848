import type { Json } from '../json.ts'
import { plain } from '../schema-input.ts'
import { withoutByteOrderMark } from '../text.ts'
import { fail } from './fault.ts'
import { readCanonical } from './read-canonical.ts'

const MAX_LINE_BYTES = 16_384
/** A byte order mark and a carriage return do not count towards the limit. */
const MAX_RAW_LINE_BYTES = MAX_LINE_BYTES + 4
const [LINE_FEED, CARRIAGE_RETURN] = [0x0a, 0x0d]

export type RecordLine = { line: number; record: string } & (
  | { proof: string[]; size: number }
  | { proof?: never }
)
export type CheckpointLine = { line: number; checkpoint: string; seal?: string }
export type Line = { line: number; header: string } | RecordLine | CheckpointLine

const FORMS = [
  'header line',
  'line record',
  'line proof record size',
  'checkpoint line',
  'checkpoint line seal',
]

/** A file's lines (AUDIT-EXPORT-5). One that is too long comes last and unfinished, as it may have no end. */
export async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let isFirst = true
  const trimmed = (raw: Buffer): Buffer => {
    const line = isFirst ? withoutByteOrderMark(raw) : raw
    isFirst = false
    return line.at(-1) === CARRIAGE_RETURN ? line.subarray(0, -1) : line
  }

  let rest = Buffer.alloc(0)
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk])
    for (let end = rest.indexOf(LINE_FEED); end !== -1; end = rest.indexOf(LINE_FEED)) {
      yield trimmed(rest.subarray(0, end))
      rest = rest.subarray(end + 1)
    }
    if (rest.length > MAX_RAW_LINE_BYTES) break
  }
  if (rest.length > 0) yield trimmed(rest)
}

/** Steps 2 to 4 for every line. The schema's `line` is stricter than step 3, and would give other codes. */
export function readLine(bytes: Buffer, place: number): Line {
  if (bytes.length > MAX_LINE_BYTES) fail('line_too_long', `the line has more than ${MAX_LINE_BYTES} bytes`)
  const members = readCanonical(bytes, 'the line')
  if (!FORMS.includes([...members.keys()].join(' ')) || ![...members].every(hasItsType)) {
    fail('malformed', 'the line is not a header, a record or a checkpoint')
  }
  const line = plain(members) as Line
  if (line.line !== place) fail('line_number', `the line says that it is line ${line.line}`)
  return line
}

function hasItsType([name, value]: [string, Json]): boolean {
  if (name === 'line' || name === 'size') return typeof value === 'bigint'
  if (name === 'proof') return Array.isArray(value) && value.every((item) => typeof item === 'string')
  return ['header', 'record', 'checkpoint', 'seal'].includes(name) && typeof value === 'string'
}
