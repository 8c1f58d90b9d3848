import { openMerkleTree, type TreeHead } from '@a2a/audit'
import { A2AError } from '@a2a/core'
import type { Identity } from '@a2a/crypto'
import { logStorage } from '../audit/log-storage.ts'
import type { CopyEndpoint, Table } from '../backend/copy-endpoint.ts'
import { keyFileIn } from '../keys/key-file.ts'
import { storeKey } from '../keys/keyring.ts'
import { selectColumn, selectValue } from '../sql/rows.ts'
import { insertRows, type Sql } from '../sql/sql.ts'
import { pagesOf } from './pages.ts'
import { schemaTables } from './tables.ts'

export type CopyOptions = { signal?: AbortSignal }

/** This reports what was copied. Its keys are spelled as on the wire, because front ends print it as it is. */
export type CopyReport = {
  fingerprint: string
  /** Maps each table to its number of rows. */
  rows: Record<string, number>
  /** The checkpoint marks the end of the log. An empty log has none. */
  checkpoint?: TreeHead
}

/**
 * Makes `target` hold what `source` does, with `key`, and checks that. It commits nothing.
 *
 * @throws A2AError `copy_mismatch`
 */
export async function copyStore(
  source: CopyEndpoint,
  target: CopyEndpoint,
  key: Identity,
  { signal }: CopyOptions,
): Promise<CopyReport> {
  const tables = await schemaTables(source.format)
  const rows: CopyReport['rows'] = {}
  const mismatch = (what: string) =>
    new A2AError(
      'copy_mismatch',
      `the copy of ${source.label} differs in ${what}, so the store may be damaged`,
    )

  await target.clear(tables)
  for (const table of tables) {
    for await (const page of pagesOf(source.sql, table, signal))
      await insertRows(target.sql, `${table.name} (${table.columns.join()})`, page)
    const count = await countRows(source.sql, table)
    if (count !== (await countRows(target.sql, table))) throw mismatch(`its number of ${table.name}`)
    rows[table.name] = count
  }
  await target.complete(tables, await source.serials(tables))
  await storeKey(target.sql, key)

  const expected = await treeHeads(source.sql, 'saved subtrees')
  if (JSON.stringify(expected) !== JSON.stringify(await treeHeads(target.sql, 'every record')))
    throw mismatch("its log's checkpoint")
  signal?.throwIfAborted()
  return { fingerprint: key.fingerprint, rows, checkpoint: expected.at(-1) }
}

const countRows = async (sql: Sql, { name }: Table): Promise<number> =>
  Number(await selectValue(sql, `SELECT count(*) FROM ${name}`))

/** Computes the tree head of every epoch. A copy's saved subtrees were copied too, so they prove nothing about its records. */
async function treeHeads(sql: Sql, from: 'saved subtrees' | 'every record'): Promise<TreeHead[]> {
  const heads: TreeHead[] = []
  const issuers = 'SELECT issuer FROM epochs GROUP BY issuer ORDER BY max(first_seq)'
  for (const issuer of await selectColumn(sql, issuers)) {
    const saved = logStorage(sql, () => issuer)
    const storage = from === 'every record' ? { ...saved, subtrees: async () => [] } : saved
    for (const { epoch, size } of await storage.epochs())
      heads.push({ epoch, size, root: await openMerkleTree(storage, { epoch, size }).root() })
  }
  return heads
}

/**
 * Returns the key that goes with a copy. A store that has signed nothing may have none yet, and gets one in `home`.
 *
 * @throws A2AError `invalid_identity`, since a copy with another key would look whole and belong to another peer.
 */
export async function keyToCopy(source: CopyEndpoint, home: string): Promise<Identity> {
  const key = await source.key()
  const signer = await selectValue(source.sql, 'SELECT issuer FROM epochs ORDER BY first_seq DESC LIMIT 1')
  if (signer === undefined) return key ?? keyFileIn(home).current()
  if (key?.fingerprint === signer) return key
  throw new A2AError(
    'invalid_identity',
    `the log of ${source.label} is signed by ${signer}, but the key is ${key?.fingerprint ?? 'missing'}: put that one back first`,
  )
}
