import { verifyJws } from '@a2a/crypto/jws'
import { maxChainLength, maxDepth, maxGrantLength, maxLifetimeSeconds } from '../bounds.ts'
import { tokenTypes } from '../draft.ts'
import { Fault } from '../fault.ts'
import type { JsonRecord } from '../json.ts'
import { thumbprintUri } from '../keys.ts'
import { findWidening } from '../scope/narrows.ts'
import { type Grant, type GrantTerms, readGrant } from './grant.ts'
import { parseToken, type Token } from './token.ts'

/** A chain's text is its grants, root first, with this between them. No header or shell gives it a meaning there. */
export const separator = '~'

export type Tokens = [root: Token, ...below: Token[]]

/** A chain's grants follow from one another. Whether the root is genuine is another matter. */
export type Chain = { grants: Grant[]; root: Grant; leaf: Grant }

export const grantName = (depth: number): string => (depth === 0 ? 'the root grant' : `grant ${depth}`)

export function splitChain(text: unknown): Tokens {
  if (typeof text !== 'string') throw new Fault('malformed', 'the chain is not a string')
  if (text.length > maxChainLength) {
    throw new Fault('too_large', `the chain has ${text.length} characters; the limit is ${maxChainLength}`)
  }
  const [root = '', ...below] = text.split(separator)
  if (below.length > maxDepth) throw new Fault('too_deep', `over ${maxDepth} grants follow the root`)
  return [splitGrant(root, 0), ...below.map((token, index) => splitGrant(token, index + 1))]
}

function splitGrant(token: string, depth: number): Token {
  const name = grantName(depth)
  if (token.length > maxGrantLength) {
    throw new Fault('too_large', `${name} has ${token.length} characters; the limit is ${maxGrantLength}`)
  }
  return parseToken(token, tokenTypes.grant, name)
}

/** Checks every rule that needs no clock and no trusted key. A child is verified before it is parsed. */
export function linkChain([first, ...below]: Tokens, rootClaims?: JsonRecord): Chain {
  const root = readGrant(first, rootClaims)
  if (root.depth !== 0 || root.parentHash !== undefined) {
    throw new Fault('malformed', 'the chain does not start with a root grant')
  }
  checkTerms(root, first.name)

  const grants = [root]
  let leaf = root
  for (const jws of below) {
    if (!verifyJws(jws, leaf.holder)) {
      throw new Fault('bad_signature', `${jws.name} is not signed by the holder of the grant before it`)
    }
    const child = readGrant(jws)
    if (grants.some(({ id }) => id === child.id)) throw new Fault('malformed', `${jws.name} repeats an id`)
    checkLink(leaf, child, jws.name)
    checkTerms(child, jws.name)
    grants.push(child)
    leaf = child
  }
  return { grants, root, leaf }
}

/** A root from another implementation names no workflow, and is one by itself. */
export const workflowOf = (root: Grant): string => root.workflow ?? root.hash

function checkTerms(grant: GrantTerms, name: string): void {
  const lifetime = grant.expiresAt - grant.issuedAt
  if (lifetime <= 0) throw new Fault('malformed', `${name} expires before it starts`)
  if (lifetime > maxLifetimeSeconds) {
    throw new Fault('malformed', `${name} lasts over ${maxLifetimeSeconds / 86_400} days`)
  }
  if (grant.maxDepth > maxDepth) throw new Fault('too_deep', `${name} allows over ${maxDepth} hops`)
  if (grant.depth > grant.maxDepth) throw new Fault('too_deep', `${name} is deeper than it allows itself`)
}

function checkLink(parent: Grant, child: GrantTerms, name: string): void {
  if (
    child.parentHash !== parent.hash ||
    child.issuer !== thumbprintUri(parent.holder.id) ||
    child.depth !== parent.depth + 1
  ) {
    throw new Fault('malformed', `${name} does not follow from the grant before it`)
  }
  if (child.depth > parent.maxDepth) {
    throw new Fault('too_deep', `${grantName(parent.depth)} may not be handed on`)
  }
  const widening =
    (child.maxDepth > parent.maxDepth && 'allows more hops') ||
    (child.expiresAt > parent.expiresAt && 'expires later') ||
    (child.issuedAt < parent.issuedAt && 'starts earlier') ||
    findWidening(parent.actions, child.actions)
  if (widening) throw new Fault('widened', `${name} goes beyond its parent: it ${widening}`)
}

/** Returns the verifiers that every grant in the chain allows, or `undefined` if none names any. */
export function audienceOf(grants: Grant[]): string[] | undefined {
  const lists = grants.flatMap(({ audience }) => (audience ? [audience] : []))
  return lists[0]?.filter((name) => lists.every((list) => list.includes(name)))
}
