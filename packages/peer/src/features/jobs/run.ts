import type { Commitment, CommitmentOutcome } from '@a2a/absorption-store'
import { toName } from '@a2a/audit'
import { A2AError, canonicalJson, isA2AError, parseJson } from '@a2a/core'
import { actors } from '../../context/actors.ts'
import { maxSendableBytes } from '../../context/limits.ts'
import type { Uses } from '../../context/services.ts'
import { ownIssuer } from '../../context/trusted-roots.ts'
import { endAsRevoked, isUnderRevokedGrant } from '../../model/commitments/unfinished.ts'
import { maxCrashes, Worker } from '../../model/commitments/worker.ts'

/** A peer with no handlers runs no jobs. */
export function startJobWorker(
  services: Uses<'store' | 'view' | 'transact' | 'keyring' | 'settings' | 'log' | 'now'>,
): Worker | undefined {
  const { jobs, limits } = services.settings
  if (jobs.size === 0) return undefined
  const run = (commitment: Commitment, signal: AbortSignal) => runJob(services, commitment, signal)
  return new Worker(services, { kinds: [...jobs.keys()], concurrency: limits.runningJobs, run })
}

async function runJob(
  services: Uses<'view' | 'transact' | 'keyring' | 'settings' | 'log'>,
  commitment: Commitment,
  signal: AbortSignal,
): Promise<void> {
  const end = (await isUnderRevokedGrant(services.view(), commitment))
    ? undefined
    : await attempt(services, commitment, signal)
  await services.transact(actors.gate, async (write) => {
    if (end) await write.tx.commitments.end(commitment, end, write.audit)
    else await endAsRevoked(write, commitment)
  })
}

async function attempt(
  services: Uses<'keyring' | 'settings' | 'log'>,
  commitment: Commitment,
  signal: AbortSignal,
): Promise<CommitmentOutcome> {
  const { id, kind, input: args = {}, attempt, crashes, sender, grant, request } = commitment
  const failed = (reason: string, error: string): CommitmentOutcome => ({
    state: 'failed',
    reason,
    result: { error },
  })
  if (crashes >= maxCrashes) return failed('crashed', `${maxCrashes} workers stopped while they ran it`)

  const { workflow, root } = request.authority ?? {}
  const isOwnWorkflow = root === toName(ownIssuer(services))
  try {
    const run = { id, args, attempt, sender, workflow, isOwnWorkflow, grant, signal }
    // A handler that ignores its signal must not hold up a shutdown.
    const result = await untilAborted(signal, async () => services.settings.jobs.get(kind)?.(run))
    const text = canonicalJson(result ?? null)
    if (Buffer.byteLength(text) > maxSendableBytes)
      throw new A2AError('result_too_large', `its result is larger than ${maxSendableBytes} bytes`)
    // The result is parsed inside what a reply wraps it in, so that one which is too deep to be read fails here.
    parseJson(`[[${text}]]`)
    return { state: 'completed', result: result ?? null }
  } catch (err) {
    signal.throwIfAborted()
    services.log.warn({ err, job: id }, 'a job failed')
    return failed('error', isA2AError(err) ? `${err.code}: ${err.message}` : 'its handler failed')
  }
}

function untilAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted()
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason), { once: true })
    work().then(resolve, reject)
  })
}
