import { randomUUID } from 'node:crypto'
import { linkSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'

import { A2AError, errorMessage } from '@a2a/core'
import { generateIdentity, type Identity, restoreIdentity, rotateIdentity, saveIdentity } from '@a2a/crypto'

/** This peer's own key. It is made on first use, so a home that only searches never has one. */
export type Keyring = {
  current(): Identity
  /** The caller keeps two rotations from running at once. */
  rotate(): Identity
}

/** Kept in the file at `path`, which is read again when another process has rotated the key. */
export function fileKeyring(path: string): Keyring {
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
    const draft = `${path}.${randomUUID()}`
    try {
      writeFileSync(draft, `${JSON.stringify(saveIdentity(identity), null, 2)}\n`, {
        mode: 0o600,
        flush: true,
      })
      putInPlace(draft, path)
    } finally {
      rmSync(draft, { force: true })
    }
  }

  return {
    current,
    rotate() {
      publish(rotateIdentity(current()), renameSync)
      return current()
    },
  }
}
