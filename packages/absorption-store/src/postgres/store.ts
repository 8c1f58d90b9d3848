import { generateIdentity, type Identity } from '@a2a/crypto'
import { readStoredKey, storeKey } from '../keys/keyring.ts'
import { migrate, pendingMigrations } from '../schema/migrate.ts'
import { createDatabase } from '../sql/database.ts'
import type { Sql } from '../sql/sql.ts'
import { createStore, type Store } from '../store/store.ts'
import type { DatabaseAddress } from './address.ts'
import { PostgresConnection } from './connection.ts'
import { postgresDialect } from './dialect.ts'
import { migrations, readFormat } from './format.ts'
import { initialKeyIn } from './initial-key.ts'
import { sharedKeyring } from './keyring.ts'
import { openReader } from './pool.ts'
import { postgresPostings } from './postings.ts'
import type { Timeouts } from './timeouts.ts'
import { copyTimeouts } from './timeouts.ts'

export async function openStore(address: DatabaseAddress, timeouts: Timeouts, home?: string): Promise<Store> {
  const reader = openReader(address, timeouts)
  let identity: Identity
  try {
    const stored = (await readFormat(reader, address)) === 'current' ? await readStoredKey(reader) : undefined
    identity = stored ?? (await setUp(address, timeouts, home))
  } catch (error) {
    await reader.close()
    throw error
  }

  const keyring = sharedKeyring(reader, identity)
  const writer = new PostgresConnection(address, timeouts, async (sql: Sql) => {
    // A replica of a newer release may have migrated the store under this one.
    const [adopt] = await Promise.all([keyring.reload(sql), pendingMigrations(sql, migrations)])
    return adopt
  })
  const database = createDatabase(reader, writer, async () => {
    keyring.stop()
    await Promise.all([reader.close(), writer.close()])
  })
  return createStore(database, { keyring, dialect: postgresDialect, postings: postgresPostings })
}

/** This runs under the write lock, so if replicas start together, one sets the store up and the others find it done. */
async function setUp(
  address: DatabaseAddress,
  timeouts: Timeouts,
  home: string | undefined,
): Promise<Identity> {
  // A migration may have to fill a column of every lesson.
  const connection = new PostgresConnection(address, { ...timeouts, statementMs: copyTimeouts.statementMs })
  try {
    await connection.begin()
    await migrate(connection, migrations)
    let identity = await readStoredKey(connection)
    if (identity === undefined) {
      identity = (home === undefined ? undefined : await initialKeyIn(home)) ?? generateIdentity()
      await storeKey(connection, identity)
    }
    await connection.run('COMMIT')
    return identity
  } finally {
    await connection.close()
  }
}
