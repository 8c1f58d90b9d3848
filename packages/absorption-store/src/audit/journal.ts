import { type Decision, sealRecords, toCode, toName } from '@a2a/audit'
import { formatJson } from '@a2a/core'
import { type EventWriter, eventReader, type NewEvent } from '../events.ts'
import type { Keyring } from '../keyring.ts'
import { insertRows, type Sql } from '../sql.ts'
import { findLogEnd, type LogEnd } from './epochs.ts'

/** An event of a write, with its record once that is committed. */
export type Recorded = { kind: string; deltaId?: string; outcome: string; record: string }

type Entry = Recorded & { event: NewEvent; decision: Decision }

/** The actors that are this peer itself, and what its records call them. */
const ownActors = new Map([
  ['local', 'operator'],
  ['gate', 'gate'],
  ['policy', 'policy'],
])

const columns = 'seq, at, kind, actor, delta_id, detail, outcome, concerns, workflow, commitment, record'

/**
 * The events of one commit. They wait here until its writes are done, so that they are signed together, off the
 * main thread, and numbered without a gap even if some of the writes fail.
 */
export class Journal {
  readonly #sql: Sql
  readonly #keyring: Keyring
  readonly #entries: Entry[] = []
  readonly #askers = new Map(ownActors)
  #end: Promise<LogEnd> | undefined

  constructor(sql: Sql, keyring: Keyring) {
    this.#sql = sql
    this.#keyring = keyring
  }

  writer(): EventWriter {
    const stored = eventReader(this.#sql)
    return {
      ...stored,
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

  /** Runs one write, and drops its events if it fails. */
  async collect<T>(work: () => Promise<T>): Promise<{ value: T; events: readonly Recorded[] }> {
    const start = this.#entries.length
    try {
      return { value: await work(), events: this.#entries.slice(start) }
    } catch (error) {
      this.#entries.length = start
      throw error
    }
  }

  /** Signs and inserts the events. Call it last before the commit. */
  async seal(): Promise<void> {
    const atMs = this.#entries.at(-1)?.event.atMs
    if (atMs === undefined) return
    const { lastSeq, head, opening } = await this.#logEnd()
    const identity = this.#keyring.current()
    if (opening) {
      const event = { kind: 'epoch_opened', actor: 'local', atMs, detail: { reason: opening.reason } }
      this.#entries.unshift(entryOf(event, opening))
      const insert = 'INSERT INTO epochs (first_seq, id, issuer) VALUES (?, ?, ?)'
      await this.#sql.run(insert, lastSeq + 1, head.epoch, identity.fingerprint)
    }

    const decisions = this.#entries.map(({ decision }) => decision)
    const { records } = await sealRecords(head, decisions, identity, atMs)
    const rows = this.#entries.map((entry, index) => {
      const { event, decision } = entry
      const { actor, concerns = actor } = event
      entry.record = records[index]?.jws ?? ''
      return [
        lastSeq + 1 + index,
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

  #logEnd(): Promise<LogEnd> {
    this.#end ??= findLogEnd(this.#sql, this.#keyring.current().fingerprint)
    return this.#end
  }

  async #append(event: NewEvent): Promise<void> {
    const { kind, actor, deltaId, request, decision } = event
    this.#entries.push(
      entryOf(event, {
        ...decision,
        outcome: decision?.outcome ?? 'allow',
        reason: decision?.outcome === undefined ? toCode(kind) : decision.reason,
        action: request?.action ?? 'operate',
        asker: request?.asker ?? (await this.#askerOf(actor)),
        request: request?.digest,
        authority: request?.authority,
        subject: decision?.subject ?? (deltaId && (await this.#findSubject(deltaId))),
      }),
    )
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
