import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Peer } from '@a2a/peer'
import { type Report, storeReports } from '../reports.ts'
import { makeScratchFolder, removeFolder, withPeer } from '../scratch.ts'
import { syntheticLessons } from './corpus.ts'

const storedTogether = 1024

export type StoreOptions = { lessons: number; home?: string; databaseUrl?: string }

/** `flags` point the command line at this store. */
export type FullStore = StoreOptions & { home: string; flags: string[] }

/** Provides a store with at least the given number of synthetic lessons. Without `home`, it is deleted afterwards. */
export async function withFullStore(
  reports: Report[],
  options: StoreOptions,
  use: (store: FullStore) => Promise<void>,
): Promise<void> {
  const { home = makeScratchFolder(), databaseUrl } = options
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
    const lessons = await withPeer({ home, databaseUrl }, (peer) =>
      fill(peer, home, reports, options.lessons),
    )
    console.log(`${reports.length} reports among ${lessons} synthetic lessons`)
    const flags = ['--home', home, ...(databaseUrl ? ['--database-url', databaseUrl] : [])]
    await use({ lessons, home, databaseUrl, flags })
  } finally {
    if (options.home === undefined) removeFolder(home)
  }
}

/** Stores the reports and then synthetic lessons, going on from where an earlier run stopped. Returns how many there are. */
async function fill(peer: Peer, home: string, reports: Report[], lessons: number): Promise<number> {
  const progressPath = join(home, 'synthetic-lessons.txt')
  const stored = existsSync(progressPath) ? Number(readFileSync(progressPath, 'utf8')) : 0
  if (stored === 0) await storeReports(peer, reports)
  await storeSynthetic(peer, reports, stored, lessons, (count) => writeFileSync(progressPath, String(count)))
  return Math.max(stored, lessons)
}

/** Stores the synthetic lessons that are numbered from `from` up to `to`. They borrow the words of the reports. */
export async function storeSynthetic(
  peer: Peer,
  reports: Report[],
  from: number,
  to: number,
  onProgress?: (stored: number) => void,
): Promise<void> {
  const synthetic = syntheticLessons(reports)
  for (let stored = from; stored < to; ) {
    const length = Math.min(storedTogether, to - stored)
    const batch = Array.from({ length }, (_, index) => synthetic(stored + index))
    await storeReports(peer, batch)
    stored += length
    onProgress?.(stored)
    if (process.stderr.isTTY) process.stderr.write(`Stored ${stored} of ${to}\r`)
  }
}
