import { A2AError, errorMessage } from '@a2a/core'
import type { PublicKey } from '@a2a/crypto'
import { verifyJws } from '@a2a/crypto/jws'
import { Fault, quote } from '../fault.ts'
import type { JsonRecord } from '../json.ts'
import { keysOf, type Root } from '../keys.ts'
import { claimReader } from './claims.ts'
import { claimsOf, type Token } from './token.ts'

/** A function is asked on every call, with a name that a stranger chose. */
export type Roots = readonly Root[] | ((issuer: string) => Root | undefined | Promise<Root | undefined>)

export type FindKeys = (issuer: string) => PublicKey[] | Promise<PublicKey[]>

/** @throws A2AError `invalid_option` */
export function keyFinder(roots: Roots): FindKeys {
  if (typeof roots === 'function') {
    return async (issuer) => {
      const root = await roots(issuer)
      return root?.issuer === issuer ? configuredKeys(root) : []
    }
  }
  const keys = new Map<string, PublicKey[]>()
  for (const root of roots) keys.set(root.issuer, [...(keys.get(root.issuer) ?? []), ...configuredKeys(root)])
  return (issuer) => keys.get(issuer) ?? []
}

/** A bad key here is our own failure, and no reason to blame the caller. */
function configuredKeys(root: Root): PublicKey[] {
  try {
    return keysOf(root)
  } catch (cause) {
    throw new A2AError('invalid_option', `${quote(root.issuer)}: ${errorMessage(cause)}`, { cause })
  }
}

/** Only the issuer's name is read before the signature is checked, and no key is ever taken from the token. */
export async function verifyRoot(
  jws: Token,
  findKeys: FindKeys,
): Promise<{ claims: JsonRecord; key: PublicKey }> {
  const claims = claimsOf(jws)
  const issuer = claimReader(claims, jws.name).text('iss')
  const keys = await findKeys(issuer)
  if (keys.length === 0)
    throw new Fault('untrusted_root', `grants from ${quote(issuer)} are not trusted here`)
  const key = keys.find((each) => verifyJws(jws, each))
  if (!key) throw new Fault('bad_signature', `the root is not signed by a trusted key of ${quote(issuer)}`)
  return { claims, key }
}
