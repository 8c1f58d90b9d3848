import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { openNative, withNativeDatabase } from '../sqlite/driver.ts'

/** A backup is written to a draft file until it is whole. */
export type DraftFile = { path: string; discard(): void }

const draftName = /^(.*)\.[0-9a-f]{8}\.partial$/s

const lockFileOf = (draft: string): string => `${draft}.a2a-lock`

// With no journal, taking the lock writes nothing.
const takeLock = 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE'

/**
 * Creates an empty draft beside `file`. For as long as it exists, this process holds a lock on a second file, and the
 * system releases that however the process ends. Node has no file locks, so the lock is SQLite's.
 */
export function createDraft(file: string): DraftFile {
  const path = `${file}.${randomUUID().slice(0, 8)}.partial`
  const create = (name: string) => writeFileSync(name, '', { flag: 'wx', mode: 0o600 })
  create(lockFileOf(path))
  const lock = openNative(lockFileOf(path))
  function discard(): void {
    lock.close()
    remove(path)
  }
  try {
    lock.exec(takeLock)
    create(path)
  } catch (error) {
    discard()
    throw error
  }
  return { path, discard }
}

/** Removes the drafts that killed backups have left in the folder of `file`. They hold the key and lessons. */
export function removeAbandonedDrafts(file: string): void {
  const folder = dirname(file)
  for (const name of namesIn(folder)) {
    const [, target] = draftName.exec(name) ?? []
    if (target === undefined) continue
    const draft = join(folder, name)
    const hasLockFile = existsSync(lockFileOf(draft))
    // With no lock file, a draft of another name may be another program's.
    if (!hasLockFile && target !== basename(file)) continue
    try {
      // `mode=rw` creates nothing, in case its backup has just ended.
      const uri = `${pathToFileURL(hasLockFile ? lockFileOf(draft) : draft)}?mode=rw`
      withNativeDatabase(uri, (native) => native.exec(takeLock))
      remove(draft)
    } catch {
      // Its backup is running, or it is another user's.
    }
  }
}

/** A folder can take a backup and still refuse to be listed. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

function remove(draft: string): void {
  for (const file of [`${draft}-journal`, draft, lockFileOf(draft)]) rmSync(file, { force: true })
}
