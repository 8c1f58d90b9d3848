import { errorMessage } from '@a2a/core'
import { type Inspector, maxLockHoldMs } from '../backend/inspector.ts'
import { readStoredKey } from '../keys/keyring.ts'
import { selectValue } from '../sql/rows.ts'
import type { DatabaseAddress } from './address.ts'
import { takeWriteLock } from './connection.ts'
import { readFormat } from './format.ts'
import { initialKeyIn } from './initial-key.ts'
import { openReader } from './pool.ts'
import { copyTimeouts } from './timeouts.ts'

// `reset_val` is the server's own setting, which this session has overridden.
const obstacles = `SELECT pg_is_in_recovery() AS is_standby,
  (SELECT reset_val = 'on' FROM pg_settings WHERE name = 'default_transaction_read_only') AS is_read_only,
  (SELECT min(tablename::text) FROM pg_tables, unnest(ARRAY['INSERT', 'UPDATE', 'DELETE']) AS verb
   WHERE schemaname = current_schema()
     AND NOT has_table_privilege(format('%I.%I', schemaname, tablename), verb)) AS forbidden,
  has_schema_privilege(current_schema(), 'CREATE') AS may_create`

type Obstacles = {
  is_standby: boolean
  is_read_only: boolean
  forbidden: string | null
  may_create: boolean | null
}

export async function postgresInspector(address: DatabaseAddress, home: string): Promise<Inspector> {
  const sql = openReader(address, { ...copyTimeouts, lockMs: maxLockHoldMs })
  const format = await readFormat(sql, address).catch(async (error: unknown) => {
    await sql.close()
    throw error
  })

  return {
    label: address.label,
    format,
    sql,
    key: () => readStoredKey(sql),

    async whyUnwritable() {
      const found = (await sql.get(obstacles)) as Obstacles
      const { is_standby, is_read_only, forbidden, may_create } = found
      if (is_standby) return 'the server is a standby'
      if (is_read_only) return 'the server has default_transaction_read_only on'
      if (forbidden !== null) return `this user may not change the table ${forbidden}`
      if (may_create === null) return 'its search_path names no schema that this user can use'
      if (!may_create && format !== 'current')
        return 'this user may not create tables; make it the owner of the database or the schema'
      try {
        if (format === 'nothing') await initialKeyIn(home)
        await sql.run(takeWriteLock)
        return undefined
      } catch (error) {
        return errorMessage(error)
      }
    },

    // The server checks its own files, and its tools for that need a superuser.
    damage: async () => [],

    clockMs: () => selectValue(sql, 'SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint'),

    close: () => sql.close(),
  }
}
