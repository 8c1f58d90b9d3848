import type { JsonObject } from '@a2a/core'
import { selectJson, upsertRow } from '../sql/rows.ts'
import { type Sql, type SqlValue, where } from '../sql/sql.ts'

/** A consent request asks a person to decide on a step that one of this peer's own grants does not cover. */
export type ConsentRequest = {
  /** Requests with the same holder, workflow and missing scope have the same id. */
  id: string
  state: 'waiting' | 'granted' | 'declined'
  workflow: string
  /** This is our name for the peer that asked. */
  sender: string
  /** This chain of grants did not cover the step. */
  chain: string
  missing: JsonObject
  askedAtMs: number
  expiresAtMs: number
  /** Once consent is given, this chain covers the step. */
  grant?: string
}

export type ConsentTable = ReturnType<typeof consentTable>
export type ConsentReader = Pick<ConsentTable, 'get' | 'list'>

/** Neither `get` nor `list` returns a request that has expired. */
export function consentTable(sql: Sql) {
  const select = (rest: string, ...values: SqlValue[]) =>
    selectJson<ConsentRequest>(sql, `SELECT record FROM consents ${rest}`, ...values)

  return {
    get: async (id: string, nowMs: number) => (await select('WHERE id = ? AND expires_at > ?', id, nowMs))[0],

    list(
      { state, workflow }: Partial<Pick<ConsentRequest, 'state' | 'workflow'>>,
      nowMs: number,
      limit: number,
    ) {
      const { clause, values } = where(
        ['expires_at > ?', nowMs],
        ['state = ?', state],
        ['workflow = ?', workflow],
      )
      return select(`${clause} ORDER BY asked_at, id LIMIT ?`, ...values, limit)
    },

    put(request: ConsentRequest) {
      const { id, state, workflow, askedAtMs: asked_at, expiresAtMs: expires_at } = request
      const record = JSON.stringify(request)
      return upsertRow(sql, 'consents', { id }, { state, workflow, asked_at, expires_at, record })
    },

    forgetExpired: (beforeMs: number) => sql.run('DELETE FROM consents WHERE expires_at < ?', beforeMs),
  }
}
