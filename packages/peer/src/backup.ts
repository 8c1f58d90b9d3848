import {
  type BackupOptions,
  backUpStore,
  type CopyReport,
  type MoveReport,
  moveStore,
  type RestoreOptions,
  restoreStore,
  storePathIn,
} from '@a2a/absorption-store'
import { type HomeOptions, openHomeStore, setUpHome } from './context/home.ts'
import { signatureWindowSeconds } from './context/limits.ts'

export type RestoreReport = CopyReport & {
  /** A signed message stamped no later than this is refused, as it could be a replay. */
  refuses_stamps_until: string
}

const locationOf = ({ home, databaseUrl }: HomeOptions) => ({ path: storePathIn(home), databaseUrl })

/** Writes the store and its key to `file`, while any number of peers go on using it. */
export const backUpHome = (home: HomeOptions, file: string, options?: BackupOptions): Promise<CopyReport> =>
  backUpStore(locationOf(home), file, options)

/** Fills the store from a backup of either kind of store, and opens a new epoch of its log. What was taken back stays so. */
export async function restoreHome(
  home: HomeOptions,
  file: string,
  options: Omit<RestoreOptions, 'now' | 'carryOver'> = {},
): Promise<RestoreReport> {
  const { now = Date.now, replayWindowSeconds = 0 } = home
  if (home.databaseUrl === undefined) await setUpHome(home.home)
  const copied = await restoreStore(locationOf(home), file, {
    ...options,
    now,
    carryOver: async (restored, replaced) =>
      (await import('./restore-carry-over.ts')).keepChangesAfterRestore(restored, replaced, now),
  })

  const store = await openHomeStore(home)
  await store
    .startLog(now())
    .then(() => store.scrub())
    .finally(() => store.close())
  const windowMs = Math.max(replayWindowSeconds, signatureWindowSeconds) * 1000
  const untilMs = now() - (options.stoppedForMs ?? 0) + windowMs
  return { ...copied, refuses_stamps_until: new Date(untilMs).toISOString() }
}

/** Moves a home's SQLite store, whole, into an unused PostgreSQL database. */
export const moveHome = (
  home: string,
  databaseUrl: string,
  options?: { signal?: AbortSignal },
): Promise<MoveReport> => moveStore(storePathIn(home), databaseUrl, options)
