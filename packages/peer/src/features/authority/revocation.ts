import type { KnownPeer } from '@a2a/absorption-store'
import { toName } from '@a2a/audit'
import { revokeGrant } from '@a2a/authority'
import type { JsonValue, Refusal } from '@a2a/core'
import { readKeyChain } from '@a2a/crypto'
import { keyName } from '../../context/actors.ts'
import { dayMs } from '../../context/durations.ts'
import type { WriteContext } from '../../context/services.ts'
import { authorityOf } from '../../model/authority/enforce.ts'
import { readChain } from '../../model/authority/wallet.ts'
import { refusalForDenial } from '../../model/peers/presented-grant.ts'

/** A holder can make and revoke grants without end. The root's issuer is trusted not to. */
const maxByHoldersPerDay = 1000

/** We look through this many of a workflow's grants and consents for those below a revoked one. */
const maxBelow = 10_000

export type RevokedGrant = {
  hash: string
  workflow: string
  /** These are signed, so anyone can pass them on to a peer that may be shown the grant. */
  statements: string[]
  /** These peers will hear of it at the next sync. */
  told: string[]
}

/** Revokes a grant that this peer signed, or one below it. The consents given for those go with it. */
export async function revoke(write: WriteContext, chain: string, depth?: number): Promise<RevokedGrant> {
  const statement = revokeGrant({ chain, revoker: write.keyring.current(), depth })
  const { workflow, rootIssuer, hops, leaf } = readChain(chain)
  const revoked = (depth === undefined ? undefined : hops[depth]) ?? leaf
  const { hash, expiresAt } = revoked
  const authority = authorityOf({ rootIssuer, workflow, hops: hops.slice(0, hops.indexOf(revoked) + 1) })
  const audit = { ...write.audit, request: { action: 'revoke', authority } }
  const revocation = { hash, workflow, statement, keepUntilMs: Date.parse(expiresAt) }
  const told = await apply({ ...write, audit }, revocation)

  const consents = await endConsents(write, workflow, hash)
  return {
    hash,
    workflow,
    statements: [statement, ...consents.flatMap((also) => also.statements)],
    told: [...new Set([...told, ...consents.flatMap((also) => also.told)])],
  }
}

/** A consent is a root of its own, so it has to be revoked beside the grant that it was given for. */
async function endConsents(write: WriteContext, workflow: string, hash: string): Promise<RevokedGrant[]> {
  const revoked: RevokedGrant[] = []
  for (const consent of await write.read.consents.list({ workflow }, write.nowMs, maxBelow)) {
    if (consent.state === 'declined' || !includes(consent.chain, hash)) continue
    await write.tx.consents.put({ ...consent, state: 'declined', grant: undefined })
    if (consent.grant !== undefined) revoked.push(await revoke(write, consent.grant))
  }
  return revoked
}

/** Shuts out every chain that runs through a key of this peer's, for as long as it stays removed. */
export async function blockKeysOf(
  { tx }: WriteContext,
  { keys = '', fingerprint }: KnownPeer,
): Promise<void> {
  const ids = readKeyChain(keys)?.keys.map(({ id }) => id) ?? (fingerprint ? [fingerprint] : [])
  for (const id of ids) await tx.grants.revoke(keyName(id), Number.MAX_SAFE_INTEGER)
}

/** A statement vouches for itself, so it may come from anyone. */
export async function receiveRevocation(
  write: WriteContext,
  statement: JsonValue | undefined,
): Promise<Refusal | undefined> {
  const { tx, authorizer, nowMs } = write
  const revocation = await authorizer().verifyRevocation(statement)
  if (revocation.outcome === 'deny') return refusalForDenial(revocation)
  const { grantHash: hash, workflow, keepUntilMs, revoker, isByRoot } = revocation
  if (keepUntilMs <= nowMs || (await tx.grants.firstRevoked([hash]))) return undefined

  const counter = { name: 'revocations', sender: toName(revocation.rootIssuer), subject: workflow }
  if (!isByRoot && (await tx.counters.increment(counter, nowMs, dayMs)) > maxByHoldersPerDay) {
    const detail = `more than ${maxByHoldersPerDay} revocations a day in one workflow; have its root revoked`
    return { code: 'quota_exceeded', detail }
  }
  const audit = { ...write.audit, request: { ...write.audit.request, action: 'revoke', asker: revoker } }
  await apply({ ...write, audit }, { hash, workflow, keepUntilMs, statement: String(statement) })
  await endConsents(write, workflow, hash)
  return undefined
}

type Revocation = { hash: string; workflow: string; keepUntilMs: number; statement: string }

/** Passes the statement on to each peer that we handed the grant to, so that it follows the chain down. */
async function apply(
  { tx, audit, nowMs }: WriteContext,
  { hash, workflow, keepUntilMs, statement }: Revocation,
) {
  const decision = { outcome: 'revoked', subject: hash }
  if (await tx.grants.revoke(hash, keepUntilMs))
    await tx.events.append({ ...audit, kind: 'grant_revoked', decision })
  const told = new Set<string>()
  const issued = await tx.grants.live({ role: 'issued', workflow: toName(workflow) }, nowMs, maxBelow)
  for (const { peer, chain } of issued) {
    if (peer === undefined || !includes(chain, hash) || (await tx.peers.get(peer))?.is_removed) continue
    await tx.outbox.add({ peer, kind: 'revocation', subject: hash, body: { statement } })
    told.add(peer)
  }
  return [...told]
}

const includes = (chain: string, hash: string): boolean =>
  readChain(chain).hops.some((hop) => hop.hash === hash)
