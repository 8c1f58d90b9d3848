import { errorMessage } from '@a2a/core'
import pg from 'pg'

export type Pool = { connect(): Promise<pg.PoolClient>; end(): Promise<void> }

/**
 * Tries the pools with and without TLS in the order that `sslmode` gives. The pool that connects is used until all its
 * connections are gone.
 */
export function firstThatConnects(pools: pg.Pool[]): Pool {
  let chosen: pg.Pool | undefined
  return {
    async connect() {
      const failures: unknown[] = []
      for (const pool of chosen?.totalCount ? [chosen] : pools) {
        try {
          const client = await pool.connect()
          chosen = pool
          return client
        } catch (error) {
          failures.push(error)
          // A server that says nothing would say nothing to the next attempt too, and double the wait.
          if (/timeout/.test(errorMessage(error))) break
        }
      }
      throw failures.find((error) => !refusesTransport(error)) ?? failures.find(isFromServer) ?? failures[0]
    },
    end: async () => void (await Promise.all(pools.map((pool) => pool.end()))),
  }
}

const isFromServer = (error: unknown): error is pg.DatabaseError => error instanceof pg.DatabaseError

/** The server has no TLS, or no line in pg_hba.conf for this attempt. The other attempt's error then says more. */
const refusesTransport = (error: unknown): boolean =>
  isFromServer(error) ? error.code === '28000' : errorMessage(error).includes('does not support SSL')
