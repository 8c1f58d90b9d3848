import { randomUUID } from 'node:crypto'
import {
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { A2AError, errorMessage } from '@a2a/core'
import { generateIdentity, type Identity, restoreIdentity, rotateIdentity, saveIdentity } from '@a2a/crypto'
import type { RotatableKeyring } from './keyring.ts'
import { syncFolder } from './sync-folder.ts'

export type KeyFile = RotatableKeyring & {
  path: string
  /** Returns the key if there is one. Unlike `current`, it never creates a key. */
  existing(): Identity | undefined
  replace(identity: Identity): void
}

const draftName = /^identity\.json\.[0-9a-f-]{36}$/
const maxDraftAgeMs = 60_000

/**
 * Keeps the key in a folder's `identity.json`, and reads it again when another process has rotated it. The key is
 * created on first use, so a home that only searches never has one.
 */
export function keyFileIn(folder: string): KeyFile {
  const path = join(folder, 'identity.json')
  let loaded: { version: string; identity: Identity } | undefined

  function current(): Identity {
    try {
      const { ino, mtimeMs, size } = statSync(path, { throwIfNoEntry: false }) ?? create()
      const version = `${ino} ${mtimeMs} ${size}`
      if (loaded?.version !== version)
        loaded = { version, identity: restoreIdentity(JSON.parse(readFileSync(path, 'utf8'))) }
      return loaded.identity
    } catch (cause) {
      // A parser's own message would quote the file, and with it the key.
      const why = cause instanceof SyntaxError ? 'it is not valid JSON' : errorMessage(cause)
      throw new A2AError('invalid_identity', `cannot use ${path}: ${why}`, { cause })
    }
  }

  function create() {
    try {
      // Unlike a rename, a link fails if another process got there first, and its key then stands.
      publish(generateIdentity(), linkSync)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    }
    return statSync(path)
  }

  function publish(identity: Identity, putInPlace: (from: string, to: string) => void): void {
    removeAbandonedDrafts()
    const draft = `${path}.${randomUUID()}`
    try {
      writeFileSync(draft, `${JSON.stringify(saveIdentity(identity), null, 2)}\n`, {
        mode: 0o600,
        flush: true,
      })
      putInPlace(draft, path)
      syncFolder(folder)
    } finally {
      rmSync(draft, { force: true })
    }
  }

  /** A draft holds a private key, and lives for one write unless its process is killed. */
  function removeAbandonedDrafts(): void {
    for (const name of readdirSync(folder).filter((each) => draftName.test(each))) {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false })
      if (stats && Date.now() - stats.mtimeMs > maxDraftAgeMs) rmSync(join(folder, name), { force: true })
    }
  }

  return {
    path,
    current,
    existing: () => (existsSync(path) ? current() : undefined),
    replace: (identity) => publish(identity, renameSync),
    async rotate() {
      publish(rotateIdentity(current()), renameSync)
      return current()
    },
  }
}
