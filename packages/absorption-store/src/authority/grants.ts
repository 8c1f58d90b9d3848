import { insertRow, selectColumn, selectValue } from '../sql/rows.ts'
import { placeholders, type Sql, where } from '../sql/sql.ts'

export type GrantRole = 'held' | 'issued'

/** This is a chain of grants that this peer holds, or whose last grant it signed. */
export type StoredGrant = {
  /** This is the hash of the chain's last grant. */
  hash: string
  role: GrantRole
  /** A held chain is shown only to this peer, and an issued one was sent to it. */
  peer?: string
  workflow: string
  expiresAtMs: number
  chain: string
}

export type GrantFilter = Partial<Pick<StoredGrant, 'hash' | 'role' | 'peer' | 'workflow'>>

export type GrantTable = ReturnType<typeof grantTable>
export type GrantReader = Pick<GrantTable, 'live' | 'firstRevoked' | 'remembered'>

const maxRememberedPerWorkflow = 200

export function grantTable(sql: Sql) {
  return {
    /** Lists the grants that have not expired, newest first. */
    async live(
      { hash, role, peer, workflow }: GrantFilter,
      nowMs: number,
      limit: number,
    ): Promise<StoredGrant[]> {
      const { clause, values } = where(
        ['expires_at > ?', nowMs],
        ['hash = ?', hash],
        ['role = ?', role],
        ['peer = ?', peer],
        ['workflow = ?', workflow],
      )
      const rows = await sql.all<Required<StoredGrant>>(
        `SELECT hash, role, peer, workflow, expires_at AS "expiresAtMs", chain FROM grants ${clause}
         ORDER BY seq DESC LIMIT ?`,
        ...values,
        limit,
      )
      return rows.map((row) => ({ ...row, peer: row.peer || undefined }))
    },

    async firstRevoked(hashes: readonly string[]) {
      const query = `SELECT hash FROM revocations WHERE hash IN (${placeholders(hashes)})`
      const revoked = await selectColumn(sql, query, ...hashes)
      return hashes.find((hash) => revoked.includes(hash))
    },

    /** Lists the chains that `remember` has stored for a workflow. */
    remembered: (workflow: string) =>
      selectColumn(sql, 'SELECT chain FROM seen_chains WHERE workflow = ?', workflow),

    /** Keeps a chain for good, since the log names it only by its hashes. It does nothing once the workflow is at its limit. */
    async remember({ hash, workflow, chain }: Pick<StoredGrant, 'hash' | 'workflow' | 'chain'>) {
      if (await sql.get('SELECT 1 FROM seen_chains WHERE workflow = ? AND hash = ?', workflow, hash)) return
      const kept = await selectValue(sql, 'SELECT count(*) FROM seen_chains WHERE workflow = ?', workflow)
      if (Number(kept) < maxRememberedPerWorkflow)
        await insertRow(sql, 'seen_chains', { workflow, hash, chain })
    },

    /** Returns false if the grant is stored already. */
    add: ({ hash, role, peer = '', workflow, expiresAtMs: expires_at, chain }: StoredGrant) =>
      insertRow(sql, 'grants', { hash, role, peer, workflow, expires_at, chain }, 'ON CONFLICT DO NOTHING'),

    /** Returns false if the grant was revoked before. */
    revoke: (hash: string, keepUntilMs: number) =>
      insertRow(sql, 'revocations', { hash, keep_until: keepUntilMs }, 'ON CONFLICT DO NOTHING'),

    async forgetExpired(beforeMs: number) {
      await sql.run('DELETE FROM grants WHERE expires_at < ?', beforeMs)
      await sql.run('DELETE FROM revocations WHERE keep_until < ?', beforeMs)
    },
  }
}
