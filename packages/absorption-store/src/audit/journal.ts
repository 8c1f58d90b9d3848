import { type AuditRecord, type Decision, type Head, sealRecordsPipelined, toCode, toName } from '@a2a/audit'
import { formatJson } from '@a2a/core'

import type { Keyring } from '../keys/keyring.ts'
import { insertRows, type Sql } from '../sql/sql.ts'
import { findLogEnd, type LogEnd } from './epochs.ts'
import { type EventWriter, eventReader, type NewEvent, type RecordedEvent } from './events.ts'

type Entry = RecordedEvent & { event: NewEvent; decision: Decision }

/** Maps each actor that is this peer itself to its name in signed records. */
const ownActors = new Map([
  ['local', 'operator'],
  ['gate', 'gate'],
  ['policy', 'policy'],
])

const columns = 'seq, at, kind, actor, delta_id, detail, outcome, concerns, workflow, commitment, record'

/** Smaller groups would wake the signing threads too often, and larger ones would leave them idle. */
const signedTogether = 8

/** Collects the events of one transaction. They are signed off the main thread while it goes on, and are inserted last. */
export class Journal {
  readonly #sql: Sql
  readonly #keyring: Keyring
  readonly #entries: Entry[] = []
  readonly #askers = new Map(ownActors)
  readonly #signing: Promise<AuditRecord[]>[] = []
  #end: Promise<LogEnd> | undefined
  #chained: { entries: number; head?: Head } = { entries: 0 }

  constructor(sql: Sql, keyring: Keyring) {
    this.#sql = sql
    this.#keyring = keyring
  }

  writer(): EventWriter {
    const stored = eventReader(this.#sql)
    return {
      ...stored,
      appended: this.#entries,
      append: (event) => this.#append(event),
      askerOf: (actor) => this.#askerOf(actor),
      latestSeq: async (deltaId) => {
        const index = this.#entries.findLastIndex((entry) => entry.deltaId === deltaId)
        if (index < 0) return stored.latestSeq(deltaId)
        const { lastSeq, opening } = await this.#logEnd()
        return lastSeq + (opening ? 2 : 1) + index
      },
    }
  }

  #startSigning({ head, opening }: LogEnd): void {
    const entries = this.#entries.slice(this.#chained.entries)
    const atMs = entries.at(-1)?.event.atMs
    if (atMs === undefined) return
    const decisions = entries.map(({ decision }) => decision)
    if (opening && this.#chained.head === undefined) decisions.unshift(opening)
    const sealing = sealRecordsPipelined(this.#chained.head ?? head, decisions, this.#keyring.current(), atMs)
    // A transaction that fails never asks for its signatures.
    sealing.records.catch(() => {})
    this.#signing.push(sealing.records)
    this.#chained = { entries: this.#entries.length, head: sealing.head }
  }

  async flush(): Promise<void> {
    if (this.#entries.length === 0) return
    const end = await this.#logEnd()
    this.#startSigning(end)
    const records = (await Promise.all(this.#signing)).flat()
    const entries = [...(await this.#openEpoch(end, records[0])), ...this.#entries]

    const rows = entries.map((entry, index) => {
      const { event, decision } = entry
      const { actor, concerns = actor } = event
      entry.record = records[index]?.jws ?? ''
      return [
        end.lastSeq + 1 + index,
        event.atMs,
        event.kind,
        actor,
        event.deltaId ?? null,
        formatJson(event.detail ?? {}),
        decision.outcome,
        ownActors.has(concerns) ? null : concerns,
        decision.authority?.workflow ?? null,
        decision.commitment?.id ?? null,
        entry.record,
      ]
    })
    await insertRows(this.#sql, `events (${columns})`, rows)
  }

  async #openEpoch({ lastSeq, opening }: LogEnd, first: AuditRecord | undefined): Promise<Entry[]> {
    if (!opening || !first) return []
    const { epoch, issuer, time_ms: atMs } = first.claims
    await this.#sql.run(
      'INSERT INTO epochs (first_seq, id, issuer) VALUES (?, ?, ?)',
      lastSeq + 1,
      epoch,
      issuer,
    )
    return [
      entryOf({ kind: 'epoch_opened', actor: 'local', atMs, detail: { reason: opening.reason } }, opening),
    ]
  }

  #logEnd(): Promise<LogEnd> {
    this.#end ??= findLogEnd(this.#sql, this.#keyring.current().fingerprint)
    return this.#end
  }

  async #append(event: NewEvent): Promise<void> {
    const { kind, actor, deltaId, request, decision = {} } = event
    this.#entries.push(
      entryOf(event, {
        outcome: decision.outcome ?? 'allow',
        reason: decision.outcome === undefined ? toCode(kind) : decision.reason,
        action: request?.action ?? 'operate',
        asker: request?.asker ?? (await this.#askerOf(actor)),
        request: request?.digest,
        authority: request?.authority,
        subject: decision.subject ?? (deltaId && (await this.#findSubject(deltaId))),
        commitment: decision.commitment,
        count: decision.count,
        span: decision.span,
      }),
    )
    if (this.#entries.length - this.#chained.entries >= signedTogether)
      this.#startSigning(await this.#logEnd())
  }

  /** An outsider can check a fingerprint, while the name that we gave a peer means nothing to it. */
  async #askerOf(actor: string): Promise<string> {
    const known = this.#askers.get(actor)
    if (known !== undefined) return known
    const query = 'SELECT fingerprint FROM peers WHERE name = ?'
    const peer = await this.#sql.get<{ fingerprint: string | null }>(query, actor)
    const asker = peer?.fingerprint ?? toName(actor)
    this.#askers.set(actor, asker)
    return asker
  }

  async #findSubject(deltaId: string): Promise<string | undefined> {
    const query = 'SELECT packet_digest FROM lessons WHERE delta_id = ?'
    return (await this.#sql.get<{ packet_digest: string }>(query, deltaId))?.packet_digest
  }
}

function entryOf(event: NewEvent, decision: Decision): Entry {
  return { kind: event.kind, deltaId: event.deltaId, outcome: decision.outcome, record: '', event, decision }
}
