import type { KeptRecord } from '@a2a/absorption-store'
import { type CommitmentState, isBrokenPromise, readRecord, trackCommitments } from '@a2a/audit'
import { errorMessage, isJsonObject } from '@a2a/core'
import { actors } from '../../context/actors.ts'
import { isoTime } from '../../context/durations.ts'
import { pages } from '../../context/paging.ts'
import type { OutboundServices, Uses } from '../../context/services.ts'
import { paths } from '../../context/wire.ts'
import { storeReceivedRecords } from '../../model/peers/keep-records.ts'
import { findRemotePeer, type RemotePeer } from '../../model/peers/remote-peer.ts'

const pageSize = 100

/** No ordinary commitment has this many records, and a peer must not make us keep them without end. */
const maxRecordsOfPromise = 100

const unended: CommitmentState[] = ['open', 'never_started', 'never_ended']

/** Another peer made this promise to this one, and has not kept it so far. */
export type UnkeptPromise = {
  from: string
  id: string
  action: string
  workflow?: string
  deadline: string
  /** It is `open` until the deadline. Then it is `lapsed`, `late`, or as far as we have heard `never_started` or `never_ended`. */
  state: CommitmentState
  is_broken: boolean
  /** Holds the signed promise, and what else we hold about it. */
  records: string[]
  /** This is set if the promise's maker could not be asked, so it may have kept the promise without our knowing. */
  error?: string
}

export type UnkeptPromiseOptions = {
  from?: string
  /** With false, nobody is asked for news first. */
  asks?: boolean
  signal?: AbortSignal
}

export async function* unkeptPromises(
  services: OutboundServices,
  options: UnkeptPromiseOptions = {},
): AsyncGenerator<UnkeptPromise> {
  const { from, asks = true, signal } = options
  const remotes = new Map<string, RemotePeer>()
  // A peer that is down is tried once, and not for each of its promises.
  const failures = new Map<string, string>()

  async function askFor({ from: name }: KeptRecord, id: string): Promise<string | undefined> {
    if (failures.has(name)) return failures.get(name)
    try {
      const remote = remotes.get(name) ?? (await findRemotePeer(services, name))
      remotes.set(name, remote)
      await fetchRecordsOf(services, remote, id, signal)
    } catch (error) {
      signal?.throwIfAborted()
      failures.set(name, errorMessage(error))
    }
    return failures.get(name)
  }

  const read = (last?: KeptRecord) =>
    services.store.keptRecords.unsettledPromises({ from, afterSeq: last?.seq, limit: pageSize })
  for await (const promises of pages(pageSize, read)) {
    const settled: number[] = []
    for (const kept of promises) {
      const before = await judge(services, kept)
      const isAsked = asks && before !== undefined && unended.includes(before.state)
      const error = isAsked ? await askFor(kept, before.id) : undefined
      const promise = isAsked ? await judge(services, kept) : before
      if (promise && (promise.is_broken || promise.state === 'open')) yield { ...promise, error }
      else settled.push(kept.seq)
    }
    if (settled.length > 0) {
      await services.store.write(async (tx) => {
        for (const seq of settled) await tx.keptRecords.settle(seq)
      })
    }
  }
}

async function fetchRecordsOf(
  services: Uses<'store' | 'transact' | 'client'>,
  remote: RemotePeer,
  commitment: string,
  signal?: AbortSignal,
) {
  const options = { pairing: remote.pairing, attempts: 2, signal }
  const { records } = await services.client.call(remote.url, paths.records, { commitment }, options)
  const room = maxRecordsOfPromise - (await recordsOf(services, remote.name, commitment)).length
  const texts = (Array.isArray(records) ? records : [])
    .flatMap((entry) => (isJsonObject(entry) ? (readRecord(entry.record) ?? []) : []))
    .filter(({ claims }) => claims.commitment?.id === commitment)
    .map(({ jws }) => jws)
  if (room > 0)
    await services.transact(actors.local, (write) => storeReceivedRecords(write, remote, texts.slice(-room)))
}

const recordsOf = ({ store }: Uses<'store'>, from: string, commitment: string) =>
  store.keptRecords.list({ from, commitment, limit: maxRecordsOfPromise })

async function judge(
  services: Uses<'store' | 'now'>,
  { from, record }: KeptRecord,
): Promise<UnkeptPromise | undefined> {
  const promise = readRecord(record)
  const id = promise?.claims.commitment?.id
  if (!promise || id === undefined) return undefined
  const later = (await recordsOf(services, from, id))
    .flatMap((kept) => readRecord(kept.record) ?? [])
    .filter(({ hash }) => hash !== promise.hash)
    .sort((a, b) => a.claims.time_ms - b.claims.time_ms || a.claims.seq - b.claims.seq)

  const tracker = trackCommitments()
  const records = [promise, ...later]
  const [status] = [
    ...records.flatMap((each) => tracker.observe(each) ?? []),
    ...tracker.unended(services.now()),
  ]
  if (status === undefined) return undefined
  const { action, workflow, state, deadlineMs } = status
  const deadline = isoTime(Math.min(deadlineMs, 8.64e15))
  const signed = records.map(({ jws }) => jws)
  return { from, id, action, workflow, deadline, state, is_broken: isBrokenPromise(status), records: signed }
}
