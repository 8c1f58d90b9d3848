import { setTimeout as sleep } from 'node:timers/promises'
import { type Commitment, type CommitmentFilter, type RequestFacts, trialKind } from '@a2a/absorption-store'
import { decisionProblem, readRecord, toCode } from '@a2a/audit'
import { A2AError, abbreviate, checkContent, reasonFor } from '@a2a/core'
import { authorityOf } from '../authority/enforce.ts'
import { identifyProven, type Proven } from '../authority/grants.ts'
import { chainAuthority } from '../authority/wallet.ts'
import { endAsRevoked, endUndone, isRevoked, lapseOverdue } from '../commitments/lapse.ts'
import { pollEveryMs, type Worker } from '../commitments/worker.ts'
import { findLesson } from '../lessons/lookup.ts'
import { whyNeverUsed } from '../lessons/policy.ts'
import { setStanding } from '../lessons/standing.ts'
import { findCallee } from '../network/callee.ts'
import { actors, type Change, change, type Parts, type View, viewOf } from '../parts.ts'
import { awaitingTrial, nextTrialSlot, queueTrial } from '../trials/schedule.ts'
import { admitJob } from './admit.ts'
import { isOpen, type Job, jobOf } from './job.ts'
import { awaitJob, fetchJob, type JobAnswer, type JobOrder, requestJob, sendJob } from './request.ts'

/** How long workers keep off a job while another operator is asked to take it. */
const handOverMs = 3 * 60_000

/** For a front end that admits work for others. */
type OnBehalf = {
  /** Who asked, and under whose authority. */
  request?: Omit<RequestFacts, 'action'>
  /** The holder of a grant, who is then the asker, and a job's sender. */
  holder?: Proven
}

export type LocalOrder = Pick<JobOrder, 'action' | 'args' | 'key' | 'withinMs'> &
  OnBehalf & {
    /** A chain that this peer holds, for the job's subtasks. */
    grant?: string
  }

/** A job or a trial here, with the latest signed record of it. */
export type OwnJob = Job & {
  sender: string
  asker?: string
  delta_id?: string
  scheduled_at: string
  record?: string
  /** That record's code, such as a trial's verdict or why it lapsed. */
  reason?: string
}

type At = {
  /** The name or URL of the peer that has the job. Default: this one. */
  at?: string
  signal?: AbortSignal
}

/** Long work under a signed promise. The promise and its grant outlive a worker; the worker's progress does not. */
export type Jobs = {
  /** The actions that this peer has handlers for. */
  actions(): string[]
  /** Promises work of this peer's own. `record` is the promise. */
  admit(order: LocalOrder): Promise<OwnJob>
  /**
   * Promises a received lesson's trial to someone who is not the operator: within its sender's ration, and only if
   * it has had none, so that nobody can repeat trials until one passes. No error quotes the lesson.
   */
  admitTrial(id: string, behalf?: OnBehalf): Promise<OwnJob>
  /** Asks another peer, by its name or URL. A refusal is returned. */
  request(to: string, order: JobOrder): Promise<JobAnswer>
  get(id: string): Promise<OwnJob>
  get(id: string, where: At): Promise<Job & { record?: string }>
  /** Resolves once the job has ended. `record` is then its signed outcome, lapse or hand-over. */
  wait(id: string, where?: At): Promise<Job & { record?: string }>
  /** Trials too, newest first. */
  list(filter?: CommitmentFilter & { limit?: number }): Promise<OwnJob[]>
  cancel(id: string): Promise<OwnJob>
  /** Has another operator go on with it, under the same deadline and grant. If that one refuses, it stays here. */
  handOver(id: string, to: string, options?: Pick<JobOrder, 'consentFrom' | 'signal'>): Promise<JobAnswer>
}

export function createJobs(parts: Parts, worker: Worker | undefined, closing: AbortSignal): Jobs {
  const { store, settings, now } = parts

  async function get(id: string, { at, signal }: At = {}) {
    if (at !== undefined) return flat(await fetchJob(parts, await findCallee(parts, at), id, signal))
    await lapseOverdue(parts)
    return ownJobOf(viewOf(parts), await findCommitment(viewOf(parts), id))
  }

  const promised = async (commitment: Commitment): Promise<OwnJob> => ({
    ...(await ownJobOf(viewOf(parts), commitment)),
    record: await promiseOf(parts, commitment),
    reason: undefined,
  })

  return {
    actions: () => [...settings.jobs.keys()],

    async admit({ action, args = {}, withinMs, request, holder, ...order }) {
      const authority =
        request?.authority ?? (order.grant === undefined ? undefined : chainAuthority(order.grant))
      // A record that cannot be signed would fail every write that shares its commit.
      const facts = {
        outcome: 'admitted',
        action: 'job',
        asker: request?.asker ?? 'operator',
        request: request?.digest,
      }
      const problem = decisionProblem({ ...facts, authority })
      if (problem) throw new A2AError('invalid_option', `request: ${problem}`)
      const behalf = await behalfFor(parts, action, { request: { ...request, authority }, holder })
      const deadline_ms = withinMs === undefined ? undefined : Math.ceil(now() + withinMs)
      const admission = await change(parts, behalf, (admitting) =>
        admitJob(admitting, { ...order, action, args, deadline_ms }),
      )
      if (admission.refusal)
        throw new A2AError('refused', reasonFor(admission.refusal), { cause: admission.refusal })
      worker?.wake()
      return promised(admission.commitment)
    },

    async admitTrial(id, behalf = {}) {
      await lapseOverdue(parts)
      const asking = await behalfFor(parts, trialKind, behalf)
      return promised(await change(parts, asking, (admitting) => admitFirstTrial(admitting, id)))
    },

    request: (to, order) => requestJob(parts, to, order),
    get: get as Jobs['get'],

    async wait(id, { at, signal: given } = {}) {
      const signal = given ? AbortSignal.any([given, closing]) : closing
      if (at !== undefined) return flat(await awaitJob(parts, at, id, signal))
      for (;;) {
        signal.throwIfAborted()
        const job = await get(id)
        if (!isOpen(job)) return job
        await (worker?.anyEnds(pollEveryMs) ?? sleep(pollEveryMs))
      }
    },

    async list({ limit = 100, ...filter } = {}) {
      await lapseOverdue(parts)
      return Promise.all(
        (await store.commitments.list(filter, limit)).map((each) => ownJobOf(viewOf(parts), each)),
      )
    },

    async cancel(id) {
      await change(parts, actors.local, async (cancelling) => {
        demandOpen(cancelling, await findCommitment(cancelling, id))
        await endUndone(
          cancelling,
          { id },
          { state: 'cancelled', reason: 'cancelled' },
          'its trial was cancelled',
        )
      })
      return get(id) as Promise<OwnJob>
    },

    handOver: (id, to, options) => handOver(parts, id, to, options),
  }
}

async function behalfFor(parts: Parts, action: string, { request, holder }: OnBehalf) {
  const proven = holder && { asker: holder.grant.holder, authority: authorityOf(holder.grant) }
  const actor = holder ? (await identifyProven(parts, holder)).name : actors.local
  return { actor, request: { ...request, ...proven, action: toCode(action) } }
}

async function admitFirstTrial(admitting: Change, id: string): Promise<Commitment> {
  const { tx, cause, nowMs } = admitting
  const lesson = await findLesson(admitting, id)
  const { delta_id, status, origin, packet, sender } = lesson
  if (status !== 'isolated')
    throw new A2AError('wrong_status', `${delta_id} is ${status}; only an isolated lesson can be tried`)
  if (origin !== 'received' || whyNeverUsed(packet) || checkContent(packet))
    throw new A2AError('never_used', `${delta_id} is held for the operator's review, and not for a trial`)
  if ((await tx.trials.ofLesson(delta_id)).some(({ state, attempt }) => state !== 'lapsed' || attempt > 0))
    throw new A2AError(
      'already_tried',
      `${delta_id} has been given a trial; only the operator can order another`,
    )

  const slotMs = await nextTrialSlot({ ...admitting, cause: { ...cause, actor: sender } })
  await setStanding(admitting, lesson, awaitingTrial(slotMs, nowMs))
  return findCommitment(admitting, await queueTrial(admitting, lesson, slotMs))
}

const flat = ({ job, record }: { job: Job; record?: string }) => ({ ...job, record })

async function handOver(
  parts: Parts,
  id: string,
  to: string,
  options?: Partial<JobOrder>,
): Promise<JobAnswer> {
  const successor = await findCallee(parts, to)
  const held = await change(parts, actors.local, async (seizing) => {
    const commitment = demandOpen(seizing, await findCommitment(seizing, id))
    if (commitment.kind === trialKind)
      throw new A2AError(
        'wrong_status',
        'a trial is evidence for its own peer alone, so it cannot be handed over',
      )
    if (!(await isRevoked(seizing, commitment)))
      return seizing.tx.commitments.seize(id, seizing.nowMs + handOverMs)
    return void (await endAsRevoked(seizing, commitment))
  })
  if (held === undefined) throw new A2AError('revoked', `job ${id} has failed, as its grant was revoked`)

  let isGone = false
  try {
    const { kind: action, input: args = {}, deadline, grant } = held
    const job = {
      action,
      args,
      key: id,
      deadline_ms: Date.parse(deadline),
      promise: await promiseOf(parts, held),
    }
    const answer = await sendJob(parts, successor, job, {
      ...options,
      grant,
      delegate: grant ? true : undefined,
    })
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
    if (await change(parts, actors.local, ({ tx, cause }) => tx.commitments.end(held, end, cause)))
      return answer
    const overtaken = `${successor.name} took job ${id} as ${answer.job.id}, but by then it had lapsed or gone on here`
    throw new A2AError('wrong_status', overtaken)
  } finally {
    if (!isGone) await change(parts, actors.local, ({ tx, cause }) => tx.commitments.release(held, cause))
  }
}

export async function promiseOf({ store }: Parts, { id }: Commitment): Promise<string | undefined> {
  return (await store.events.list({ commitment: id, limit: 1 }))[0]?.record
}

async function findCommitment({ read }: View, id: string): Promise<Commitment> {
  const commitment = /^\w+$/.test(id) ? await read.commitments.get(id) : undefined
  if (commitment) return commitment
  throw new A2AError('job_not_found', `no job has the id ${abbreviate(id)}`)
}

function demandOpen({ nowMs }: View, commitment: Commitment): Commitment {
  if (Date.parse(commitment.handing_over_until ?? '') > nowMs)
    throw new A2AError('wrong_status', `job ${commitment.id} is being handed over`)
  if (isOpen(commitment)) return commitment
  throw new A2AError('wrong_status', `job ${commitment.id} has ended already, as ${commitment.state}`)
}

export async function ownJobOf({ read }: View, commitment: Commitment): Promise<OwnJob> {
  const { id, sender, delta_id, scheduled_at, request } = commitment
  const [latest] = await read.events.list({ commitment: id, first: 'newest', limit: 1 })
  const record = latest?.record
  const reason = readRecord(record)?.claims.reason
  return { ...jobOf(commitment), sender, asker: request.asker, delta_id, scheduled_at, record, reason }
}
