// Most commands pass while their run has no open episode. An empty file for each run that has one lets the hook
// see that without opening the store. A file too many costs only time.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** No episode stays open this long without an event. */
const staleAfterMs = 25 * 3_600_000

const folderIn = (home: string): string => join(home, 'runs')

const fileOf = (home: string, run: string): string =>
  join(folderIn(home), `run-${run.replace(/[^\w-]/g, '_').slice(-200)}`)

export const mayBeFollowed = (home: string, run: string): boolean => existsSync(fileOf(home, run))

export async function noteIfFollowed(
  home: string,
  run: string,
  isFollowing: () => Promise<boolean>,
): Promise<void> {
  if (!(await isFollowing())) {
    rmSync(fileOf(home, run), { force: true })
    // Another hook of this run may have opened an episode meanwhile, and written the file that was just removed.
    if (!(await isFollowing())) return
  }
  mkdirSync(folderIn(home), { recursive: true, mode: 0o700 })
  writeFileSync(fileOf(home, run), '')
}

/** A run that crashed leaves its file behind. */
export function forgetStaleRuns(home: string): void {
  for (const name of existsSync(folderIn(home)) ? readdirSync(folderIn(home)) : []) {
    const path = join(folderIn(home), name)
    const writtenAtMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
    if (Date.now() - writtenAtMs > staleAfterMs) rmSync(path, { force: true })
  }
}
