import { setTimeout as sleep } from 'node:timers/promises'
import { A2AError } from '@a2a/core'
import type { Table } from '../backend/copy-endpoint.ts'
import {
  type AccessMode,
  type CopyEndpoint,
  exclusiveWaitMs,
  type SerialNumbers,
  storeOpenError,
} from '../backend/copy-endpoint.ts'
import { readStoredKey } from '../keys/keyring.ts'
import { formatOf, migrate } from '../schema/migrate.ts'
import { selectValue } from '../sql/rows.ts'
import type { Sql } from '../sql/sql.ts'
import type { DatabaseAddress } from './address.ts'
import { PostgresConnection } from './connection.ts'
import { migrations, readFormat } from './format.ts'
import { readerLockKey } from './pool.ts'
import { postgresPostings } from './postings.ts'
import { copyTimeouts } from './timeouts.ts'

const retryMs = 100

export async function postgresEndpoint(address: DatabaseAddress, access: AccessMode): Promise<CopyEndpoint> {
  const sql = new PostgresConnection(address, copyTimeouts)
  let format: number
  try {
    await (access === 'snapshot' ? sql.beginSnapshot() : sql.begin())
    if (access === 'exclusive') await shutOutReaders(sql, address)
    const holds = await readFormat(sql, address)
    if (holds === 'nothing' && access === 'snapshot')
      throw new A2AError('store_unusable', `${address.label} holds no store`)
    if (holds !== 'current' && access !== 'snapshot') await migrate(sql, migrations)
    format = await formatOf(sql, migrations)
    // A table that was filled in this transaction is counted and indexed best by a scan.
    await sql.run('SET LOCAL enable_seqscan = on')
  } catch (error) {
    await sql.close()
    throw error
  }

  return {
    label: address.label,
    sql,
    format,
    key: () => readStoredKey(sql),

    async serials(tables) {
      const serials: SerialNumbers = new Map()
      for (const { name, sequence } of await serialColumns(sql, tables)) {
        const query = `SELECT last_value - (NOT is_called)::integer FROM ${sequence}`
        serials.set(name, (await selectValue<number>(sql, query)) ?? 0)
      }
      return serials
    },

    async clear(tables) {
      await sql.run(`TRUNCATE ${namesOf(tables)}`)
    },

    async complete(tables, serials) {
      for (const { name, field } of await serialColumns(sql, tables)) {
        const held = await selectValue<number>(sql, `SELECT max(${field}) FROM ${name}`)
        const next = Math.max(held ?? 0, Number(serials.get(name) ?? 0)) + 1
        // Unlike setval, this is undone by a rollback.
        await sql.run(`ALTER TABLE ${name} ALTER ${field} RESTART WITH ${next}`)
      }
      for (const statement of postgresPostings.rebuild) await sql.run(statement)
      await sql.run(`ANALYZE ${namesOf(tables)}`)
    },

    commit: async () => void (await sql.run('COMMIT')),
    close: () => sql.close(),
  }
}

async function shutOutReaders(sql: Sql, { label }: DatabaseAddress): Promise<void> {
  for (let waitedMs = 0; waitedMs < exclusiveWaitMs; waitedMs += retryMs) {
    const lock = await sql.get<{ is_ours: boolean }>(
      `SELECT pg_try_advisory_xact_lock(${readerLockKey}, oid::integer) AS is_ours FROM pg_namespace WHERE nspname = current_schema()`,
    )
    if (lock?.is_ours !== false) return
    await sleep(retryMs)
  }
  throw storeOpenError(label)
}

const namesOf = (tables: Table[]): string => tables.map(({ name }) => name).join()

async function serialColumns(sql: Sql, tables: Table[]) {
  return sql.all<{ name: string; field: string; sequence: string }>(
    `SELECT table_name AS name, column_name AS field, pg_get_serial_sequence(table_name, column_name) AS sequence
     FROM information_schema.columns
     WHERE table_schema = current_schema() AND is_identity = 'YES' AND table_name = ANY (string_to_array(?, ','))`,
    namesOf(tables),
  )
}
