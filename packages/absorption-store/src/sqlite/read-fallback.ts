import { randomUUID } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { A2AError, errorMessage } from '@a2a/core'
import { resultCode, SqliteConnection } from './connection.ts'
import { isReadOnly } from './disk.ts'
import { withNativeDatabase } from './driver.ts'

export type Fallback = {
  connection: SqliteConnection
  /** Returns true once anybody has written to the store. Ask after each read, since the connection holds no lock. */
  hasChanged(): boolean
}

const maxAttempts = 200

/** These codes (busy, read-only and locking protocol) mean that another process is trying to make the index just now. */
const contention = new Set([5, 8, 15])

/**
 * Reads a store whose shared-memory index cannot be made, as on a full disk or a read-only mount. That happens only
 * while no process has the store open. See https://sqlite.org/wal.html#read_only_databases
 */
export async function openFallback(path: string): Promise<Fallback> {
  const versions = () => [path, `${path}-wal`, `${path}-journal`].map(versionOf)
  for (let attempt = 1; ; attempt++) {
    const opened = versions()
    const [, log, journal] = opened
    const hasChanged = () => versions().join() !== opened.join()
    try {
      // An immutable connection would ignore the log or journal that a crash has left.
      const connection =
        log || journal
          ? copyToMemory(path)
          : new SqliteConnection(path, { uri: `${pathToFileURL(path)}?immutable=1` })
      return { connection, hasChanged }
    } catch (cause) {
      const isTransient = contention.has(resultCode(cause)) || hasChanged()
      if (!isTransient || attempt === maxAttempts)
        throw new A2AError(
          'store_unavailable',
          `cannot read ${path} while it cannot be written: ${errorMessage(cause)}`,
          { cause },
        )
    }
    await sleep(1 + Math.random() * 20)
  }
}

/**
 * The connection that reads the log must not stay open. It would keep this process from ever writing, since SQLite
 * opens the index once for all connections, and its lock on an index that is not valid would stop other readers.
 */
function copyToMemory(path: string): SqliteConnection {
  const uri = `file:/${randomUUID()}?vfs=memdb`
  const copy = new SqliteConnection(path, { uri })
  // With no index file, SQLite reads a log only in exclusive mode, and a read-only file cannot be locked so.
  const isUnlocked = !existsSync(`${path}-shm`) && isReadOnly(dirname(path))
  const parameter = isUnlocked
    ? `vfs=${process.platform === 'win32' ? 'win32' : 'unix'}-none`
    : 'readonly_shm=1'
  try {
    withNativeDatabase(`${pathToFileURL(path)}?mode=ro&${parameter}`, (native) =>
      native.exec(`PRAGMA locking_mode = ${isUnlocked ? 'EXCLUSIVE' : 'NORMAL'}; VACUUM INTO '${uri}'`),
    )
    return copy
  } catch (error) {
    copy.close()
    throw error
  }
}

/** An empty file counts as none, since each failed attempt to open the store leaves an empty log. */
function versionOf(file: string): string | undefined {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false })
  return stats?.size ? `${stats.ino} ${stats.size} ${stats.mtimeNs}` : undefined
}
