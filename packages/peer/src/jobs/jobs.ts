import { setTimeout as sleep } from 'node:timers/promises'
import { type Commitment, type CommitmentFilter, type RequestFacts, trialKind } from '@a2a/absorption-store'
import { readRecord, toCode } from '@a2a/audit'
import { A2AError, abbreviate, reasonFor } from '@a2a/core'
import { chainAuthority } from '../authority/wallet.ts'
import { endUndone, lapseOverdue } from '../commitments/lapse.ts'
import { pollEveryMs, type Worker } from '../commitments/worker.ts'
import { findCallee } from '../network/callee.ts'
import { actors, change, type Parts, type View, viewOf } from '../parts.ts'
import { admitJob } from './admit.ts'
import { isOpen, type Job, jobOf } from './job.ts'
import { awaitJob, fetchJob, type JobAnswer, type JobOrder, requestJob, sendJob } from './request.ts'

/** How long workers keep off a job while another operator is asked to take it. */
const handOverMs = 3 * 60_000

export type LocalOrder = Pick<JobOrder, 'action' | 'args' | 'key' | 'withinMs'> & {
  /** A chain that this peer holds, for the job's subtasks. */
  grant?: string
  /** For a front end that admits work for others: who asked, and under whose authority. */
  request?: Omit<RequestFacts, 'action'>
}

/** A job or a trial here, with the latest signed record of it. */
export type OwnJob = Job & { sender: string; asker?: string; delta_id?: string; record?: string }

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

  return {
    actions: () => [...settings.jobs.keys()],

    async admit({ action, args = {}, withinMs, request, ...order }) {
      const authority =
        request?.authority ?? (order.grant === undefined ? undefined : chainAuthority(order.grant))
      const behalf = { actor: actors.local, request: { ...request, authority, action: toCode(action) } }
      const deadline_ms = withinMs === undefined ? undefined : Math.ceil(now() + withinMs)
      const admission = await change(parts, behalf, (admitting) =>
        admitJob(admitting, { ...order, action, args, deadline_ms }),
      )
      if (admission.refusal) throw new A2AError('refused', reasonFor(admission.refusal))
      worker?.wake()
      return {
        ...(await ownJobOf(viewOf(parts), admission.commitment)),
        record: await promiseOf(parts, admission.commitment),
      }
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
        demandOpen(await findCommitment(cancelling, id))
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

const flat = ({ job, record }: { job: Job; record?: string }) => ({ ...job, record })

async function handOver(
  parts: Parts,
  id: string,
  to: string,
  options?: Partial<JobOrder>,
): Promise<JobAnswer> {
  const successor = await findCallee(parts, to)
  const held = await change(parts, actors.local, async (seizing) => {
    const commitment = demandOpen(await findCommitment(seizing, id))
    if (commitment.kind === trialKind)
      throw new A2AError(
        'wrong_status',
        'a trial is evidence for its own peer alone, so it cannot be handed over',
      )
    return (await seizing.tx.commitments.seize(id, seizing.nowMs + handOverMs)) ?? commitment
  })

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
    await change(parts, actors.local, ({ tx, cause }) => tx.commitments.end(held, end, cause))
    isGone = true
    return answer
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

function demandOpen(commitment: Commitment): Commitment {
  if (isOpen(commitment)) return commitment
  throw new A2AError('wrong_status', `job ${commitment.id} has ended already, as ${commitment.state}`)
}

export async function ownJobOf({ read }: View, commitment: Commitment): Promise<OwnJob> {
  const { id, sender, delta_id, request } = commitment
  const [latest] = await read.events.list({ commitment: id, first: 'newest', limit: 1 })
  return { ...jobOf(commitment), sender, asker: request.asker, delta_id, record: latest?.record }
}
