import { Fault, printableJson } from '../fault.ts'
import { describeActions } from '../scope/describe.ts'
import type { Actions } from '../scope/limit.ts'
import { grantName, linkChain, splitChain, type Tokens, workflowOf } from './chain.ts'
import { dateOf } from './claims.ts'
import { readGrant } from './grant.ts'

export type HopDescription = {
  depth: number
  hash: string
  issuer: string
  holder: string
  issuedAt: string
  expiresAt: string
  furtherHops: number
  audience?: string[]
  actions: Actions
  /** These lines put the permitted actions into words. */
  may: string[]
}

export type ChainDescription = {
  workflow: string
  rootIssuer: string
  hops: HopDescription[]
  /** This says why no verifier would accept the chain, if that can be seen from the chain and the clock. */
  problem?: string
  /** Holds the whole description as lines that are safe to print. */
  text: string
}

/**
 * Returns what a chain says, even a broken one. This is no verdict: only a verifier knows the root's key and the
 * revocations.
 *
 * @throws A2AError if a grant cannot be read at all
 */
export function describeChain(chain: string, { now = Date.now } = {}): ChainDescription {
  const tokens = splitChain(chain)
  const root = readGrant(tokens[0])
  const hops = tokens.map((jws, depth): HopDescription => {
    const grant = readGrant(jws)
    return {
      depth,
      hash: grant.hash,
      issuer: grant.issuer,
      holder: grant.holder.id,
      issuedAt: dateOf(grant.issuedAt),
      expiresAt: dateOf(grant.expiresAt),
      furtherHops: Math.max(0, grant.maxDepth - grant.depth),
      ...(grant.audience && { audience: grant.audience }),
      actions: grant.actions,
      may: describeActions(grant.actions),
    }
  })
  const [workflow, problem] = [workflowOf(root), findProblem(tokens, now())]
  const text = [
    `Workflow ${workflow} of ${root.issuer}`,
    ...hops.flatMap(linesOf),
    problem
      ? `It cannot be used: ${problem}.`
      : "Each grant follows from the one before. The root's signature and revocations were not checked.",
  ].join('\n')
  return { workflow, rootIssuer: root.issuer, hops, ...(problem && { problem }), text }
}

function findProblem(tokens: Tokens, nowMs: number): string | undefined {
  try {
    const { expiresAt } = linkChain(tokens).leaf
    return nowMs >= expiresAt * 1000 ? `it expired at ${dateOf(expiresAt)}` : undefined
  } catch (error) {
    if (error instanceof Fault) return error.message
    throw error
  }
}

function linesOf({ depth, hash, holder, may, expiresAt, audience, furtherHops }: HopDescription): string[] {
  const hops = furtherHops === 1 ? 'once more' : `${furtherHops} more times`
  return [
    `${grantName(depth).replace(/^./, (first) => first.toUpperCase())}, ${hash}`,
    `  held by ${holder} until ${expiresAt}`,
    ...(may.length > 0 ? may : ['nothing']).map((action) => `  permits ${action}`),
    ...(audience ? [`  only at ${audience.map(printableJson).join(' or ')}`] : []),
    furtherHops > 0 ? `  may be handed on ${hops}` : '  may not be handed on',
  ]
}
