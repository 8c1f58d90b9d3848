import type { CopyEndpoint } from '../backend/copy-endpoint.ts'
import { queueErasures } from '../schema/format-2.ts'
import { overwriteOnConflict } from '../sql/rows.ts'
import { insertRows } from '../sql/sql.ts'
import { pagesOf } from './pages.ts'
import { schemaTables } from './tables.ts'

/** Each row of these tables only ever takes something away: a lesson, a grant, or the use of a key. */
const withdrawals = ['retractions', 'revocations', 'author_keys']

/** Copies the withdrawals of the `replaced` store to the `restored` one, marks the same invites as redeemed, and commits. */
export async function keepWithdrawnRows(
  replaced: CopyEndpoint,
  restored: CopyEndpoint,
  signal?: AbortSignal,
): Promise<void> {
  for (const table of (await schemaTables()).filter(({ name }) => withdrawals.includes(name))) {
    const { name, columns, key } = table
    const replace = overwriteOnConflict(key, columns)
    for await (const page of pagesOf(replaced.sql, table, signal))
      await insertRows(restored.sql, `${name} (${columns.join()})`, page, replace)
  }

  await restored.sql.run(queueErasures)
  const invites = await replaced.sql.all<{ digest: string; record: string }>(
    'SELECT digest, record FROM invites',
  )
  for (const { digest, record } of invites) {
    if (JSON.parse(record).redeemed_by !== undefined)
      await restored.sql.run('UPDATE invites SET record = ? WHERE digest = ?', record, digest)
  }
  await restored.commit()
}
