import { readJwks, verifyExport, verifyRecord } from '@a2a/audit'
import { expect } from 'vitest'

export async function all(items) {
  const list = []
  for await (const item of items) list.push(item)
  return list
}

/** What a record says, once it has verified under the peer's public keys alone. */
export function claimsBy(peer, record) {
  const verdict = verifyRecord(record, readJwks(peer.audit.jwks()))
  expect(verdict).toMatchObject({ ok: true })
  return verdict.record.claims
}

export const decisionsOf = async (peer, query) =>
  (await all(peer.audit.query(query))).map(({ claims }) => claims)

export async function verifiedLog(peer, filter) {
  const verdict = await verifyExport(peer.audit.export(filter), readJwks(peer.audit.jwks()))
  expect(verdict).toMatchObject({ ok: true })
  return verdict.summary
}
