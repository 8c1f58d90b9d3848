import { A2AError, errorMessage } from '@a2a/core'
import { continuesChain, type Identity, restoreIdentity, type SavedIdentity, saveIdentity } from '@a2a/crypto'
import type { Sql } from '../sql/sql.ts'

/** A keyring holds this peer's own signing key. */
export type Keyring = { current(): Identity }

export type RotatableKeyring = Keyring & {
  /** Call it inside a write, so that two rotations cannot fork the chain. */
  rotate(sql: Sql): Promise<Identity>
}

/** Reads the key from the database. It returns `undefined` if there is none, or if it is the `known` one. */
export async function readStoredKey(sql: Sql, known?: Identity): Promise<Identity | undefined> {
  const query = 'SELECT keys, private_key FROM own_key WHERE keys <> ?'
  const saved = await sql.get<SavedIdentity>(query, known?.text ?? '')
  try {
    return saved && restoreIdentity(saved)
  } catch (cause) {
    throw new A2AError('invalid_identity', `cannot use the key in the store: ${errorMessage(cause)}`, {
      cause,
    })
  }
}

export async function storeKey(sql: Sql, identity: Identity): Promise<void> {
  const { keys, private_key } = saveIdentity(identity)
  await sql.run('DELETE FROM own_key')
  await sql.run('INSERT INTO own_key (keys, private_key) VALUES (?, ?)', keys, private_key)
}

/**
 * Returns the latest of `others` that `key` has been rotated to, or else `key`. Peers refuse a key that they know is
 * retired.
 */
export function latestRotation(key: Identity, ...others: (Identity | undefined)[]): Identity {
  return others.reduce<Identity>(
    (latest, other) => (other && continuesChain(other, latest.text) ? other : latest),
    key,
  )
}
