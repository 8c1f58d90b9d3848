import { createPublicKey, type KeyObject, verify } from 'node:crypto'
import type { Json } from '../json.ts'
import { plain } from '../schema-input.ts'
import { sha256 } from './bytes.ts'
import { fitted } from './definitions.ts'

export interface Key {
  kid: string
  /** 0 for the newest key, and more for each older one. */
  age: number
  bytes: Buffer
  publicKey: KeyObject
}

export class JwksError extends Error {}

function refuse(why: string): never {
  throw new JwksError(`the JWKS ${why}`)
}

/** An issuer's keys (AUDIT-KEY-1, AUDIT-KEY-2). */
export class Issuer {
  /** Newest first. */
  readonly keys: Key[] = []
  readonly fingerprint: string

  constructor(jwks: Json) {
    for (const [age, { x, kid }] of fitted('jwks', plain(jwks), refuse).keys.entries()) {
      // In the order that RFC 7638 hashes.
      const jwk = { crv: 'Ed25519', kty: 'OKP', x }
      if (kid !== sha256(JSON.stringify(jwk)).toString('base64url')) {
        refuse(`has the kid ${kid}, which is not its key's thumbprint`)
      }
      if (this.key(kid)) refuse(`lists the key ${kid} twice`)
      const publicKey = createPublicKey({ key: jwk, format: 'jwk' })
      this.keys.push({ kid, age, bytes: Buffer.from(x, 'base64url'), publicKey })
    }
    this.fingerprint = this.keys.at(-1)?.kid ?? refuse('has no key')
  }

  key(kid: string): Key | undefined {
    return this.keys.find((key) => key.kid === kid)
  }
}

/** OpenSSL refuses an S that is not below the group's order (AUDIT-KEY-3). */
export const hasSigned = (key: Key, text: string, signature: Buffer): boolean =>
  verify(null, Buffer.from(text), key.publicKey, signature)
