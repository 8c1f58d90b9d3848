import pg from 'pg'
import type { Sql } from '../sql/sql.ts'
import type { DatabaseAddress } from './address.ts'
import { toStoreError } from './errors.ts'
import { firstThatConnects, type Pool } from './pool-fallback.ts'
import { createSql } from './statements.ts'
import type { Timeouts } from './timeouts.ts'
import { tlsSettingsOf } from './tls.ts'

const maxReaders = 8

/** Every integer here began as a JavaScript number. */
const types = new pg.TypeOverrides()
types.setTypeParser(pg.types.builtins.INT8, Number)

/** The pool forgets a client whose login fails on this side, as for want of a password, and leaves its socket open. */
class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config)
    this.connection.on('error', () => this.connection.stream.destroy())
    // Whoever is using a connection that fails hears of it through its query.
    this.on('error', () => {})
  }
}

const sessionSetup = ({ idleMs, lockMs, statementMs }: Timeouts): string => `
  SET idle_in_transaction_session_timeout = ${idleMs};
  SET lock_timeout = ${lockMs};
  SET statement_timeout = ${statementMs};
  -- These cover a replica that vanishes in the middle of a message, where none of the above is counting.
  SET tcp_user_timeout = ${idleMs};
  SET tcp_keepalives_idle = ${Math.ceil(idleMs / 2000)};
  SET tcp_keepalives_interval = 1;
  -- A plan is kept, and one that was made while a table was small would go on scanning it.
  SET enable_seqscan = off;
  SET jit = off;
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') <> 'remote_apply';
  -- The write lock is one schema's, so no table may be found in another.
  SELECT set_config('search_path', quote_ident(current_schema()), false) WHERE current_schema() IS NOT NULL;`

/** The pool connects on demand, and so reconnects after a loss. An idle pool keeps no process alive. */
function openPool(address: DatabaseAddress, timeouts: Timeouts, config: pg.PoolConfig, moreSetup = ''): Pool {
  const { connectionString, transports, tlsOptions } = tlsSettingsOf(address.url)
  const common: pg.PoolConfig = {
    connectionString,
    fallback_application_name: 'a2a',
    types,
    keepAlive: true,
    keepAliveInitialDelayMillis: timeouts.connectMs,
    allowExitOnIdle: true,
    min: 1,
    connectionTimeoutMillis: timeouts.connectMs,
    // This covers a server that does not even say that it has timed out.
    query_timeout: timeouts.statementMs + timeouts.connectMs,
    onConnect: (client) => client.query(sessionSetup(timeouts) + moreSetup),
    ...config,
  }
  // A file that cannot be read is no reason to do without TLS, so it is refused before any attempt.
  let ssl = transports.includes('tls') && tlsOptions()
  class TlsClient extends Client {
    constructor(options?: pg.ClientConfig) {
      try {
        ssl = tlsOptions()
      } catch {
        // A file is being replaced, so the last one serves. The pool makes clients where nothing would catch this.
      }
      super({ ...options, ssl })
    }
  }
  const pools = transports.map((transport) =>
    new pg.Pool({ ...common, ssl: false, Client: transport === 'tls' ? TlsClient : Client })
      // An idle connection has failed, and the pool has dropped it.
      .on('error', () => {}),
  )
  return firstThatConnects(pools)
}

export const openWritePool = (address: DatabaseAddress, timeouts: Timeouts): Pool =>
  openPool(address, timeouts, { max: 1, pipeline: true })

/** Each reader shares an advisory lock with this first key, so that a restore can tell whether the store is open. */
export const readerLockKey = 6369890

const readerSetup = `SET default_transaction_read_only = on;
  SELECT pg_advisory_lock_shared(${readerLockKey}, oid::integer) FROM pg_namespace WHERE nspname = current_schema()`

export function openReader(address: DatabaseAddress, timeouts: Timeouts): Sql & { close(): Promise<void> } {
  const pool = openPool(address, timeouts, { max: maxReaders }, readerSetup)
  const sql = createSql(async (statement) => {
    let client: pg.PoolClient | undefined
    try {
      client = await pool.connect()
      const result = await client.query(statement)
      client.release()
      return result
    } catch (cause) {
      client?.release(true)
      throw toStoreError(cause, address)
    }
  })
  return { ...sql, close: () => pool.end() }
}
