import { dirname } from 'node:path'
import { eventReader } from '../audit/events.ts'
import { logStorage } from '../audit/log-storage.ts'
import type { Inspector } from '../backend/inspector.ts'
import type { StoreLocation } from '../backend/location.ts'
import { refusedTimestampSpans } from '../limits/nonces.ts'
import { outboxTable } from '../network/outbox.ts'
import { peerReader } from '../network/peers.ts'
import { parseAddress } from '../postgres/address.ts'
import { explainMissingDriver } from '../postgres/open.ts'
import { selectValue } from '../sql/rows.ts'
import { openSqliteInspector } from '../sqlite/inspector.ts'
import { countStoreContents } from '../store/counts.ts'

export type Inspection = Awaited<ReturnType<typeof inspectStore>>

/** Each check is one statement, so it holds while others write. It returns a row if something is wrong. */
const invariants = {
  'the tallies differ from the lessons': `SELECT 1 FROM (
      SELECT sender, status, lessons, size_bytes FROM lesson_tallies
      UNION ALL SELECT sender, status, -1, -size_bytes FROM lessons
    ) AS parts GROUP BY sender, status HAVING sum(lessons) <> 0 OR sum(size_bytes) <> 0`,
  'the count of nonces is wrong':
    'SELECT 1 FROM nonce_summary WHERE remembered <> (SELECT count(*) FROM nonces)',
  'the search index differs from the active lessons': `SELECT 1 WHERE
    (SELECT count(*) FROM search_documents) <> (SELECT count(*) FROM lessons WHERE status = 'active' OR reason_code = 'probation')`,
  'the log has a gap': 'SELECT 1 WHERE (SELECT count(*) FROM events) <> (SELECT max(seq) FROM events)',
}

/**
 * Opens a store to look at it. Nothing is created, upgraded or written. Unless its `format` is `current`, only
 * `whyUnwritable`, `clockMs` and `close` may be called.
 *
 * @throws A2AError as opening the store does.
 */
export async function inspectStore({ path, databaseUrl }: StoreLocation) {
  const { sql, ...inspector } = await (databaseUrl === undefined
    ? openSqliteInspector(path)
    : openPostgresInspector(databaseUrl, dirname(path)))
  return {
    ...inspector,
    events: eventReader(sql),
    peers: peerReader(sql),
    outbox: outboxTable(sql),
    counts: (nowMs: number) => countStoreContents(sql, nowMs),
    /** Counts the erasures whose text may still lie in the unused parts of a SQLite file. */
    pendingScrubs: async () => Number(await selectValue(sql, 'SELECT count(*) FROM scrub_requests')),
    /** Lists the timestamps that are refused because their nonces are no longer known. */
    refusedStamps: () => refusedTimestampSpans(sql),
    /** Returns the records that one identity has signed. */
    logOf: (fingerprint: string) => logStorage(sql, () => fingerprint),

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
