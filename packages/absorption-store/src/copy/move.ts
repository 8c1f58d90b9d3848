import { dirname } from 'node:path'
import { A2AError, errorMessage } from '@a2a/core'
import { type CopyEndpoint, isUnused, withEndpoint } from '../backend/copy-endpoint.ts'
import { readCopyState, refuseMoved, setCopyState } from '../backend/copy-state.ts'
import { parseAddress } from '../postgres/address.ts'
import { openSqliteEndpoint, refuseWrites } from '../sqlite/copy-endpoint.ts'
import { sqliteFileCleaner } from '../sqlite/file-cleaner.ts'
import { type CopyOptions, type CopyReport, copyStore, keyToCopy } from './copy-store.ts'
import { openEndpoint } from './open-endpoint.ts'
import { schemaTables } from './tables.ts'

/** If only `to` is set, the call finished an earlier move whose copy had already arrived. */
export type MoveReport = { to: string } & Partial<CopyReport>

/**
 * Moves the SQLite store at `path`, with its key, into a PostgreSQL database that has not been used. The file stays,
 * empty, and refuses to be opened or written from then on.
 *
 * No commit spans two databases, so the source is closed first. A failure before that changes nothing, and after
 * it the same call finishes the move. At no moment are both in use.
 *
 * @throws A2AError `store_in_use`, `invalid_identity`, `copy_mismatch`, or as opening either store does.
 */
export async function moveStore(
  path: string,
  databaseUrl: string,
  options: CopyOptions = {},
): Promise<MoveReport> {
  const { label: destination } = parseAddress(databaseUrl)
  const copied = await withEndpoint(openSqliteEndpoint(path, 'locked'), async (source) => {
    const copyState = await readCopyState(source.sql)
    const isResumed = copyState?.state === 'moving' && copyState.destination === destination
    if (!isResumed) refuseMoved(path, copyState)
    if (copyState?.state === 'backup') throw new A2AError('usage', `${path} is a backup: restore it instead`)

    return withEndpoint(openEndpoint({ path, databaseUrl }, 'locked'), async (target) => {
      if (await isUnused(target)) return handOver(source, target, options)
      if (isResumed && (await hasArrived(source, target))) return undefined
      throw new A2AError('store_in_use', `${destination} holds a store already`)
    })
  })

  await withEndpoint(openSqliteEndpoint(path, 'locked'), (source) => emptySource(source, destination))
  return { to: destination, ...copied }
}

/** Empties the source of a move, because lessons that stayed behind would outlive their erasure. */
async function emptySource(source: CopyEndpoint, destination: string): Promise<void> {
  const tables = await tablesOfData()
  await source.clear(tables)
  await source.complete(tables, new Map())
  await refuseWrites(source.sql, tables)
  await setCopyState(source.sql, { state: 'moved', destination })
  await source.commit()
  const files = sqliteFileCleaner(source.label, source.sql)
  await files.rewrite()
  await files.emptyLog()
}

const tablesOfData = async () => (await schemaTables()).filter(({ name }) => name !== 'mark')

async function handOver(
  source: CopyEndpoint,
  target: CopyEndpoint,
  options: CopyOptions,
): Promise<CopyReport> {
  const key = await keyToCopy(source, dirname(source.label))
  const copied = await copyStore(source, target, key, options)
  await setCopyState(target.sql, undefined)

  await setCopyState(source.sql, { state: 'moving', destination: target.label })
  await refuseWrites(source.sql, await tablesOfData())
  await source.commit()
  await target.commit().catch((cause: unknown) => {
    throw new A2AError('store_unavailable', `${errorMessage(cause)}; run the move again to finish it`, {
      cause,
    })
  })
  return copied
}

/** The target may have been used since, so it need only hold the source's last record, or its key if there is none. */
async function hasArrived(source: CopyEndpoint, target: CopyEndpoint): Promise<boolean> {
  const last = await source.sql.get<{ seq: number; record: string }>(
    'SELECT seq, record FROM events ORDER BY seq DESC LIMIT 1',
  )
  if (last === undefined) return (await source.key())?.fingerprint === (await target.key())?.fingerprint
  const query = 'SELECT 1 FROM events WHERE seq = ? AND record = ?'
  return (await target.sql.get(query, last.seq, last.record)) !== undefined
}
