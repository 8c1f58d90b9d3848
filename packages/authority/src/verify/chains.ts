import { createPublicKey } from 'node:crypto'
import { Fault } from '../fault.ts'
import { type Chain, linkChain, splitChain, workflowOf } from '../token/chain.ts'
import { isCitation } from '../token/headers.ts'
import { type FindKeys, verifyRoot } from '../token/roots.ts'
import type { VerifiedGrant } from './decision.ts'

export type OpenChain = Chain & { facts: VerifiedGrant; rootKeyId: string }

const maxCachedLength = 4 * 2 ** 20

/**
 * Verifies chains, and remembers the latest. It keeps only what cannot change, that these bytes are signed and linked,
 * so forgetting costs time and a resend. Whether the root is still trusted is asked on every call.
 */
export function chainOpener(findKeys: FindKeys, maxChains: number): (text: unknown) => Promise<OpenChain> {
  // A Map keeps the order of insertion, so the chain that was used longest ago comes first.
  const byHash = new Map<string, OpenChain>()
  // The last signature is quicker to find than a hash. The whole text is compared all the same.
  const bySignature = new Map<string, OpenChain>()
  let cachedLength = 0

  function forget({ facts }: OpenChain): void {
    byHash.delete(facts.leafHash)
    bySignature.delete(lastSignature(facts.chain))
    cachedLength -= facts.chain.length
  }

  function remember(opened: OpenChain): OpenChain {
    const { leafHash, chain } = opened.facts
    const earlier = byHash.get(leafHash)
    if (earlier) forget(earlier)
    byHash.set(leafHash, opened)
    bySignature.set(lastSignature(chain), opened)
    cachedLength += chain.length
    for (const oldest of byHash.values()) {
      if (byHash.size <= maxChains && cachedLength <= maxCachedLength) break
      forget(oldest)
    }
    return opened
  }

  function recall(text: string): OpenChain | undefined {
    if (!isCitation(text)) {
      const known = bySignature.get(lastSignature(text))
      return known?.facts.chain === text ? known : undefined
    }
    const cited = byHash.get(text)
    if (!cited) throw new Fault('unknown_chain', 'the cited chain is not known here; send it whole')
    return cited
  }

  return async (text) => {
    if (text === undefined || text === '') throw new Fault('no_grant', 'the request carries no grant')
    if (typeof text !== 'string') throw new Fault('malformed', 'the chain is not a string')
    const known = recall(text)
    const isStillTrusted =
      known && (await findKeys(known.root.issuer)).some(({ id }) => id === known.rootKeyId)
    return remember(isStillTrusted ? known : await open(known?.facts.chain ?? text, findKeys))
  }
}

const lastSignature = (chain: string): string => chain.slice(-86)

async function open(text: string, findKeys: FindKeys): Promise<OpenChain> {
  const tokens = splitChain(text)
  const { claims, key } = await verifyRoot(tokens[0], findKeys)
  const { grants, root, leaf } = linkChain(tokens, claims)
  // This key checks a proof on every call.
  leaf.holder.object = createPublicKey({ key: leaf.holder.jwk, format: 'jwk' })
  const facts = freeze({
    chain: text,
    workflow: workflowOf(root),
    rootIssuer: root.issuer,
    holder: leaf.holder.id,
    hops: grants.map(({ depth, hash, holder }) => ({
      depth,
      hash,
      signer: (grants[depth - 1]?.holder ?? key).id,
      holder: holder.id,
    })),
    leafHash: leaf.hash,
    expiresAtMs: leaf.expiresAt * 1000,
    actions: leaf.actions,
  })
  return { grants, root, leaf, facts, rootKeyId: key.id }
}

/** Every later decision on the chain shares these facts, so no caller may change them. */
function freeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(freeze)
  return Object.freeze(value)
}
