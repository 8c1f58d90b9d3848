import { chmod, copyFile, mkdir, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { A2AError, errorMessage, isA2AError } from '@a2a/core'
import { continuesChain, type Identity } from '@a2a/crypto'
import { type CopyEndpoint, isUnused, withEndpoint } from '../backend/copy-endpoint.ts'
import { readCopyState } from '../backend/copy-state.ts'
import { type StoreLocation, storePathIn } from '../backend/location.ts'
import { keyFileIn } from '../keys/key-file.ts'
import { latestRotation, readStoredKey } from '../keys/keyring.ts'
import { openSqliteEndpoint } from '../sqlite/copy-endpoint.ts'
import { restoreFolderOf } from '../sqlite/file-cleaner.ts'
import { openSqliteStore } from '../sqlite/open.ts'
import type { Store } from '../store/store.ts'
import { createReaders, type Readers } from '../store/transaction.ts'
import { verifyChecksum } from './checksum.ts'
import { type CopyOptions, type CopyReport, copyStore } from './copy-store.ts'
import { keepWithdrawnRows } from './keep-withdrawn-rows.ts'
import { openEndpoint } from './open-endpoint.ts'
import { refuseOwnFile } from './refuse-own-file.ts'

export type RestoreOptions = CopyOptions & {
  /** Replaces a store that has been used. */
  overwrite?: boolean
  /** The store that was backed up is known to have answered nothing for this long. The default is 0. */
  stoppedForMs?: number
  now?: () => number
  /** Carries over to the `restored` store what must outlive the one that it replaces. */
  carryOver?(restored: Store, replaced: Readers): Promise<void>
}

/**
 * Fills a store that nobody has open from a backup, in one transaction. A SQLite store's file must exist, and may be
 * empty. The log's next record opens an epoch, and no message is taken that the lost store could have answered.
 *
 * @throws A2AError `invalid_backup`, `store_in_use`, `store_open`, `other_identity`, `copy_mismatch`, or as opening the
 * store does.
 */
export async function restoreStore(
  to: StoreLocation,
  file: string,
  options: RestoreOptions = {},
): Promise<CopyReport> {
  const { path, databaseUrl } = to
  refuseOwnFile(to, file)
  const saved = await withEndpoint(openSqliteEndpoint(file, 'snapshot'), async (backup) => {
    const key = await keyOfBackup(backup)
    await verifyChecksum(backup, options.signal)
    return key
  })

  const opening = openEndpoint(to, 'exclusive')
  return withEndpoint(databaseUrl === undefined ? opening.catch(explainDamage) : opening, async (target) => {
    const key = await keyAfterRestore(saved, target, to, options)
    if (!options.overwrite && !(await isUnused(target)))
      throw new A2AError('store_in_use', `${target.label} holds a store already`)

    const scratch = restoreFolderOf(path)
    try {
      const prepared = await prepare(file, scratch, { key, target }, options)
      const copied = await withEndpoint(openSqliteEndpoint(prepared, 'snapshot'), (source) =>
        copyStore(source, target, key, options),
      )
      await target.commit()
      // The key is replaced last, because a failure must leave the old store its key.
      if (databaseUrl === undefined) keyFileIn(dirname(path)).replace(key)
      return copied
    } finally {
      await rm(scratch, { recursive: true, force: true })
    }
  })
}

/** Puts a copy of the backup to use in `folder`, which upgrades its format, and adds what the target has withdrawn. */
async function prepare(
  file: string,
  folder: string,
  { key, target }: { key: Identity; target: CopyEndpoint },
  { stoppedForMs = 0, now = Date.now, carryOver, signal }: RestoreOptions,
): Promise<string> {
  const path = storePathIn(folder)
  await rm(folder, { recursive: true, force: true })
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await copyFile(file, path)
  await chmod(path, 0o600)
  keyFileIn(folder).replace(key)

  const store = await openSqliteStore(path, { now: () => now() - stoppedForMs })
  try {
    if (await target.sql.get('SELECT 1 FROM epochs WHERE issuer = ?', key.fingerprint)) {
      await withEndpoint(openSqliteEndpoint(path, 'locked'), (restored) =>
        keepWithdrawnRows(target, restored, signal),
      )
      await carryOver?.(store, createReaders(target.sql))
    }
  } finally {
    await store.close()
  }
  return path
}

async function keyOfBackup({ sql, label }: CopyEndpoint): Promise<Identity> {
  const key = (await readCopyState(sql))?.state === 'backup' ? await readStoredKey(sql) : undefined
  if (key === undefined) throw new A2AError('invalid_backup', `${label} is a store, but not a backup of one`)
  return key
}

/** Picks the backup's key, or a later one of the same peer. Another peer's key may have no copy, so it is never replaced. */
async function keyAfterRestore(
  saved: Identity,
  target: CopyEndpoint,
  { path, databaseUrl }: StoreLocation,
  { overwrite }: RestoreOptions,
): Promise<Identity> {
  const keyFile = keyFileIn(dirname(path))
  const unlessDamaged = (error: unknown) => (overwrite ? undefined : Promise.reject(error))
  const present = await target.key().catch(unlessDamaged)
  const inHome = await (async () => keyFile.existing())().catch(unlessDamaged)
  const key = latestRotation(saved, present, inHome)
  if (continuesChain(key, present?.text)) return key

  // A database gets a key as soon as it is opened, and one that has signed nothing is nobody's.
  if (databaseUrl !== undefined && (await isUnused(target))) return key
  const [holder, advice] =
    databaseUrl === undefined ? [keyFile.path, 'an empty home'] : [target.label, 'an empty database']
  throw new A2AError('other_identity', `${holder} holds another key than the backup; restore into ${advice}`)
}

function explainDamage(cause: unknown): never {
  if (!isA2AError(cause, 'store_unusable')) throw cause
  const message = `${errorMessage(cause)}; move it aside with its -wal and -shm files, and restore again`
  throw new A2AError('store_unusable', message, { cause })
}
