import { A2AError, errorMessage } from '@a2a/core'
import pg from 'pg'
import type { DatabaseAddress } from './address.ts'

// These patterns match SQLSTATEs and their classes. See https://www.postgresql.org/docs/current/errcodes-appendix.html
/** A retry may get past a lost connection, a read-only server, a timeout, a deadlock, a shortage, a shutdown or an I/O error. */
const transientFault = /^(08|25006|25P03|40|53|55P03|57|58)/
/** A retry cannot mend a failed login, a missing database, schema or privilege, a name that is taken, or corruption. */
const unusableDatabase = /^(28|3D|3F|42501|42P07|XX00[12])/
const overLimit = '54000'

/** Turns a driver's error into the store's own. A fault in one statement, such as a broken constraint, stays as it is. */
export function toStoreError(cause: unknown, { label }: DatabaseAddress): unknown {
  const failure = (code: string, why: string) => new A2AError(code, `cannot use ${label}: ${why}`, { cause })
  if (cause instanceof pg.DatabaseError) {
    const { code = '', message } = cause
    if (code === overLimit)
      return new A2AError('invalid_text', `text too long to be indexed: ${message}`, { cause })
    if (transientFault.test(code)) return failure('store_unavailable', message)
    return unusableDatabase.test(code) ? failure('store_unusable', message) : cause
  }
  // A host with several addresses fails with an error for each, and no message of its own.
  const message = errorMessage(cause instanceof AggregateError ? cause.errors[0] : cause)
  return message.includes('client password must be')
    ? failure('store_unusable', 'the server asks for a password, and none is given')
    : failure('store_unavailable', message)
}
