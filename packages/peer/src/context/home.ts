import { closeSync, existsSync, openSync } from 'node:fs'
import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openPostgresStore, openSqliteStore, type Store, storePathIn } from '@a2a/absorption-store'
import { A2AError, errorMessage } from '@a2a/core'
import type { PeerOptions } from './options.ts'

/** Opens the store at the URL, or else in `home`, which is set up on first use. With neither, it lasts until it is closed. */
export async function openHomeStore({
  home,
  databaseUrl,
  now,
}: Pick<PeerOptions, 'home' | 'databaseUrl' | 'now'>): Promise<Store> {
  if (databaseUrl !== undefined) return openPostgresStore(databaseUrl, { home })
  const folder = home ?? (await mkdtemp(join(tmpdir(), 'a2a-')))
  await setUpHome(folder)

  const store = await openSqliteStore(storePathIn(folder), { now })
  if (home !== undefined) return store
  return { ...store, close: () => store.close().finally(() => rm(folder, { recursive: true, force: true })) }
}

export async function setUpHome(folder: string): Promise<void> {
  const path = storePathIn(folder)
  try {
    // Lessons can hold a team's internals, so the folder is its owner's alone.
    await mkdir(folder, { recursive: true, mode: 0o700 })
    // So is the store, which holds peers' shared keys, even in a folder that was there before.
    if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600))
  } catch (cause) {
    throw new A2AError('store_unusable', `cannot use ${folder} as a home: ${errorMessage(cause)}`, { cause })
  }
}

/** Says where a peer's store is, in the options that `createPeer` takes. */
export type HomeOptions = Pick<PeerOptions, 'databaseUrl' | 'replayWindowSeconds' | 'now'> & { home: string }
