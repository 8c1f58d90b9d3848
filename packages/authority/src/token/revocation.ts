import { A2AError } from '@a2a/core'
import type { Identity, KeyChain } from '@a2a/crypto'
import { signStatement, verifyJws, verifyStatement } from '@a2a/crypto/jws'
import { Fault } from '../fault.ts'
import { type Chain, linkChain, separator, splitChain, workflowOf } from './chain.ts'
import { type FindKeys, verifyRoot } from './roots.ts'

const statementType = 'a2a-revocation+jwt'

export type RevokeOptions = {
  chain: string
  /** The revoker must have signed the grant, or any grant above it. Its key may have been rotated since. */
  revoker: Identity
  /** Picks the grant to revoke, where 0 is the root. The default is the last. */
  depth?: number | undefined
}

export type Revocation = {
  outcome: 'revoked'
  /** Refuse every chain that has this among its hops. */
  grantHash: string
  /** The grant has expired by then, and so have all below it. */
  keepUntilMs: number
  workflow: string
  rootIssuer: string
  /** This is the revoker's fingerprint. */
  revoker: string
  /** Any holder can make and revoke grants without end. Do not let those crowd out the root issuer's. */
  isByRoot: boolean
}

/**
 * Returns a statement that anyone can pass on. It carries the chain down to the grant, which shows the right to revoke
 * it.
 *
 * @throws A2AError `not_revoker`, `invalid_option`, or what is wrong with the chain
 */
export function revokeGrant({ chain, revoker, depth }: RevokeOptions): string {
  const { length } = splitChain(chain)
  if (depth !== undefined && !(Number.isInteger(depth) && depth >= 0 && depth < length)) {
    throw new A2AError('invalid_option', `the chain has grants 0 to ${length - 1}, and no grant ${depth}`)
  }
  const revoked = chain.split(separator, (depth ?? length - 1) + 1).join(separator)
  const tokens = splitChain(revoked)
  if (!delegated(revoker, linkChain(tokens)) && !revoker.keys.some((key) => verifyJws(tokens[0], key))) {
    throw new A2AError('not_revoker', 'only the issuer of a grant, or of one above it, can revoke it')
  }
  return signStatement(revoker, statementType, { chain: revoked })
}

/** The root has to be trusted: a hash leaves out the signature, so anyone could sign the same grant as their own. */
export async function readRevocation(statement: unknown, findKeys: FindKeys): Promise<Revocation> {
  const verified = verifyStatement(statement, statementType)
  if (!verified) throw new Fault('bad_signature', 'this is not a signed revocation')
  const { signer, claims } = verified

  const tokens = splitChain(claims.chain)
  let isByRoot = false
  const root = await verifyRoot(tokens[0], async (issuer) => {
    const trusted = await findKeys(issuer)
    isByRoot = trusted.some(({ id }) => hasKey(signer, id))
    // The issuer may revoke what it signed with a key that we have dropped, or have not heard of yet.
    return isByRoot ? [...signer.keys.toReversed(), ...trusted] : trusted
  })
  const chain = linkChain(tokens, root.claims)
  if (!isByRoot && !delegated(signer, chain)) {
    throw new Fault('bad_signature', 'the revocation is not by the issuer of the grant, or of one above it')
  }
  return {
    outcome: 'revoked',
    grantHash: chain.leaf.hash,
    keepUntilMs: chain.leaf.expiresAt * 1000,
    workflow: workflowOf(chain.root),
    rootIssuer: chain.root.issuer,
    revoker: signer.fingerprint,
    isByRoot,
  }
}

// Each key of a signer's chain has signed, either the next key or the statement, so none can be borrowed.
const hasKey = ({ keys }: KeyChain, thumbprint: string): boolean => keys.some(({ id }) => id === thumbprint)

const delegated = (who: KeyChain, { grants }: Chain): boolean =>
  grants.slice(0, -1).some(({ holder }) => hasKey(who, holder.id))
