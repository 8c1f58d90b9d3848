import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { HostName } from './names.ts'

const folderIn = (home: string): string => join(home, 'hooks')

/** Marks the time for `a2a doctor`. It never throws, and does not create the home. */
export function noteHookFired(home: string, host: HostName): void {
  try {
    if (!statSync(folderIn(home), { throwIfNoEntry: false })) mkdirSync(folderIn(home), { mode: 0o700 })
    // Writing sets the file's time, which is all that is read.
    writeFileSync(join(folderIn(home), host), '\n', { mode: 0o600 })
  } catch {
    // The agent's work goes on without the mark.
  }
}

export function hookLastFired(home: string, host: HostName): Date | undefined {
  return statSync(join(folderIn(home), host), { throwIfNoEntry: false })?.mtime
}
