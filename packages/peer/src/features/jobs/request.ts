import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Actions, delegateGrant } from '@a2a/authority'
import { A2AError, isA2AError, isJsonObject, type JsonObject } from '@a2a/core'
import { actors } from '../../context/actors.ts'
import type { OutboundServices, Uses } from '../../context/services.ts'
import { paths } from '../../context/wire.ts'
import {
  askWithAuthority,
  type ConsentState,
  callOrRefusal,
  type PresentGrantOptions,
  seekConsent,
} from '../../model/authority/ask.ts'
import { chooseChain, recordIssuedGrant } from '../../model/authority/wallet.ts'
import { findRemotePeer, type RemotePeer } from '../../model/peers/remote-peer.ts'
import type { JobRequest } from './admit.ts'
import { isOpen, type Job } from './job.ts'

const maxPollMs = 2000

export type JobOptions = PresentGrantOptions & {
  action: string
  args?: JsonObject
  /** Asking again under the same key gives the same job. A subtask's key should follow from its parent's id. */
  key?: string
  /** The peer has this long from now. The default is an hour. */
  withinMs?: number
  /** Hands the grant on to the peer, for its own subtasks: all of it, or only these actions. */
  delegate?: true | Actions
  /** Waits while a person has yet to decide on consent, until `signal` aborts. */
  waitsForConsent?: boolean
  /** Hears each signed refusal, also one that a consent then lifts. */
  onRefusal?(refusal: { reason: string; record?: string }): void
}

/** `record` is the signed promise, or the signed refusal. */
export type JobAnswer = { record?: string } & (
  | { job: Job; reason?: undefined }
  | { job?: undefined; reason: string; consent?: ConsentState }
)

export async function requestJob(
  services: OutboundServices,
  to: string,
  order: JobOptions,
): Promise<JobAnswer> {
  const { action, args = {}, key = randomUUID(), withinMs } = order
  const deadline_ms = withinMs === undefined ? undefined : Math.ceil(services.now() + withinMs)
  return sendJob(services, await findRemotePeer(services, to), { action, args, key, deadline_ms }, order)
}

export async function sendJob(
  services: OutboundServices,
  of: RemotePeer,
  job: JobRequest,
  order: Omit<JobOptions, 'action'>,
): Promise<JobAnswer> {
  const { signal, delegate, waitsForConsent, onRefusal } = order
  const steps = { action: job.action, args: job.args }
  const chain = order.grant ?? (await chooseChain(services.view(), { peer: of.name }, steps))
  const request = { ...job, ...(delegate && { grant: await delegateTo(services, of, chain, delegate) }) }

  const ask = async (): Promise<JobAnswer> => {
    const { answer, record, consent } = await askWithAuthority(
      services,
      { ...order, of, steps },
      (shown) =>
        callOrRefusal(
          services.client.call(of.url, paths.jobs, request, { pairing: of.pairing, signal, ...shown }),
        ),
      ({ reason }, record) => reason === undefined || onRefusal?.({ reason, record }),
    )
    return answer.value
      ? { job: jobIn(answer.value), record }
      : { reason: answer.reason ?? '', record, consent }
  }

  const answer = await ask()
  if (answer.job || answer.consent !== 'waiting' || !waitsForConsent || chain === undefined) return answer
  const consent = await poll(signal, async () => {
    const state = await seekConsent(services, chain, steps, { ...order, of })
    return state === 'waiting' ? undefined : { state }
  })
  return consent.state === 'granted' ? ask() : { ...answer, consent: consent.state }
}

async function delegateTo(
  services: Uses<'transact' | 'keyring' | 'now'>,
  to: RemotePeer,
  chain: string | undefined,
  scope: true | Actions,
): Promise<string> {
  if (chain === undefined) throw new A2AError('invalid_option', 'there is no grant to hand on')
  if (to.keys === undefined)
    throw new A2AError('no_key', `${to.name} has shown no public key; sync with it first`)
  const actions = scope === true ? undefined : scope
  const child = await delegateGrant({
    chain,
    actions,
    holder: to.keys,
    issuer: services.keyring.current(),
    now: services.now,
  })
  await services.transact(actors.local, (write) =>
    recordIssuedGrant(write, child, { kind: 'grant_delegated', to: to.name, isSent: false }),
  )
  return child
}

/** Asks until the job has ended, and keeps the signed ending. A peer that is down meanwhile is waited for. */
export async function awaitJob(
  services: OutboundServices,
  to: string,
  id: string,
  signal?: AbortSignal,
): Promise<JobAnswer & { job: Job }> {
  let remote: RemotePeer | undefined
  let deadlineMs: number | undefined
  return poll(signal, async () => {
    try {
      remote ??= await findRemotePeer(services, to)
      const answer = await fetchJob(services, remote, id, signal)
      deadlineMs = Date.parse(answer.job.deadline)
      return isOpen(answer.job) ? undefined : answer
    } catch (error) {
      // Until the peer has named the deadline, it gets a minute.
      deadlineMs ??= services.now() + 60_000
      if (isA2AError(error, 'transport_failure') && services.now() < deadlineMs) return undefined
      throw error
    }
  })
}

export async function fetchJob(services: OutboundServices, of: RemotePeer, id: string, signal?: AbortSignal) {
  const { answer, record } = await askWithAuthority(services, { of, steps: undefined }, (shown) =>
    services.client.call(of.url, paths.jobStatus, { id }, { pairing: of.pairing, signal, ...shown }),
  )
  return { job: jobIn(answer), record }
}

async function poll<T>(signal: AbortSignal | undefined, look: () => Promise<T | undefined>): Promise<T> {
  for (let pauseMs = 50; ; pauseMs = Math.min(pauseMs * 1.5, maxPollMs)) {
    const found = await look()
    if (found !== undefined) return found
    await sleep(pauseMs, undefined, { signal })
  }
}

function jobIn({ job }: JsonObject): Job {
  const isJob =
    isJsonObject(job) &&
    [job.id, job.action, job.state, job.deadline].every((text) => typeof text === 'string')
  if (isJob) return job as Job
  throw new A2AError('protocol_violation', 'peer reply violates the protocol: it holds no job')
}
