import { closeSync, existsSync, openSync } from 'node:fs'
import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openSqliteStore, type Store } from '@a2a/absorption-store'
import { A2AError, errorMessage } from '@a2a/core'

/** Opens the store in `home`, setting the folder up on first use. With no home, it lasts until it is closed. */
export async function openHomeStore(home: string | undefined): Promise<Store> {
  const folder = home ?? (await mkdtemp(join(tmpdir(), 'a2a-')))
  const path = join(folder, 'store.db')
  try {
    // Lessons can hold a team's internals, so the folder is its owner's alone.
    await mkdir(folder, { recursive: true, mode: 0o700 })
    // So is the store, which holds peers' shared keys, even in a folder that was there before.
    if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600))
  } catch (cause) {
    throw new A2AError('store_unusable', `cannot use ${folder} as a home: ${errorMessage(cause)}`, { cause })
  }

  const store = await openSqliteStore(path)
  if (home !== undefined) return store
  return { ...store, close: () => store.close().finally(() => rm(folder, { recursive: true, force: true })) }
}
