import type { Commitment } from '@a2a/absorption-store'
import { makesPromise, toName, verifyRecord } from '@a2a/audit'
import { abbreviate, isJsonObject, type JsonObject, type JsonValue, type Refusal } from '@a2a/core'
import { digestOf, readKeyChain } from '@a2a/crypto'
import { dayMs, hourMs } from '../../context/durations.ts'
import type { WriteContext } from '../../context/services.ts'
import { checkRevoked } from '../../model/authority/enforce.ts'
import type { Step } from '../../model/authority/steps.ts'
import { refusalForDenial } from '../../model/peers/presented-grant.ts'

const maxDeadlineMs = 30 * dayMs

export type JobRequest = Step & {
  /** The same key from the same sender gets the same job. */
  key?: string
  /** The deadline is in Unix milliseconds. It defaults to an hour from now, and is cut to 30 days. */
  deadline_ms?: number
  /** This chain ends in a grant for the receiver, for the job's subtasks. */
  grant?: string
  /** A hand-over carries the sender's own signed promise of this job. */
  promise?: string
}

type Admission = { commitment: Commitment; isNew: boolean; refusal?: undefined } | { refusal: Refusal }

const invalid = (detail: string): { refusal: Refusal } => ({ refusal: { code: 'schema_invalid', detail } })

export function readJobRequest(
  message: JsonObject,
): (JobRequest & { refusal?: undefined }) | { refusal: Refusal } {
  const { action, args = {}, key, deadline_ms, grant, promise } = message
  const isText = (value: JsonValue | undefined) => value === undefined || typeof value === 'string'
  if (typeof action !== 'string') return invalid('action: must be a string')
  if (!isJsonObject(args)) return invalid('args: must be an object')
  if (!isText(key) || !isText(grant) || !isText(promise))
    return invalid('key, grant and promise: must be strings')
  if (deadline_ms !== undefined && !Number.isSafeInteger(deadline_ms))
    return invalid('deadline_ms: must be a whole number')
  const deadline = deadline_ms === undefined ? undefined : Number(deadline_ms)
  return { action, args, key, grant, promise, deadline_ms: deadline }
}

/** `callerKeys` is the key chain that signed the request, against which a hand-over is checked. */
export async function admitJob(
  write: WriteContext,
  request: JobRequest,
  callerKeys?: string,
): Promise<Admission> {
  const { tx, settings, audit, nowMs } = write
  const { action: kind, args: input, grant } = request
  if (!settings.jobs.has(kind))
    return { refusal: { code: 'not_found', detail: `this peer runs no job called ${abbreviate(kind)}` } }

  const key = request.key === undefined ? undefined : digestOf(request.key)
  const known = key === undefined ? undefined : await tx.commitments.withKey(audit.actor, key)
  if (known?.kind === kind && (known.input_digest ?? digestOf(known.input ?? {})) === digestOf(input))
    return { commitment: known, isNew: false }
  if (known) return { refusal: { code: 'id_conflict', detail: 'you have used this key for another job' } }

  const deadlineMs = Math.min(request.deadline_ms ?? nowMs + hourMs, nowMs + maxDeadlineMs)
  if (deadlineMs <= nowMs) return invalid('deadline_ms: has passed')
  const takenOver = request.promise === undefined ? undefined : readHandOver(request, callerKeys)
  if (takenOver === null)
    return invalid('promise: must be your own signed promise of this action, these args and this deadline')
  const refusal =
    (await checkJobQuota(write)) ?? (grant === undefined ? undefined : await checkDelegation(write, grant))
  if (refusal) return { refusal }

  const job = { kind, input, key, grant, takenOver, sender: audit.actor, scheduledAtMs: nowMs, deadlineMs }
  return { commitment: await tx.commitments.admit(job, audit), isNew: true }
}

async function checkJobQuota({ tx, settings, audit }: WriteContext): Promise<Refusal | undefined> {
  const { openJobsPerSender, jobsPerSenderPerDay } = settings.limits
  if (
    Number.isFinite(openJobsPerSender) &&
    (await tx.commitments.countOpenJobs(audit.actor)) >= openJobsPerSender
  )
    return { code: 'quota_exceeded', detail: `${openJobsPerSender} of your jobs are open here already` }
  const counter = { name: 'jobs', sender: audit.actor }
  if ((await tx.counters.increment(counter, audit.atMs, dayMs)) > jobsPerSenderPerDay)
    return { code: 'quota_exceeded', detail: `more than ${jobsPerSenderPerDay} jobs a day` }
  return undefined
}

/** What is handed on has to be of use: this peer's, in force, and in the workflow that the request came under. */
async function checkDelegation(write: WriteContext, chain: string): Promise<Refusal | undefined> {
  const verdict = await write.authorizer().verifyChain(chain)
  if (verdict.outcome === 'deny')
    return refusalForDenial({ ...verdict, detail: `what you hand on: ${verdict.detail}` })
  const { holder, rootIssuer, workflow } = verdict.grant
  const under = write.audit.request?.authority
  const isOurs = holder === write.keyring.current().current.id
  if (isOurs && (!under || (under.root === toName(rootIssuer) && under.workflow === toName(workflow))))
    return checkRevoked(write, verdict.grant)
  return refusalForDenial({
    code: 'malformed',
    detail: "what you hand on must be for this peer's key, in the same workflow",
  })
}

function readHandOver({ promise, action, args, deadline_ms }: JobRequest, callerKeys = '') {
  const keys = readKeyChain(callerKeys)
  const verdict = keys && verifyRecord(promise, keys)
  if (!verdict?.ok) return null
  const { claims, hash } = verdict.record
  const isThisJob = makesPromise(claims) && claims.action === action && claims.subject === digestOf(args)
  return isThisJob && claims.commitment?.deadline_ms === deadline_ms
    ? { operator: claims.issuer, record: hash }
    : null
}
