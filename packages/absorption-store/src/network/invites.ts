import { formatJson } from '@a2a/core'
import { selectJson, upsertRow } from '../sql/rows.ts'
import { hashedKey, type Sql, type SqlValue } from '../sql/sql.ts'
import type { KnownPeer } from './peers.ts'

export type Invite = Pick<KnownPeer, 'trust' | 'trust_recorded' | 'share_rule'> & {
  expires_at_ms: number
  /** The new peer gets this name, if the operator has chosen one. */
  name?: string
  /** This is true if the invite's code names an address beyond loopback. */
  is_remote?: boolean
  /** The peer with this fingerprint redeemed the invite. */
  redeemed_by?: string
}

/** Only a digest of each secret is kept, so a copy of the store lets nobody join. */
export function inviteTable(sql: Sql) {
  const select = (condition: string, value: SqlValue) =>
    selectJson<Invite>(sql, `SELECT record FROM invites WHERE ${condition}`, value)

  return {
    get: async (secret: string) => (await select('digest = ?', hashedKey(secret)))[0],

    put(secret: string, invite: Invite) {
      const row = { expires_at: invite.expires_at_ms, record: formatJson(invite) }
      return upsertRow(sql, 'invites', { digest: hashedKey(secret) }, row)
    },

    anyUnexpired: async (nowMs: number) => (await select('expires_at > ?', nowMs)).length > 0,

    /** Lists the invites that have not expired, including the redeemed ones. */
    unexpired: (nowMs: number) => select('expires_at > ?', nowMs),

    forgetExpired: (beforeMs: number) => sql.run('DELETE FROM invites WHERE expires_at < ?', beforeMs),
  }
}
