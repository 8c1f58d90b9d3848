import type { Inspection, KnownPeer } from '@a2a/absorption-store'
import { exportLog, readRecord, verifyExport } from '@a2a/audit'
import { isoTime } from '../../context/durations.ts'
import { logReportOf } from '../../model/peers/log-alarms.ts'
import { type Finding, ok, problem, restoreAdvice, skipped } from './finding.ts'

const maxSkewMs = 60_000

/** A running peer signs a lapse within a second. */
const lapseGraceMs = 10_000

/** This many items fill ten pages of a feed. */
const maxBacklog = 1000

const latestEvent = async ({ events }: Inspection) => (await events.list({ first: 'newest', limit: 1 }))[0]

export async function checkKey(store: Inspection): Promise<Finding> {
  const [key, latest] = [await store.key(), await latestEvent(store)]
  if (latest === undefined) return ok('key', key?.fingerprint ?? 'none yet; it is made on first use')
  const issuer = readRecord(latest.record)?.claims.issuer
  if (issuer === undefined) return problem('log', `record ${latest.seq} is damaged`, restoreAdvice)
  if (key?.fingerprint === issuer) return ok('key', issuer)
  return problem(
    'key',
    `the log is signed by ${issuer}, but the key is ${key?.fingerprint ?? 'missing'}`,
    'put identity.json back before anything writes, or this becomes a new peer that has to pair again',
  )
}

export async function checkClock(store: Inspection, now: () => number): Promise<Finding[]> {
  const findings: Finding[] = []
  const setClocks = 'keep the clock of every machine on this store in step with a time service'
  const latest = await latestEvent(store)
  if (latest && Date.parse(latest.at) > now() + maxSkewMs)
    findings.push(
      problem('clock', `it is ${isoTime(now())}, but the log has reached ${latest.at}`, setClocks),
    )

  const skewMs = ((await store.clockMs()) ?? now()) - now()
  if (Math.abs(skewMs) > maxSkewMs)
    findings.push(
      problem('clock', `the database's clock is ${Math.round(skewMs / 1000)} s from this one`, setClocks),
    )

  const [fromMs, throughMs] = (await store.refusedStamps()).find(([, endMs]) => endMs >= now()) ?? []
  if (fromMs !== undefined && throughMs !== undefined) {
    const stamps = `${fromMs > now() ? `from ${isoTime(fromMs)} ` : ''}until ${isoTime(throughMs)}`
    const message = `messages stamped ${stamps} are refused, as their nonces are no longer known`
    const advice = 'check the clock; if it is right, this follows a restore or a jump, and passes by itself'
    findings.push(problem('clock', message, advice))
  }
  return findings.length > 0 ? findings : [ok('clock', 'it agrees with the log and the nonces')]
}

export async function checkCommitments(store: Inspection, nowMs: number): Promise<Finding> {
  const { open_commitments, overdue_commitments } = await store.counts(nowMs - lapseGraceMs)
  if (overdue_commitments === 0) return ok('commitments', `${open_commitments} open, none overdue`)
  return problem(
    'commitments',
    `${overdue_commitments} past their deadline, with no outcome`,
    'run "a2a serve", which signs their lapses, and give it the evaluator or handlers to keep the next ones',
  )
}

export async function checkErasures(store: Inspection): Promise<Finding> {
  const pending = await store.pendingScrubs()
  if (pending === 0) return ok('erasures', "none waits to be cleared out of the store's files")
  return problem(
    'erasures',
    `${pending} not yet cleared out of the store's files, which may still hold the erased text`,
    'run "a2a sync", or erase the lesson again; a running "a2a serve" clears them by itself',
  )
}

export async function checkPeers(store: Inspection): Promise<Finding[]> {
  const peers = (await store.peers.list()).filter((peer) => !peer.is_removed)
  const [backlogs, faults]: [Finding[], Finding[]] = [[], peers.flatMap(faultsOf)]
  let total = 0
  for (const { name, url } of peers) {
    const items = await store.outbox.count(name)
    total += items
    if (items <= maxBacklog) continue
    const mend = url ? 'run "a2a sync"' : 'have its operator run "a2a sync"'
    backlogs.push(
      problem('outbox', `${items} items wait for ${name}`, `${mend}, or remove the peer if it is gone`),
    )
  }
  return [
    ...(backlogs.length > 0 ? backlogs : [ok('outbox', `${total} waiting`)]),
    ...(faults.length > 0 ? faults : [ok('peers', `${peers.length} known, with no error or alarm`)]),
  ]
}

function faultsOf({ name, sync, log, keys }: KnownPeer): Finding[] {
  const findings: Finding[] = []
  if (sync?.error !== undefined) {
    const advice = 'check its address with "a2a peers" and that it is running, then run "a2a sync"'
    findings.push(problem('peers', `the last sync with ${name} failed: ${sync.error}`, advice))
  }
  const alarm = log && logReportOf(log, keys).alarm
  if (alarm) {
    const advice =
      'ask its operator, and rely on no promise of its until then; "a2a peers --json" has the evidence'
    findings.push(
      problem('peers', `the log of ${name} raised an alarm at ${alarm.at}: ${alarm.meaning}`, advice),
    )
  }
  return findings
}

export async function checkIntegrity(store: Inspection): Promise<Finding[]> {
  const faults = await store.damage()
  if (faults.length === 0) return [ok('integrity', 'the tables, indexes and tallies agree')]
  return faults.map((fault) => problem('integrity', fault, restoreAdvice))
}

/** Exports the log and verifies the export as it streams by, as an auditor would. */
export async function checkLog(store: Inspection): Promise<Finding> {
  const identity = await store.key()
  const storage = identity && store.logOf(identity.fingerprint)
  if (!storage || (await storage.epochs()).length === 0) return skipped('log', 'this key has signed nothing')
  const verdict = await verifyExport(exportLog({ storage, identity }), identity)
  return verdict.ok
    ? ok('log', `${verdict.summary.records} records verify`)
    : problem(
        'log',
        `${verdict.code} on line ${verdict.line} of its export: ${verdict.detail}`,
        restoreAdvice,
      )
}
