import { dirname, join } from 'node:path'
import { fileKeyring } from '../keyring.ts'
import { migrationsIn } from '../schema/migrations.ts'
import { type Store, storeOn } from '../store.ts'
import { openSqliteDatabase } from './database.ts'
import { sqliteDialect } from './dialect.ts'
import { sqliteTermIndex } from './term-index.ts'

/**
 * Opens the store in the file at `path`, and creates or upgrades it as needed. Its key is `identity.json`, beside it.
 *
 * @throws A2AError `store_unusable` or `store_too_new`.
 */
export async function openSqliteStore(path: string): Promise<Store> {
  const keyring = fileKeyring(join(dirname(path), 'identity.json'))
  return storeOn(await openSqliteDatabase(path, migrationsIn(sqliteDialect)), keyring, sqliteTermIndex)
}
