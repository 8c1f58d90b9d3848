import type { RequestFacts } from '@a2a/absorption-store'
import { type RecordedGrantChain, toCode, toName } from '@a2a/audit'
import {
  type Actions,
  describeMissingScope,
  findMissingScope,
  testScope,
  type VerifiedGrant,
} from '@a2a/authority'
import type { Credentials, Refusal } from '@a2a/core'
import { readKeyChain } from '@a2a/crypto'
import { isKeyName, keyName } from '../../context/actors.ts'
import { dayMs } from '../../context/durations.ts'
import type { ReadContext, Uses, WriteContext } from '../../context/services.ts'
import { type PresentedGrant, refusalForDenial } from '../peers/presented-grant.ts'
import type { Sender } from '../peers/sender.ts'
import { requestConsent } from './request-consent.ts'
import type { Step, Steps } from './steps.ts'

export const enforcesAuthority = ({ settings }: Pick<ReadContext, 'settings'>): boolean =>
  settings.trustedRoots.length > 0

/** The proof's nonce has to be the digest of the body, which binds it to every byte of the request. */
export async function verifyCredentials(
  services: Uses<'settings' | 'authorizer'>,
  credentials: Partial<Credentials> | undefined,
  digest: string,
): Promise<PresentedGrant | undefined> {
  if (credentials === undefined || !enforcesAuthority(services)) return undefined
  return services.authorizer().verify({ chain: credentials.grant, proof: credentials.proof, nonce: digest })
}

/** What is shown has to hold even where no grant is needed, since the record will name it. */
export async function checkAuthority(
  write: WriteContext,
  sender: Sender,
  steps: Steps | undefined,
): Promise<Refusal | undefined> {
  const { presented } = sender
  if (!enforcesAuthority(write) || (steps === undefined && presented === undefined)) return undefined
  if (presented === undefined) {
    const detail = `this peer requires a grant for ${steps?.action}, in the headers A2A-Grant and A2A-Proof`
    return refusalForDenial({ code: 'no_grant', detail })
  }
  if (presented.outcome === 'deny') return refusalForDenial(presented)

  const { grant } = presented
  const unfit = (await checkRevoked(write, grant)) ?? (await countHolder(write, sender, grant))
  if (unfit) return unfit
  const { leafHash: hash, workflow, chain } = grant
  await write.tx.grants.remember({ hash, workflow: toName(workflow), chain })
  if (steps === undefined) return undefined

  const decision = testScope(presented, steps)
  if (decision.outcome === 'deny' && decision.code !== 'consent_required') return refusalForDenial(decision)
  const missing =
    decision.outcome === 'deny'
      ? decision.missing
      : steps.nested
          ?.map(({ action, args }) => findMissingScope(grant.actions, action, toGrantArguments(args)))
          .find(Boolean)
  if (missing === undefined) return undefined
  await requestConsent(write, grant, missing)
  return { code: 'consent_required', detail: describeMissingScope(missing) }
}

/** Grants compare plain JSON, in which Python's `1.0` is `1`. */
export const toGrantArguments = (args: object): Parameters<typeof findMissingScope>[2] =>
  JSON.parse(JSON.stringify(args))

/** Finds the first of a request's steps that a grant's scope does not cover. */
export const firstUnpermittedStep = (actions: Actions, steps: Steps): Step | undefined =>
  [steps, ...(steps.nested ?? [])].find(({ action, args }) =>
    findMissingScope(actions, action, toGrantArguments(args)),
  )

export async function checkRevoked(
  { read }: ReadContext,
  { hops }: VerifiedGrant,
): Promise<Refusal | undefined> {
  const holders = hops.map(({ holder }) => holder)
  const found = await read.grants.firstRevoked([...hops.map(({ hash }) => hash), ...holders.map(keyName)])
  if (found === undefined) return undefined
  if (!isKeyName(found)) return refusalForDenial({ code: 'revoked', detail: `the grant ${found} is revoked` })

  // Its peer may have paired again since.
  const isStillRemoved = (await read.peers.list()).some(
    ({ is_removed, fingerprint = '', keys = '' }) =>
      is_removed &&
      (holders.includes(fingerprint) || readKeyChain(keys)?.keys.some(({ id }) => holders.includes(id))),
  )
  return isStillRemoved
    ? refusalForDenial({ code: 'revoked', detail: 'the chain runs through a peer that was removed here' })
    : undefined
}

/** A holder can hand its grant to any number of new keys, and each would have quotas of its own. */
async function countHolder({ tx, settings, nowMs }: WriteContext, sender: Sender, grant: VerifiedGrant) {
  const limit = settings.limits.holdersPerGrantPerDay
  if (sender.peer || !sender.isHolder || !Number.isFinite(limit)) return undefined
  const counter = { name: 'holders', sender: grant.hops[0]?.hash ?? '', subject: grant.holder }
  if (await tx.counters.read(counter, nowMs)) return undefined
  if ((await tx.counters.prune(counter, nowMs)) >= limit) {
    const detail = `more than ${limit} keys have used this root grant within a day`
    return { code: 'quota_exceeded', detail } satisfies Refusal
  }
  await tx.counters.increment(counter, nowMs, dayMs)
  return undefined
}

type ChainFacts = { rootIssuer: string; workflow: string; hops: readonly { hash: string; holder: string }[] }

/** Returns what a signed record says of a chain of grants. */
export function authorityOf({ rootIssuer, workflow, hops }: ChainFacts): RecordedGrantChain {
  const { hash = '', holder = '' } = hops.at(-1) ?? {}
  return {
    root: toName(rootIssuer),
    workflow: toName(workflow),
    grant: hash,
    holder,
    chain: hops.map((hop) => hop.hash),
  }
}

/** Says who made a request, and what its signed records say of it. */
export function requesterOf(
  sender: Sender,
  action: string,
  digest: string,
): { actor: string; request: RequestFacts } {
  const { name, peer, presented, isHolder } = sender
  const grant = presented?.grant
  const asker = peer?.fingerprint ?? (isHolder ? grant?.holder : undefined) ?? name
  return {
    actor: name,
    request: { action: toCode(action), asker, digest, authority: grant && authorityOf(grant) },
  }
}
