import { trialKind } from '@a2a/absorption-store'
import { readRecord } from '@a2a/audit'
import { A2AError } from '@a2a/core'
import { actors } from '../../context/actors.ts'
import type { OutboundServices } from '../../context/services.ts'
import { endAsRevoked, isUnderRevokedGrant } from '../../model/commitments/unfinished.ts'
import { findRemotePeer } from '../../model/peers/remote-peer.ts'
import { findCommitment, promiseRecordOf, requireOpen } from './lookup.ts'
import { type JobAnswer, type JobOptions, sendJob } from './request.ts'

/** Workers keep off a job for this long while another operator is asked to take it. */
const handOverMs = 3 * 60_000

export async function handOver(
  services: OutboundServices,
  id: string,
  to: string,
  options?: Partial<JobOptions>,
): Promise<JobAnswer> {
  const successor = await findRemotePeer(services, to)
  const held = await services.transact(actors.local, async (write) => {
    const commitment = requireOpen(write, await findCommitment(write, id))
    if (commitment.kind === trialKind)
      throw new A2AError(
        'wrong_status',
        'a trial is evidence for its own peer alone, so it cannot be handed over',
      )
    if (!(await isUnderRevokedGrant(write, commitment)))
      return write.tx.commitments.holdForHandOver(id, write.nowMs + handOverMs)
    return void (await endAsRevoked(write, commitment))
  })
  if (held === undefined) throw new A2AError('revoked', `job ${id} has failed, as its grant was revoked`)

  let isGone = false
  try {
    const { kind: action, input: args = {}, deadline, grant } = held
    const promise = await promiseRecordOf(services, held)
    const job = { action, args, key: id, deadline_ms: Date.parse(deadline), promise }
    const order = { ...options, grant, delegate: grant ? (true as const) : undefined }
    const answer = await sendJob(services, successor, job, order)
    if (!answer.job) return answer
    const theirs = readRecord(answer.record)
    if (theirs?.claims.issuer !== successor.fingerprint)
      throw new A2AError('protocol_violation', `${successor.name} took the job without a signed promise`)
    const end = {
      state: 'handed_over',
      result: { to: successor.url, id: answer.job.id },
      successor: { operator: successor.fingerprint, record: theirs.hash },
    } as const
    isGone = true
    if (await services.transact(actors.local, ({ tx, audit }) => tx.commitments.end(held, end, audit)))
      return answer
    const overtaken = `${successor.name} took job ${id} as ${answer.job.id}, but by then it had lapsed or gone on here`
    throw new A2AError('wrong_status', overtaken)
  } finally {
    if (!isGone) await services.transact(actors.local, ({ tx, audit }) => tx.commitments.release(held, audit))
  }
}
