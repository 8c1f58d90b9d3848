import { constants, type FileHandle, mkdir, open, realpath, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { A2AError, errorMessage, isA2AError } from '@a2a/core'
import { type AuditStorage, advance } from './append.ts'
import { type FileIndex, recoverIndex } from './file-index.ts'
import { pageSize } from './log-storage.ts'
import { subtreesInMemory } from './memory.ts'
import { lockForWriting } from './writer-lock.ts'

/**
 * Opens an append-only file of one record a line, for one writer. A missing file is made, readable by its owner alone.
 *
 * @throws A2AError `log_locked`, `corrupt_log` or `storage_failed`
 */
export async function fileStorage(path: string): Promise<Required<AuditStorage>> {
  let file: FileHandle | undefined
  let unlock: (() => Promise<void>) | undefined
  async function close() {
    await file?.close()
    await unlock?.()
  }

  try {
    await mkdir(dirname(path), { recursive: true })
    file = await open(path, constants.O_RDWR | constants.O_CREAT, 0o600)
    const realPath = await realpath(path)
    unlock = await lockForWriting(realPath)
    await syncFolder(dirname(realPath))
    return { ...subtreesInMemory(), ...recordsIn(file, realPath, await recoverIndex(file, path)), close }
  } catch (error) {
    await close()
    throw failure(error, `${path} cannot be opened`)
  }
}

function recordsIn(
  file: FileHandle,
  path: string,
  index: FileIndex,
): Pick<AuditStorage, 'epochs' | 'records' | 'append'> {
  let hasDebris = false

  async function clearDebris() {
    await file.truncate(index.byteLength)
    await file.datasync()
    hasDebris = false
  }

  /** The lock cannot see a writer on another machine, or an operator who moves the file. */
  async function checkUnchanged() {
    const [held, named] = await Promise.all([file.stat(), stat(path).catch(() => undefined)])
    if (named?.ino !== held.ino || held.size !== index.byteLength)
      throw new A2AError('log_changed', `${path} was moved or changed by someone else; open it again`)
  }

  async function write(bytes: Buffer) {
    hasDebris = true
    for (let done = 0; done < bytes.length; ) {
      done += (await file.write(bytes, done, bytes.length - done, index.byteLength + done)).bytesWritten
    }
    await file.datasync()
    hasDebris = false
  }

  return {
    epochs: async () => index.epochs(),

    async records(epoch, from, to) {
      const { start, end } = index.bytesOf(epoch, from, to)
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), 0, end - start, start)
      const skipped = from % pageSize
      return buffer
        .toString('latin1', 0, bytesRead)
        .split('\n')
        .slice(0, -1)
        .slice(skipped, skipped + to - from)
    },

    async append(records) {
      advance(index.head, records)
      try {
        if (hasDebris) await clearDebris()
        await checkUnchanged()
        await write(Buffer.from(records.map(({ jws }) => `${jws}\n`).join(''), 'latin1'))
      } catch (error) {
        // If this fails too, the next append tries again.
        if (hasDebris) await clearDebris().catch(() => undefined)
        throw failure(error, `the records could not be stored in ${path}`)
      }
      for (const record of records) index.add(record)
    },
  }
}

/** A new file's name is durable only once its folder is synced. Windows cannot open a folder. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return
  const folder = await open(path, 'r')
  await folder.sync().finally(() => folder.close())
}

const failure = (error: unknown, what: string): A2AError =>
  isA2AError(error)
    ? error
    : new A2AError('storage_failed', `${what}: ${errorMessage(error)}`, { cause: error })
