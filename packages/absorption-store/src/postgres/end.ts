import { A2AError } from '@a2a/core'
import type { Access, End, Serials } from '../copy/end.ts'
import type { Table } from '../copy/tables.ts'
import { readStoredKey } from '../keyring.ts'
import { migrate } from '../migrate.ts'
import type { Sql } from '../sql.ts'
import type { Address } from './address.ts'
import { PostgresConnection } from './connection.ts'
import { inspect, migrations } from './inspect.ts'
import { postgresPostings } from './postings.ts'
import { copyTimeouts } from './timeouts.ts'

export async function postgresEnd(address: Address, access: Access): Promise<End> {
  const sql = new PostgresConnection(address, copyTimeouts)
  try {
    await (access === 'snapshot' ? sql.beginSnapshot() : sql.begin())
    const holds = await inspect(sql, address)
    if (holds !== 'current' && access === 'snapshot') {
      const why =
        holds === 'nothing' ? 'holds no store' : 'holds an older format, which any other command upgrades'
      throw new A2AError('store_unusable', `${address.label} ${why}`)
    }
    if (holds !== 'current') await migrate(sql, migrations)
    // A table that was filled in this transaction is counted and indexed best by a scan.
    await sql.run('SET LOCAL enable_seqscan = on')
  } catch (error) {
    await sql.close()
    throw error
  }

  return {
    label: address.label,
    sql,
    key: () => readStoredKey(sql),

    async serials(tables) {
      const serials: Serials = new Map()
      for (const { name, sequence } of await serialColumns(sql, tables)) {
        const query = `SELECT last_value - (NOT is_called)::integer AS last FROM ${sequence}`
        serials.set(name, (await sql.get<{ last: number }>(query))?.last ?? 0)
      }
      return serials
    },

    async clear(tables) {
      await sql.run(`TRUNCATE ${namesOf(tables)}`)
    },

    async complete(tables, serials) {
      for (const { name, field } of await serialColumns(sql, tables)) {
        const held = await sql.get<{ last: number | null }>(`SELECT max(${field}) AS last FROM ${name}`)
        const next = Math.max(held?.last ?? 0, Number(serials.get(name) ?? 0)) + 1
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

const namesOf = (tables: Table[]): string => tables.map(({ name }) => name).join()

async function serialColumns(sql: Sql, tables: Table[]) {
  return sql.all<{ name: string; field: string; sequence: string }>(
    `SELECT table_name AS name, column_name AS field, pg_get_serial_sequence(table_name, column_name) AS sequence
     FROM information_schema.columns
     WHERE table_schema = current_schema() AND is_identity = 'YES' AND table_name = ANY (string_to_array(?, ','))`,
    namesOf(tables),
  )
}
