import { randomBytes } from 'node:crypto'
import { A2AError } from '@a2a/core'
import type { Identity } from '@a2a/crypto'
import { signJwsAsync, toSigningInput } from '@a2a/crypto/jws'
import { sha256 } from '../hash.ts'
import { keyIndexOf } from '../keys.ts'
import { tryCanonicalJson } from '../shape.ts'
import { headerJson } from '../signed-claims.ts'
import { recordKind } from './claims.ts'
import type { AuditRecord, Decision, Head, RecordClaims, TreeHead } from './types.ts'

export type SealedRecords = { records: AuditRecord[]; head: Head }

/**
 * Chains the decisions onto `head` in one synchronous pass, then signs them in parallel off the main thread.
 * Show a record to nobody until it is stored: two records with one `seq` prove a fork.
 *
 * @throws A2AError `invalid_decision`, or `stale_key` if the last record was signed by a key that `identity` lacks.
 */
export async function sealRecords(
  head: Head,
  decisions: readonly Decision[],
  identity: Identity,
  nowMs: number = Date.now(),
): Promise<SealedRecords> {
  const sealing = sealRecordsPipelined(head, decisions, identity, nowMs)
  return { records: await sealing.records, head: sealing.head }
}

/** Seals as `sealRecords` does, but returns the new head at once, so that more can be chained while these are being signed. */
export function sealRecordsPipelined(
  head: Head,
  decisions: readonly Decision[],
  identity: Identity,
  nowMs: number,
): { head: Head; records: Promise<AuditRecord[]> } {
  checkSigner(head, identity)
  const header = headerJson(recordKind, identity)
  const { fingerprint: issuer, current } = identity
  const { epoch } = head
  const time_ms = Math.floor(nowMs)

  let { prev } = head
  const records = decisions.map((decision, index): AuditRecord => {
    const place = { issuer, epoch, seq: head.size + index, prev, time_ms }
    // On Node 20, a spread here makes the record five times as slow to build and write.
    const claims: RecordClaims = Object.assign({}, decision, place)
    const payload = tryCanonicalJson(recordKind.shape, claims, 'it')
    if (typeof payload !== 'string')
      throw new A2AError('invalid_decision', `decision ${index + 1} cannot be recorded: ${payload.problem}`)
    const signingInput = toSigningInput(header, payload)
    prev = sha256(signingInput)
    return { jws: signingInput, hash: prev, kid: current.id, claims }
  })

  const signing = Promise.all(records.map(({ jws }) => signJwsAsync(jws, identity))).then((signed) => {
    for (const [index, record] of records.entries()) record.jws = signed[index] as string
    return records
  })
  const last = records.at(-1)
  return { records: signing, head: last ? headAfter(last) : head }
}

/** A step back to an older key would make every later export fail. */
export function checkSigner(head: Head, identity: Identity): void {
  if (head.kid !== undefined && keyIndexOf(identity, head.kid) < 0) {
    throw new A2AError(
      'stale_key',
      `the log was last signed by key ${head.kid}: this identity is another's, or dates from before a rotation`,
    )
  }
}

export const headAfter = ({ claims, hash, kid }: AuditRecord): Head => ({
  epoch: claims.epoch,
  size: claims.seq + 1,
  prev: hash,
  kid,
})

/** This is the reason with which an issuer opens what is, as far as it knows, its first epoch. Any other marks a restart. */
export const newLogReason = 'new_log'

export type NewEpoch = {
  /** This is `new_log`, or a code for why the log starts again, such as `restored`. */
  reason: string
  previous?: TreeHead
  /** The epoch's id is random unless it is given. */
  epoch?: string
}

/** Returns the head of an empty epoch, and the decision that has to be sealed onto it first. */
export function newEpoch({ reason, previous, epoch = randomBytes(16).toString('hex') }: NewEpoch): {
  head: Head
  opening: Decision
} {
  return {
    head: { epoch, size: 0 },
    opening: {
      outcome: 'epoch_opened',
      action: 'open_epoch',
      asker: 'operator',
      reason,
      previous: previous && { epoch: previous.epoch, size: previous.size, root: previous.root },
    },
  }
}
