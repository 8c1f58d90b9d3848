import type { Refusal } from '@a2a/core'
import type { Route } from '@a2a/transport-http'
import { recordMessage } from '../context/record-message.ts'
import type { Services } from '../context/services.ts'
import { paths } from '../context/wire.ts'
import { admitJob, readJobRequest } from '../features/jobs/admit.ts'
import { isOpen, jobOf } from '../features/jobs/job.ts'
import { localJobOf, promiseRecordOf } from '../features/jobs/lookup.ts'
import { decideRequest, refuseRequest } from '../flows/receive/decide-request.ts'
import { admitReader } from '../flows/receive/read-request.ts'
import { verifyCredentials } from '../model/authority/enforce.ts'
import { endOverdueCommitments } from '../model/commitments/unfinished.ts'
import type { Worker } from '../model/commitments/worker.ts'
import { identifySender } from '../model/peers/sender.ts'
import { callRoute } from './routing.ts'

const noSuchJob: Refusal = { code: 'not_found', detail: 'you have no job with this id here' }

/** Jobs are for paired peers, and for holders of a grant. With any trusted root, all need a grant. */
export function jobRoutes(services: Services, worker: Worker | undefined): Route[] {
  return [
    callRoute(services, paths.jobs, async ({ message, caller, credentials, digest }) => {
      const presented = await verifyCredentials(services, credentials, digest)
      const sender = await identifySender(services, { caller, presented }, false)
      const request = readJobRequest(message)
      const asked = { sender, action: 'a2a.job', digest }
      if (request.refusal) return refuseRequest(services, asked, sender.refusal ?? request.refusal)

      // The name of a job that does not exist is the sender's text, which stays out of the record.
      const action = services.settings.jobs.has(request.action) ? request.action : asked.action
      const steps = { action: request.action, args: request.args }
      const admitted = await decideRequest(services, { ...asked, action, steps }, async (write) => {
        const admission = await admitJob(write, request, caller?.keys)
        if (!admission.refusal && !admission.isNew) await recordMessage(write, { kind: 'repeated' })
        return admission
      })
      if (admitted.refusal) return { refusal: admitted.refusal, record: admitted.record }
      worker?.wake()
      const { commitment, isNew, record } = admitted
      return {
        value: { job: jobOf(commitment) },
        record: isNew ? record : await promiseRecordOf(services, commitment),
      }
    }),

    callRoute(services, paths.jobStatus, async ({ message: { id }, caller, digest }) => {
      const sender = await admitReader(services, caller)
      const asked = { sender, action: 'a2a.job_status', digest }
      if (sender.refusal) return refuseRequest(services, asked, sender.refusal)
      await endOverdueCommitments(services)
      const commitment =
        typeof id === 'string' && /^\w+$/.test(id) ? await services.store.commitments.get(id) : undefined
      // Another's job looks like none at all.
      if (commitment?.sender !== sender.name) return refuseRequest(services, asked, noSuchJob)
      const record = isOpen(commitment) ? undefined : (await localJobOf(services.view(), commitment)).record
      return { value: { job: jobOf(commitment) }, record }
    }),
  ]
}
