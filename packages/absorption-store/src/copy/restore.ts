import { dirname } from 'node:path'
import { A2AError, isA2AError } from '@a2a/core'
import { errorMessage } from '@a2a/core/internal'
import type { Identity } from '@a2a/crypto'
import { continuesChain } from '@a2a/crypto/internal'
import { keyFileIn } from '../key-file.ts'
import { latestRotation, readStoredKey } from '../keyring.ts'
import { readMark, setMark } from '../mark.ts'
import { noteLostNonces } from '../nonces.ts'
import { openSqliteEnd } from '../sqlite/end.ts'
import { verifyChecksum } from './checksum.ts'
import { type Copied, type CopyOptions, copyStore } from './copy-store.ts'
import { type End, isUnused, type Location, refuseOwnFile, withEnd } from './end.ts'
import { openPostgresEnd } from './open-end.ts'

export type RestoreOptions = CopyOptions & {
  /** Replaces a store that has been used, or another peer's key. */
  overwrite?: boolean
  /** For how long the store that was backed up has surely answered nothing. Default 0. */
  stoppedForMs?: number
  now?: () => number
}

/**
 * Fills a store from a backup, in one transaction. A SQLite store's file must exist, and may be empty. The log's
 * next record opens an epoch, and no message is taken that the lost store could have answered.
 *
 * @throws A2AError `invalid_backup`, `store_in_use`, `copy_mismatch`, or as opening the store does.
 */
export function restoreStore(to: Location, file: string, options: RestoreOptions = {}): Promise<Copied> {
  const { path, databaseUrl } = to
  const { overwrite, stoppedForMs = 0, now = Date.now } = options
  const keyFile = keyFileIn(dirname(path))
  refuseOwnFile(to, file)

  return withEnd(openSqliteEnd(file, 'snapshot'), async (source) => {
    const saved = await keyOfBackup(source)
    await verifyChecksum(source, options.signal)
    const opening =
      databaseUrl === undefined
        ? openSqliteEnd(path, 'locked').catch(explainDamage)
        : openPostgresEnd(databaseUrl, 'locked')

    return withEnd(opening, async (target) => {
      const unlessDamaged = (error: unknown) => (overwrite ? undefined : Promise.reject(error))
      const present = await target.key().catch(unlessDamaged)
      const inHome = await (async () => keyFile.existing())().catch(unlessDamaged)
      const key = latestRotation(saved, present, inHome)
      if (!overwrite && !(await isUnused(target)))
        throw new A2AError('store_in_use', `${target.label} holds a store already`)
      if (!overwrite && databaseUrl === undefined && !continuesChain(key, present?.text))
        throw new A2AError('store_in_use', `${keyFile.path} holds another key than the backup`)

      const copied = await copyStore(source, target, key, options)
      await noteLostNonces(target.sql, now() - stoppedForMs)
      await setMark(target.sql, undefined)
      await target.commit()
      // Only now, as a failure must leave the old store its key.
      if (databaseUrl === undefined) keyFile.replace(key)
      return copied
    })
  })
}

async function keyOfBackup({ sql, label }: End): Promise<Identity> {
  const key = (await readMark(sql))?.state === 'backup' ? await readStoredKey(sql) : undefined
  if (key === undefined) throw new A2AError('invalid_backup', `${label} is a store, but not a backup of one`)
  return key
}

function explainDamage(cause: unknown): never {
  if (!isA2AError(cause, 'store_unusable')) throw cause
  const message = `${errorMessage(cause)}; move it aside with its -wal and -shm files, and restore again`
  throw new A2AError('store_unusable', message, { cause })
}
