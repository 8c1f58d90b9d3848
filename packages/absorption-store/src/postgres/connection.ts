import { A2AError, errorMessage, isA2AError } from '@a2a/core'
import type { PoolClient, QueryConfig, QueryResult } from 'pg'
import type { Sql, SqlValue } from '../sql/sql.ts'
import type { WriteConnection } from '../sql/write-queue.ts'
import type { DatabaseAddress } from './address.ts'
import { toStoreError } from './errors.ts'
import { openWritePool } from './pool.ts'
import type { Pool } from './pool-fallback.ts'
import { createSql } from './statements.ts'
import type { Timeouts } from './timeouts.ts'

/** The first key is "a2a" in ASCII. The second lets stores in different schemas write side by side. */
const onWriteLock = (lockFunction: string) =>
  `SELECT ${lockFunction}(6369889, oid::integer) AS taken FROM pg_namespace WHERE nspname = current_schema()`

export const takeWriteLock = onWriteLock('pg_advisory_xact_lock')
const tryWriteLock = onWriteLock('pg_try_advisory_xact_lock')

/** Reads what a replica keeps in memory, and returns how to adopt it once it is known to be committed. */
export type ReloadSharedState = (sql: Sql) => Promise<() => void>

type Transaction = {
  client: PoolClient
  /** Settles once the server has answered the last statement that nobody waits for. */
  unawaited?: Promise<unknown>
  /** Once set, nothing more is sent, and so nothing commits. */
  fault?: unknown
}

/** Runs one transaction at a time. Statements are pipelined, so those that are sent together cost one round trip. */
export class PostgresConnection implements WriteConnection {
  readonly isRemote = true
  readonly #address: DatabaseAddress
  readonly #pool: Pool
  readonly #reload: ReloadSharedState | undefined
  readonly #sql = createSql((statement) => this.#send(statement))
  readonly #sqlAhead = createSql((statement) => this.#send(statement, { isAhead: true }))
  #transaction: Transaction | undefined

  /** `reload` runs at each end of a write, in the round trips that begin and commit it. */
  constructor(address: DatabaseAddress, timeouts: Timeouts, reload?: ReloadSharedState) {
    this.#address = address
    this.#pool = openWritePool(address, timeouts)
    this.#reload = reload
  }

  all<Row>(query: string, ...parameters: SqlValue[]): Promise<Row[]> {
    return this.#sql.all(query, ...parameters)
  }

  get<Row>(query: string, ...parameters: SqlValue[]): Promise<Row | undefined> {
    return this.#sql.get(query, ...parameters)
  }

  run(query: string, ...parameters: SqlValue[]): Promise<number> {
    if (query === 'COMMIT') return this.#commit().then(() => 0)
    if (query === 'ROLLBACK') return this.#rollBack().then(() => 0)
    return this.#sql.run(query, ...parameters)
  }

  async runAhead(query: string, ...parameters: SqlValue[]): Promise<void> {
    const transaction = this.#usable()
    transaction.unawaited = this.#sqlAhead.run(query, ...parameters).catch((error: unknown) => {
      transaction.fault ??= error
    })
  }

  async begin(): Promise<void> {
    await this.#beginWith(takeWriteLock)
  }

  async tryBegin(): Promise<boolean> {
    const isTaken = (await this.#beginWith(tryWriteLock))?.taken === true
    if (!isTaken) await this.#rollBack()
    return isTaken
  }

  async #beginWith(lockQuery: string): Promise<{ taken: unknown } | undefined> {
    await this.#connect()
    // Whatever the server's default is, each statement must see all that the lock's last holder committed.
    const [, lock, adopt] = await Promise.all([
      this.run('BEGIN ISOLATION LEVEL READ COMMITTED'),
      this.get<{ taken: unknown }>(lockQuery),
      this.#reload?.(this),
    ])
    adopt?.()
    return lock
  }

  /** Opens a transaction that sees one moment throughout, and holds up no writer. */
  async beginSnapshot(): Promise<void> {
    await this.#connect()
    await this.run('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY')
  }

  /** Closes the connection, and drops whatever is not committed. */
  async close(): Promise<void> {
    await this.#rollBack()
    await this.#pool.end()
  }

  async #connect(): Promise<void> {
    try {
      this.#transaction = { client: await this.#pool.connect() }
    } catch (cause) {
      throw toStoreError(cause, this.#address)
    }
    this.#transaction.client.on('error', this.#onLoss)
  }

  /** Keeps the server's own reason, if it ends the session between two statements. */
  readonly #onLoss = (cause: unknown): void => {
    if (this.#transaction) this.#transaction.fault ??= toStoreError(cause, this.#address)
  }

  #usable(): Transaction {
    if (this.#transaction === undefined) throw new A2AError('store_unavailable', 'the write has ended')
    if (this.#transaction.fault) throw this.#transaction.fault
    return this.#transaction
  }

  async #send(statement: QueryConfig, { isAhead = false } = {}): Promise<QueryResult> {
    const transaction = this.#usable()
    const { stream } = transaction.client.connection
    // Statements of the same tick leave in one packet.
    stream.cork()
    process.nextTick(() => stream.uncork())
    try {
      return await transaction.client.query(statement)
    } catch (cause) {
      const error = toStoreError(cause, this.#address)
      // Nobody hears of a failure that was sent ahead, so it is given as the cause of the next one.
      if (isAhead || isA2AError(error, 'store_unavailable')) transaction.fault ??= error
      throw transaction.fault ?? error
    }
  }

  async #commit(): Promise<void> {
    await this.#usable().unawaited
    this.#usable()
    const [adopt, { command }] = await Promise.all([
      this.#reload?.(this),
      this.#send({ text: 'COMMIT' }),
    ]).catch((cause: unknown) => {
      if (!isA2AError(cause, 'store_unavailable')) throw cause
      const message = `${errorMessage(cause)}; the write may or may not have been committed`
      throw new A2AError('store_unavailable', message, { cause })
    })
    // This is how the server answers the COMMIT of a transaction in which a statement has failed.
    if (command !== 'COMMIT')
      throw new A2AError('store_unavailable', `${this.#address.label} rolled the write back`)
    this.#release()
    adopt?.()
  }

  async #rollBack(): Promise<void> {
    if (this.#transaction === undefined) return
    await this.#send({ text: 'ROLLBACK' }, { isAhead: true }).catch(() => {})
    this.#release()
  }

  /** After a fault the next write connects afresh, and so finds the new primary if there has been a failover. */
  #release(): void {
    if (this.#transaction === undefined) return
    const { client, fault } = this.#transaction
    this.#transaction = undefined
    client.off('error', this.#onLoss)
    if (fault) client.connection.stream.destroy()
    client.release(fault !== undefined)
  }
}
