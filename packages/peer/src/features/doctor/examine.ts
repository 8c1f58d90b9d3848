import { type Inspection, inspectStore, storePathIn } from '@a2a/absorption-store'
import { errorMessage, isA2AError } from '@a2a/core'
import type { HomeOptions } from '../../context/home.ts'
import {
  checkClock,
  checkCommitments,
  checkErasures,
  checkIntegrity,
  checkKey,
  checkLog,
  checkPeers,
} from './contents.ts'
import { checkDisk, checkHome, checkPermissions } from './files.ts'
import { attempt, type Finding, ok, problem, restoreAdvice, skipped } from './finding.ts'

export type ExamineOptions = {
  /** Makes it read all of the store too, and verify every record. */
  isFull?: boolean
  /** These files lie outside the home, and should not be readable by every user either. */
  secretFiles?: string[]
}

const accessAdvice = 'run a2a as the user that owns the home, or give this user access'

export async function examine(
  where: HomeOptions,
  { isFull, secretFiles = [] }: ExamineOptions,
): Promise<Finding[]> {
  const { home, databaseUrl, now = Date.now } = where
  const isLocal = databaseUrl === undefined
  const findings = [
    ...(await attempt('home', accessAdvice, () => checkHome(home, isLocal))),
    ...(await attempt('permissions', accessAdvice, () => checkPermissions(home, secretFiles))),
    ...(await attempt('disk', accessAdvice, () =>
      isLocal ? checkDisk(home) : skipped('disk', "the database's disk cannot be seen from here"),
    )),
  ]

  let store: Inspection
  try {
    store = await inspectStore({ path: storePathIn(home), databaseUrl })
  } catch (error) {
    return [...findings, problem('store', errorMessage(error), adviceOn(error, isLocal))]
  }
  try {
    findings.push(...(await attempt('store', restoreAdvice, () => checkStore(store))))
    if (store.format !== 'current') return findings
    const inFull = (check: string, look: () => Promise<Finding | Finding[]>) =>
      attempt(check, restoreAdvice, () =>
        isFull ? look() : skipped(check, 'only a full check reads it all'),
      )
    return [
      ...findings,
      ...(await attempt('key', 'put the key back from a backup', () => checkKey(store))),
      ...(await attempt('clock', restoreAdvice, () => checkClock(store, now))),
      ...(await attempt('commitments', restoreAdvice, () => checkCommitments(store, now()))),
      ...(isLocal ? await attempt('erasures', restoreAdvice, () => checkErasures(store)) : []),
      ...(await attempt('peers', restoreAdvice, () => checkPeers(store))),
      ...(await inFull('integrity', () => checkIntegrity(store))),
      ...(await inFull('log', () => checkLog(store))),
    ]
  } finally {
    await store.close()
  }
}

const formats: Record<Inspection['format'], string> = {
  nothing: 'holds nothing yet; the first command sets it up',
  older: 'has an older format; the next command upgrades it',
  current: 'has the current format, and can be written',
}

async function checkStore({ label, format, whyUnwritable }: Inspection): Promise<Finding> {
  const why = await whyUnwritable()
  if (why === undefined) return ok('store', `${label} ${formats[format]}`)
  const advice =
    format === 'nothing'
      ? 'see to that, and any command sets it up'
      : 'let this user write to it, or end the process that holds its lock, such as a frozen replica'
  return problem('store', `${label} cannot be written: ${why}`, advice)
}

function adviceOn(error: unknown, isLocal: boolean): string {
  if (isA2AError(error, 'store_too_new')) return 'install the release that wrote it, or a later one'
  if (isA2AError(error, 'store_moved')) return 'set A2A_DATABASE_URL, and finish any move with "a2a move"'
  if (!isLocal) return 'check the URL, that PostgreSQL is running, and that this user may log in'
  return `${accessAdvice}; if the file is damaged, move it aside with its -wal and -shm, and run "a2a restore FILE"`
}
