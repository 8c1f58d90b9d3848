import type { FileHandle } from 'node:fs/promises'
import { A2AError } from '@a2a/core'
import { encodeSegment } from '@a2a/crypto/jws'
import { splitLines } from '../lines.ts'
import { readRecord } from '../record/read.ts'
import { headAfter } from '../record/seal.ts'
import type { AuditRecord, Head } from '../record/types.ts'
import { maxJwsLength } from '../signed-claims.ts'
import { follows, maxBatchRecords } from './append.ts'
import { type EpochSize, pageSize } from './log-storage.ts'

/** The file has one JWS a line. To stay small, the index keeps one offset for every 256 records. */
export class FileIndex {
  head?: Head
  /** The last record's line ends at this offset. */
  byteLength = 0
  readonly #epochs = new Map<string, { size: number; pageStarts: number[]; end: number }>()

  add(record: AuditRecord): void {
    const { epoch, seq } = record.claims
    const entry = this.#epochs.get(epoch) ?? { size: 0, pageStarts: [], end: 0 }
    if (seq % pageSize === 0) entry.pageStarts.push(this.byteLength)
    this.byteLength += record.jws.length + 1
    entry.size++
    entry.end = this.byteLength
    this.#epochs.set(epoch, entry)
    this.head = headAfter(record)
  }

  accepts(record: AuditRecord): boolean {
    return follows(record, this.head) && !(record.claims.seq === 0 && this.#epochs.has(record.claims.epoch))
  }

  epochs(): EpochSize[] {
    return [...this.#epochs].map(([epoch, { size }]) => ({ epoch, size }))
  }

  /** Returns the byte range of the whole pages that hold a range of records. */
  bytesOf(epoch: string, from: number, to: number): { start: number; end: number } {
    const { pageStarts = [], end = 0 } = this.#epochs.get(epoch) ?? {}
    return {
      start: pageStarts[Math.floor(from / pageSize)] ?? end,
      end: pageStarts[Math.ceil(to / pageSize)] ?? end,
    }
  }
}

/**
 * Reads the whole file and checks its chain, though not its signatures. It then drops a line that a crash left
 * unfinished, whose writer was never told that it was stored.
 *
 * @throws A2AError `corrupt_log` for any other damage, and leaves the file as it is.
 */
export async function recoverIndex(file: FileHandle, path: string): Promise<FileIndex> {
  const index = new FileIndex()
  let line = 0
  const lines = splitLines(file.createReadStream({ start: 0, autoClose: false }), maxTornBytes)
  for await (const { bytes, isEnded } of lines) {
    line++
    const text = bytes.toString('latin1')
    const record = readRecord(text)
    if (record && index.accepts(record)) {
      index.add(record)
      if (!isEnded) await file.write('\n', index.byteLength - 1)
    } else if (!record && !isEnded && isTorn(text)) {
      await file.truncate(index.byteLength)
    } else {
      const problem = record ? 'does not follow the record before it' : 'is not a record'
      throw new A2AError(
        'corrupt_log',
        `line ${line} of ${path} ${problem}; move the file away to start a new epoch`,
      )
    }
  }
  // What the last writer left may be in the page cache alone, and is about to be shown to others.
  await file.sync()
  return index
}

/** A crash can leave a whole batch as zeros. */
const maxTornBytes = maxBatchRecords * (maxJwsLength + 1)
const recordStart = encodeSegment('{"alg":"E')

/** A torn write is the start of a record, then zeros where the file grew but its data never came. Other text is not ours to cut. */
function isTorn(text: string): boolean {
  const start = /^([\w.-]*)\0*$/.exec(text)?.[1]
  return (
    start !== undefined &&
    text.length <= maxTornBytes &&
    recordStart.startsWith(start.slice(0, recordStart.length))
  )
}
