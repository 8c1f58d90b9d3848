// Asking Git for a repository's ids takes two processes, which is too slow for every failed command.
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { commonGitDir, repositoryIds } from '../repository/identity.ts'

type Entry = { key: string; ids: string[] }

const maxEntries = 50

/**
 * Works as `repositoryIds` does, but remembers the answer in the home. It holds for the day, or until the repository's
 * settings change, as they do with its remote. It gives no id if Git does not answer.
 */
export function rememberedIds(home: string, checkout: string): string[] {
  const settings = statSync(join(commonGitDir(checkout), 'config'), { throwIfNoEntry: false })
  const key = [checkout, settings?.ino, settings?.mtimeMs, Math.floor(Date.now() / 86_400_000)].join(' ')
  const path = join(home, 'checkouts.json')
  const entries = readEntries(path)
  const known = entries.find((entry) => entry.key === key)
  if (known) return known.ids

  let ids: string[] = []
  try {
    ids = repositoryIds(checkout)
    writeFileSync(path, JSON.stringify([{ key, ids }, ...entries].slice(0, maxEntries)), { mode: 0o600 })
  } catch {
    // Neither a Git that hangs nor a read-only home may keep a lesson from the agent.
  }
  return ids
}

/** Another hook may be writing the file, so one that cannot be read counts as empty. */
function readEntries(path: string): Entry[] {
  try {
    return (JSON.parse(readFileSync(path, 'utf8')) as Entry[]).filter(({ ids }) => Array.isArray(ids))
  } catch {
    return []
  }
}
