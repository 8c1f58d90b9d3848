import { existsSync } from 'node:fs'
import { link, rename } from 'node:fs/promises'
import { dirname } from 'node:path'
import { A2AError, errorMessage } from '@a2a/core'
import { closeEpochs } from '../audit/epochs.ts'
import { type CopyEndpoint, withEndpoint } from '../backend/copy-endpoint.ts'
import { readCopyState, refuseMoved, setCopyState } from '../backend/copy-state.ts'
import type { StoreLocation } from '../backend/location.ts'
import { syncFolder } from '../keys/sync-folder.ts'
import { openSqliteEndpoint } from '../sqlite/copy-endpoint.ts'
import { addChecksum } from './checksum.ts'
import { type CopyOptions, type CopyReport, copyStore, keyToCopy } from './copy-store.ts'
import { createDraft, removeAbandonedDrafts } from './draft.ts'
import { openEndpoint } from './open-endpoint.ts'
import { refuseOwnFile } from './refuse-own-file.ts'

export type BackupOptions = CopyOptions & { overwrite?: boolean }

/**
 * Writes one moment of a store, with its key, to a SQLite file for its owner alone. It holds up no writer, and
 * `file` appears whole or not at all.
 *
 * @throws A2AError `file_exists`, `unwritable_file`, `invalid_identity`, `copy_mismatch`, or as opening the store does.
 */
export async function backUpStore(
  from: StoreLocation,
  file: string,
  options: BackupOptions = {},
): Promise<CopyReport> {
  refuseOwnFile(from, file)
  removeAbandonedDrafts(file)
  if (existsSync(file) && !options.overwrite) throw exists(file)
  // SQLite would apply that log to the new file.
  if (existsSync(`${file}-wal`)) throw new A2AError('unwritable_file', `${file} is a database in use`)

  const draft = await writing(file, async () => createDraft(file))
  try {
    const copied = await withEndpoint(openEndpoint(from, 'snapshot'), (source) =>
      withEndpoint(openSqliteEndpoint(draft.path, 'locked', source.format), (target) =>
        fill(source, target, dirname(from.path), options),
      ),
    )
    await writing(file, () => publish(draft.path, file, options))
    return copied
  } finally {
    draft.discard()
  }
}

async function fill(
  source: CopyEndpoint,
  target: CopyEndpoint,
  home: string,
  options: CopyOptions,
): Promise<CopyReport> {
  refuseMoved(source.label, await readCopyState(source.sql))
  // The key is read after the snapshot began, so that no record in it is signed by a later key.
  const key = await keyToCopy(source, home)
  const copied = await copyStore(source, target, key, options)
  // The epochs are closed in the copy itself, so that its log opens a new one however the file is put back.
  await closeEpochs(target.sql)
  await setCopyState(target.sql, { state: 'backup' })
  await addChecksum(target, options.signal)
  await target.commit()
  return copied
}

async function publish(draft: string, file: string, { overwrite }: BackupOptions): Promise<void> {
  if (overwrite) await rename(draft, file)
  // Unlike a rename, a link fails if the file has appeared meanwhile. Some file systems have none.
  else
    await link(draft, file).catch(() =>
      existsSync(file) ? Promise.reject(exists(file)) : rename(draft, file),
    )

  syncFolder(dirname(file))
}

const exists = (file: string) => new A2AError('file_exists', `${file} exists already`)

function writing<T>(file: string, write: () => Promise<T>): Promise<T> {
  return write().catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'file_exists') throw cause
    const why = cause.code === 'ENOENT' ? 'there is no such folder' : errorMessage(cause)
    throw new A2AError('unwritable_file', `cannot write ${file}: ${why}`, { cause })
  })
}
