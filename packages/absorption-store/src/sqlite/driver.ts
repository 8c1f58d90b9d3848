import type * as Sqlite from '@photostructure/sqlite'
import { loadAddon } from './addon.ts'

export type NativeDatabase = Sqlite.DatabaseSyncInstance
export type NativeStatement = Sqlite.StatementSyncInstance

/** The package stands in for `node:sqlite`, which Node 20 lacks and Node 22 warns about on stderr. */
export function openNative(path: string): NativeDatabase {
  const { DatabaseSync } = loadAddon()
  const native = new DatabaseSync(path)
  // On macOS a plain fsync leaves the data in the drive's cache. Any connection may be the one that checkpoints.
  native.exec('PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON')
  return native
}

/**
 * Opens a connection that is gone when this returns. `use` may not prepare a statement, because the driver would then
 * keep the file open, with its locks, until that statement is garbage collected.
 */
export function withNativeDatabase(
  uri: string,
  use: (native: Omit<NativeDatabase, 'prepare'>) => void,
): void {
  const native = openNative(uri)
  try {
    use(native)
  } finally {
    native.close()
  }
}
