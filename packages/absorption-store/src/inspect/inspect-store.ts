import { dirname } from 'node:path'
import type { LogStorage } from '@a2a/audit'
import { type EventReader, eventReader } from '../audit/events.ts'
import { logStorage } from '../audit/log-storage.ts'
import type { Inspector } from '../backend/inspector.ts'
import type { StoreLocation } from '../backend/location.ts'
import { refusedStamps } from '../limits/nonces.ts'
import type { Span } from '../limits/spans.ts'
import { type OutboxReader, outboxTable } from '../network/outbox.ts'
import { type PeerReader, peerReader } from '../network/peers.ts'
import { parseAddress } from '../postgres/address.ts'
import { explainMissingDriver } from '../postgres/open.ts'
import { openSqliteInspector } from '../sqlite/inspector.ts'
import { type Census, takeCensus } from '../store/census.ts'

/** Unless `format` is `current`, only `whyUnwritable`, `clockMs` and `close` may be called. */
export type Inspection = Omit<Inspector, 'sql'> & {
  events: EventReader
  peers: PeerReader
  outbox: OutboxReader
  census(nowMs: number): Promise<Census>
  /** Counts the erasures whose text may still lie in the unused parts of a SQLite file. */
  pendingScrubs(): Promise<number>
  /** Lists the timestamps that are refused because their nonces are no longer known. */
  refusedStamps(): Promise<Span[]>
  /** Returns the records that one identity has signed. */
  logOf(fingerprint: string): LogStorage
}

/** Each check is one statement, so it holds while others write. It returns a row if something is wrong. */
const invariants = {
  'the tallies differ from the lessons': `SELECT 1 FROM (
      SELECT sender, status, lessons, size_bytes FROM lesson_tallies
      UNION ALL SELECT sender, status, -1, -size_bytes FROM lessons
    ) AS parts GROUP BY sender, status HAVING sum(lessons) <> 0 OR sum(size_bytes) <> 0`,
  'the count of nonces is wrong':
    'SELECT 1 FROM nonce_summary WHERE remembered <> (SELECT count(*) FROM nonces)',
  'the search index differs from the active lessons': `SELECT 1 WHERE
    (SELECT count(*) FROM search_documents) <> (SELECT count(*) FROM lessons WHERE status = 'active')`,
  'the log has a gap': 'SELECT 1 WHERE (SELECT count(*) FROM events) <> (SELECT max(seq) FROM events)',
}

/**
 * Opens a store to look at it. Nothing is created, upgraded or written.
 *
 * @throws A2AError as opening the store does.
 */
export async function inspectStore({ path, databaseUrl }: StoreLocation): Promise<Inspection> {
  const { sql, ...inspector } = await (databaseUrl === undefined
    ? openSqliteInspector(path)
    : openPostgresInspector(databaseUrl, dirname(path)))
  return {
    ...inspector,
    events: eventReader(sql),
    peers: peerReader(sql),
    outbox: outboxTable(sql),
    census: (nowMs) => takeCensus(sql, nowMs),
    pendingScrubs: async () => (await sql.all('SELECT id FROM scrub_requests')).length,
    refusedStamps: () => refusedStamps(sql),
    logOf: (fingerprint) =>
      logStorage(
        sql,
        () => fingerprint,
        async () => {},
      ),

    async damage() {
      const faults = await inspector.damage()
      for (const [fault, query] of Object.entries(invariants)) if (await sql.get(query)) faults.push(fault)
      return faults
    },
  }
}

async function openPostgresInspector(url: string, home: string): Promise<Inspector> {
  const address = parseAddress(url)
  const { postgresInspector } = await import('../postgres/inspector.ts').catch(explainMissingDriver)
  return postgresInspector(address, home)
}
