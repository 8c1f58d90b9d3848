import { join } from 'node:path'
import { openSqliteStore } from '@a2a/absorption-store'
import { A2AError } from '@a2a/core'
import { onTestFinished } from 'vitest'
import { scratchHome } from './harness.ts'

/** A real store. While `outage.code` is set, all its reads and writes fail with that code. */
export async function storeWithOutage() {
  const real = await openSqliteStore(join(scratchHome(), 'store.db'))
  onTestFinished(() => real.close())
  const outage = { code: undefined }
  const failing = (part) =>
    Object.fromEntries(
      Object.entries(part).map(([name, member]) => {
        if (name === 'keyring' || name === 'watchCommits') return [name, member]
        if (typeof member !== 'function') return [name, failing(member)]
        const fail = () => Promise.reject(new A2AError(outage.code, 'cannot use /private/store.db'))
        return [name, (...args) => (outage.code ? fail() : member(...args))]
      }),
    )
  return { store: failing(real), outage }
}

/** Takes the write lock, as another process might, and gives the function that releases it. */
export async function lockStore(home) {
  const other = await openSqliteStore(join(home, 'store.db'))
  const release = await new Promise((locked) => other.write(() => new Promise((resolve) => locked(resolve))))
  onTestFinished(() => {
    release()
    return other.close()
  })
  return release
}

export function capturedLog() {
  const lines = []
  const keep = (level) => (fields, message) => lines.push({ level, message, ...fields })
  return { lines, logger: { debug() {}, info() {}, warn: keep('warn'), error: keep('error') } }
}
