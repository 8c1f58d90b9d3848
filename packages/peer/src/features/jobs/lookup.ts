import type { Commitment } from '@a2a/absorption-store'
import { readRecord } from '@a2a/audit'
import { A2AError, abbreviate } from '@a2a/core'
import type { ReadContext, Uses } from '../../context/services.ts'
import { isOpen, type Job, jobOf } from './job.ts'

/** This is a job or a trial here, with the latest signed record of it. */
export type LocalJob = Job & {
  sender: string
  asker?: string
  delta_id?: string
  scheduled_at: string
  record?: string
  /** This is that record's code, such as a trial's verdict or why it lapsed. */
  reason?: string
}

export async function promiseRecordOf(
  { store }: Uses<'store'>,
  { id }: Commitment,
): Promise<string | undefined> {
  return (await store.events.list({ commitment: id, limit: 1 }))[0]?.record
}

export async function findCommitment({ read }: ReadContext, id: string): Promise<Commitment> {
  const commitment = /^\w+$/.test(id) ? await read.commitments.get(id) : undefined
  if (commitment) return commitment
  throw new A2AError('job_not_found', `no job has the id ${abbreviate(id)}`)
}

export function requireOpen({ nowMs }: ReadContext, commitment: Commitment): Commitment {
  if (Date.parse(commitment.handing_over_until ?? '') > nowMs)
    throw new A2AError('wrong_status', `job ${commitment.id} is being handed over`)
  if (isOpen(commitment)) return commitment
  throw new A2AError('wrong_status', `job ${commitment.id} has ended already, as ${commitment.state}`)
}

export async function localJobOf({ read }: ReadContext, commitment: Commitment): Promise<LocalJob> {
  const { id, sender, delta_id, scheduled_at, request } = commitment
  const [latest] = await read.events.list({ commitment: id, first: 'newest', limit: 1 })
  const record = latest?.record
  const reason = readRecord(record)?.claims.reason
  return { ...jobOf(commitment), sender, asker: request.asker, delta_id, scheduled_at, record, reason }
}
