import { openPostgresStore as openPostgres, type PostgresOptions } from './postgres/open.ts'
import { openSqliteStore as openSqlite } from './sqlite/open.ts'

/**
 * An open store, for `createPeer({ store })`. Only this package can make one: its tables and queries change with the
 * peer that uses them, so neither calling nor implementing them is promised.
 */
export type Store = {
  /** Waits for the writes already asked for. */
  close(): Promise<void>
  /** @internal Keeps any other object with a `close` from passing for a store. */
  readonly keyring: object
}

/** The signing key is kept in a file beside `path`. */
export const openSqliteStore: (path: string) => Promise<Store> = openSqlite

/** Needs the package `pg`, which is loaded only now. */
export const openPostgresStore: (url: string, options?: PostgresOptions) => Promise<Store> = openPostgres
