import { dirname } from 'node:path'
import { A2AError } from '@a2a/core'
import { continuesChain } from '@a2a/crypto'
import { readCopyState, refuseMoved, setCopyState } from '../backend/copy-state.ts'
import { type KeyFile, keyFileIn } from '../keys/key-file.ts'
import { latestRotation, readStoredKey } from '../keys/keyring.ts'
import { noteLostNonces } from '../limits/nonces.ts'
import { migrationsFor } from '../schema/migrations.ts'
import type { Sql } from '../sql/sql.ts'
import { createStore, type Store } from '../store/store.ts'
import { openSqliteDatabase } from './database.ts'
import { sqliteDialect } from './dialect.ts'
import { sqliteFileCleaner } from './file-cleaner.ts'
import { sqlitePostings } from './postings.ts'

/**
 * Opens the store in the file at `path`, and creates or upgrades it as needed. Its key is `identity.json`, beside it.
 * If the file is a backup, this puts it to use.
 *
 * @throws A2AError `store_unusable`, `store_too_new` or `store_moved`.
 */
export async function openSqliteStore(path: string, { now = Date.now } = {}): Promise<Store> {
  const keyring = keyFileIn(dirname(path))
  const database = await openSqliteDatabase(path, migrationsFor(sqliteDialect))
  try {
    refuseMoved(path, await readCopyState(database.reader))
    if (await database.reader.get('SELECT 1 FROM own_key'))
      await database.write((sql) => activateBackup(sql, keyring, now()))
  } catch (error) {
    await database.close()
    throw error
  }
  const files = sqliteFileCleaner(path, database.reader)
  return createStore(database, { keyring, dialect: sqliteDialect, postings: sqlitePostings, files })
}

async function activateBackup(sql: Sql, keyFile: KeyFile, nowMs: number): Promise<void> {
  const key = await readStoredKey(sql)
  if (key === undefined) return
  const present = keyFile.existing()
  const latest = latestRotation(key, present)
  if (!continuesChain(latest, present?.text))
    throw new A2AError(
      'store_unusable',
      `the store is a backup with another key than ${keyFile.path}: move that aside`,
    )

  if (latest !== present) keyFile.replace(latest)
  await sql.run('DELETE FROM own_key')
  if ((await readCopyState(sql))?.state !== 'backup') return
  await noteLostNonces(sql, nowMs)
  await setCopyState(sql, undefined)
  await sql.run('DROP TABLE IF EXISTS backup_checksum')
}
