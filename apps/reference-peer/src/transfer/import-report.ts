import type { Redaction } from '@a2a/core'
import type { ImportedPacket } from '@a2a/peer'
import { describeRedactions } from '../describe.ts'
import { displayPath } from '../files.ts'
import type { LinePosition, ReadFailure, ReadWarning } from './entry.ts'
import { Progress } from './progress.ts'

type Located<T> = { path: string } & T

/** Each list of the summary stops here, so that memory does not grow with the input. Stderr has them all. */
const maxListed = 10_000

/** Counts what becomes of each lesson, and tells the person as it goes. */
export class ImportReport {
  readonly summary = {
    /** This counts every lesson that was newly stored. */
    imported: 0,
    duplicates: 0,
    /** This counts the imported lessons that wait for review. */
    isolated: 0,
    /** This counts the files in a folder that are neither packets nor Markdown. */
    skipped: 0,
    failed: [] as Located<ReadFailure>[],
    warnings: [] as Located<ReadWarning>[],
    redacted: [] as Located<LinePosition & { id: string; removed: Redaction[] }>[],
    /** This counts the entries that did not fit in the lists. */
    unlisted: 0,
  }
  readonly #progress = new Progress()
  #failures = 0

  stored(path: string, { line }: LinePosition, { outcome, lesson, redacted: removed }: ImportedPacket): void {
    if (outcome === 'duplicate') {
      this.duplicate()
      return
    }
    this.summary.imported++
    if (outcome === 'isolated') this.summary.isolated++
    if (lesson.status !== 'active') {
      this.warn(path, { line, warning: `${lesson.id} is stored but not in use: ${lesson.reason}` })
    }
    for (const text of describeRedactions(removed)) {
      this.#list(this.summary.redacted, { path, line, id: lesson.id, removed }, text)
    }
    this.#advance()
  }

  duplicate(): void {
    this.summary.duplicates++
    this.#advance()
  }

  fail(path: string, { line, error }: ReadFailure): void {
    this.#failures++
    this.#list(this.summary.failed, { path, line, error }, error)
  }

  warn(path: string, { line, warning }: ReadWarning): void {
    this.#list(this.summary.warnings, { path, line, warning }, `warning: ${warning}`)
  }

  end(): void {
    this.#progress.clear()
  }

  describe(): string[] {
    const { isolated, skipped } = this.summary
    return [
      this.#counts() + (skipped > 0 ? `, other files skipped ${skipped}` : ''),
      ...(isolated > 0 ? [`Waiting for review: ${isolated}. See "a2a list --status isolated".`] : []),
    ]
  }

  #counts(): string {
    return `Imported ${this.summary.imported}, duplicates ${this.summary.duplicates}, failed ${this.#failures}`
  }

  #advance(): void {
    this.#progress.update(() => `${this.#counts()} so far`)
  }

  #list<Item extends Located<LinePosition>>(list: Item[], item: Item, text: string): void {
    if (list.length < maxListed) list.push(item)
    else this.summary.unlisted++
    this.#progress.print(`${displayPath(item.path)}${item.line === null ? '' : `:${item.line}`}: ${text}`)
  }
}
