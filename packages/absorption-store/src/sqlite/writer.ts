import { A2AError } from '@a2a/core'
import { type Migration, migrate, pendingMigrations } from '../schema/migrate.ts'
import type { SqlValue } from '../sql/sql.ts'
import type { WriteConnection } from '../sql/write-queue.ts'
import { SqliteConnection } from './connection.ts'
import { hasTable } from './read-only.ts'

const settings = [
  'journal_mode = WAL',
  'synchronous = FULL',
  'foreign_keys = ON',
  // This is always on, since each change of a row leaves a copy in free space that no later purge would find.
  'secure_delete = ON',
  'temp_store = MEMORY',
  // A page that many commits change, such as an index's, is then copied out of the log less often.
  'wal_autocheckpoint = 8192',
  'cache_size = -32768',
]

/** Serves the writes of a store. Each transaction first connects and migrates, if that could not be done before. */
export class SqliteWriter implements WriteConnection {
  readonly #path: string
  readonly #migrations: readonly Migration[]
  #connection: SqliteConnection | undefined
  #format: 'nothing' | 'older' | 'current' = 'nothing'

  constructor(path: string, migrations: readonly Migration[]) {
    this.#path = path
    this.#migrations = migrations
  }

  /** It waits for the lock only to create a store, since an older one can be read as it is. */
  async open(): Promise<void> {
    await this.#connect()
    await this.#migrate({ waits: this.#format === 'nothing' })
  }

  async begin(): Promise<void> {
    await this.#connect()
    await this.#migrate({ waits: true })
    await this.#connected().begin()
  }

  async tryBegin(): Promise<boolean> {
    await this.#connect()
    await this.#migrate({ waits: false })
    return this.#format === 'current' && this.#connected().tryBegin()
  }

  async all<Row>(query: string, ...parameters: SqlValue[]): Promise<Row[]> {
    return this.#connected().all(query, ...parameters)
  }

  async get<Row>(query: string, ...parameters: SqlValue[]): Promise<Row | undefined> {
    return this.#connected().get(query, ...parameters)
  }

  async run(query: string, ...parameters: SqlValue[]): Promise<number> {
    return this.#connected().run(query, ...parameters)
  }

  readonly runAhead = this.run

  close(): void {
    this.#connection?.close()
  }

  #connected(): SqliteConnection {
    if (this.#connection === undefined) throw new A2AError('store_unavailable', 'no write has begun')
    return this.#connection
  }

  async #connect(): Promise<void> {
    if (this.#connection) return
    const connection = new SqliteConnection(this.#path)
    try {
      // The format is read first, so that a store of a newer release is refused before anything touches it.
      if (await hasTable(connection, 'migrations'))
        this.#format =
          (await pendingMigrations(connection, this.#migrations)).length > 0 ? 'older' : 'current'
      for (const setting of settings) await connection.get(`PRAGMA ${setting}`)
      this.#connection = connection
    } catch (error) {
      connection.close()
      throw error
    }
  }

  async #migrate({ waits }: { waits: boolean }): Promise<void> {
    if (this.#format === 'current') return
    const connection = this.#connected()
    if (waits) await connection.begin()
    else if (!(await connection.tryBegin())) return
    try {
      await migrate(connection, this.#migrations)
      await connection.run('COMMIT')
      this.#format = 'current'
    } catch (error) {
      // A full disk has rolled it back already.
      await connection.run('ROLLBACK').catch(() => {})
      throw error
    }
  }
}
