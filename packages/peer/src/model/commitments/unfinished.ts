import type { Commitment, CommitmentOutcome } from '@a2a/absorption-store'
import { actors } from '../../context/actors.ts'
import type { ReadContext, Uses, WriteContext } from '../../context/services.ts'
import { findLesson } from '../lessons/lookup.ts'
import { isolatedBecause } from '../lessons/result.ts'
import { setStatus } from '../lessons/status.ts'

const batchSize = 100

/** Signs a lapse for each promise that is still open at its deadline. Any process on the store may do so. */
export async function endOverdueCommitments(services: Uses<'store' | 'transact' | 'now'>): Promise<void> {
  while ((await services.store.commitments.overdue(services.now(), 1)).length > 0) {
    await services.transact(actors.gate, async (write) => {
      for (const commitment of await write.read.commitments.overdue(write.nowMs, batchSize)) {
        const reason = commitment.attempt === 0 ? 'never_started' : 'never_ended'
        const why = 'its trial did not end by the deadline'
        await endUnfinished(write, { ...commitment, attempt: undefined }, { state: 'lapsed', reason }, why)
      }
    })
  }
}

/** Ends a commitment whose work was not done. The lesson of a trial is told `why`. */
export async function endUnfinished(
  write: WriteContext,
  claim: { id: string; attempt?: number },
  end: CommitmentOutcome,
  why: string,
): Promise<void> {
  const { delta_id, request } = (await write.tx.commitments.end(claim, end, write.audit)) ?? {}
  if (delta_id === undefined) return
  const state = isolatedBecause(`${why}; the operator's approval or another trial releases it`)
  await setStatus({ ...write, audit: { ...write.audit, request } }, await findLesson(write, delta_id), state)
}

/** A grant that has expired leaves its commitments standing, since they were admitted in time. A revoked one ends them. */
export async function isUnderRevokedGrant({ read }: ReadContext, { request }: Commitment): Promise<boolean> {
  const chain = request.authority?.chain
  return chain !== undefined && (await read.grants.firstRevoked(chain)) !== undefined
}

export const endAsRevoked = (write: WriteContext, commitment: Commitment): Promise<void> =>
  endUnfinished(
    write,
    { id: commitment.id },
    { state: 'failed', reason: 'revoked' },
    'the grant that it came under was revoked',
  )
