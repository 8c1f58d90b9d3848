// Asking Git for a repository's ids takes two processes, and checking the config takes a validator. Either would be a
// large part of the hook's time, so their results are kept in the home.
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Config, loadConfig, validateConfig } from '../config.ts'
import { version } from '../installation.ts'
import { commonGitDir, repositoryIds } from '../repository/identity.ts'

type Entry = [key: string, value: string[]]

const maxEntries = 50
const dayMs = 86_400_000

/** Reads the home's config, and validates it unless it has passed before. */
export async function cachedConfig(home: string): Promise<Config> {
  const entry = cacheEntry(home, join(home, 'config.json'))
  if (entry.value) return loadConfig(home, async () => {})
  return loadConfig(home, (json, path) => validateConfig(json, path).then(() => entry.save([])))
}

/** Works as `repositoryIds` does, but gives no id if Git hangs, since the lessons for every project can still be served. */
export function cachedRepositoryIds(home: string, checkout: string): string[] {
  try {
    // A repository's remotes are in this file.
    const entry = cacheEntry(home, join(commonGitDir(checkout), 'config'))
    if (entry.value) return entry.value
    const ids = repositoryIds(checkout)
    entry.save(ids)
    return ids
  } catch {
    return []
  }
}

/** An entry holds until its `source` file changes, or the day or the release does. */
function cacheEntry(home: string, source: string) {
  const stats = statSync(source, { throwIfNoEntry: false })
  const key = [source, stats?.ino, stats?.size, stats?.mtimeMs, Math.floor(Date.now() / dayMs), version].join(
    ' ',
  )
  const path = join(home, 'hook-cache.json')
  const entries = readEntries(path)
  return {
    value: entries.find(([known]) => known === key)?.[1],
    save(value: string[]): void {
      try {
        writeFileSync(path, JSON.stringify([[key, value], ...entries].slice(0, maxEntries)), { mode: 0o600 })
      } catch {
        // A home that cannot be written only makes the next run slower.
      }
    },
  }
}

/** Another hook may be writing the file, so one that cannot be read counts as empty. */
function readEntries(path: string): Entry[] {
  try {
    return (JSON.parse(readFileSync(path, 'utf8')) as Entry[]).filter(([, value]) => Array.isArray(value))
  } catch {
    return []
  }
}
