import type { ConsentRequest as StoredRequest } from '@a2a/absorption-store'
import { toName } from '@a2a/audit'
import { consentScope, type Missing, type VerifiedGrant } from '@a2a/authority'
import type { JsonObject } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import type { WriteContext } from '../../context/services.ts'
import { ownIssuer } from '../../context/trusted-roots.ts'

/** A person would not decide more than this. Further steps are refused all the same, and wait for a place. */
const maxWaitingPerWorkflow = 20

/** Puts a step before the operator, if the workflow is this peer's own. Asking again changes nothing. */
export async function requestConsent(
  write: WriteContext,
  { rootIssuer, workflow, holder, chain, leafHash, expiresAtMs }: VerifiedGrant,
  missing: Missing,
): Promise<StoredRequest | undefined> {
  const { tx, audit, nowMs } = write
  if (rootIssuer !== ownIssuer(write) || !canBeGranted(missing)) return undefined
  const id = requestId(leafHash, holder, missing)
  const known = await tx.consents.get(id, nowMs)
  if (known) return known

  const waiting = await tx.consents.list({ state: 'waiting', workflow }, nowMs, maxWaitingPerWorkflow)
  if (waiting.length >= maxWaitingPerWorkflow) return undefined
  const asked = { id, workflow, chain, sender: audit.actor, askedAtMs: nowMs, expiresAtMs }
  const request = { ...asked, state: 'waiting', missing: missing as JsonObject } as const
  await tx.grants.remember({ hash: leafHash, workflow: toName(workflow), chain })
  await tx.consents.forgetExpired(nowMs)
  await tx.consents.put(request)
  // The record names the step's request, so it must not read as if that had been allowed.
  const decision = { outcome: 'referred', reason: 'consent_requested' }
  await tx.events.append({ ...audit, kind: 'consent_requested', detail: { request: id }, decision })
  return request
}

/** The same step gets the same id, in whatever order its arguments came. */
export function requestId(leafHash: string, holder: string, missing: Missing): string {
  const sorted = missing.arguments.toSorted((a, b) => (a.name < b.name ? -1 : 1))
  return digestOf([leafHash, holder, { ...missing, arguments: sorted } as JsonObject]).slice(0, 16)
}

function canBeGranted(missing: Missing): boolean {
  try {
    return JSON.stringify(consentScope(missing)).length <= 4096
  } catch {
    return false
  }
}
