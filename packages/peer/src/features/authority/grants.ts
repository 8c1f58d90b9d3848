import { toName } from '@a2a/audit'
import {
  type Actions,
  type AuthorizerOptions,
  delegateGrant,
  findMissingScope,
  issueGrant,
  type KeySource,
  type Missing,
  type PublicJwk,
} from '@a2a/authority'
import { A2AError, abbreviate, formatRefusalReason, type JsonObject, type Refusal } from '@a2a/core'
import { digestOf, readKeyChain } from '@a2a/crypto'
import { actors } from '../../context/actors.ts'
import type { OutboundServices, Uses, WriteContext } from '../../context/services.ts'
import { ownAuthorizerOptions } from '../../context/trusted-roots.ts'
import { paths } from '../../context/wire.ts'
import {
  checkAuthority,
  enforcesAuthority,
  requesterOf,
  toGrantArguments,
} from '../../model/authority/enforce.ts'
import { identifyProofHolder, type ProvenRequest, proofUses } from '../../model/authority/identify-holder.ts'
import { checkRateAndReplay, rememberProof } from '../../model/authority/rate-and-replay.ts'
import { requestConsent } from '../../model/authority/request-consent.ts'
import { type Grant, grantOf, holdGrant, readChain, recordIssuedGrant } from '../../model/authority/wallet.ts'
import { findPeer } from '../../model/peers/known-peers.ts'
import { findRemotePeer } from '../../model/peers/remote-peer.ts'
import { type ConsentRequest, declineRequest, giveConsent, grantRequest, waitingRequests } from './consent.ts'
import { type RevokedGrant, receiveRevocation, revoke } from './revocation.ts'

const maxListed = 1000

export type GrantTerms = {
  /** The holder is a paired peer's name, `self`, a peer's URL, or a public key. A paired peer is sent the grant at the next sync. */
  to: string | PublicJwk
  lifetimeSeconds?: number
  /** The grant may be handed on this many more times. */
  furtherHops?: number
  /** Only the peers with these fingerprints may accept the grant. */
  audience?: string[]
}

/** Manages the grants that this peer signs and holds, and the consents that it is asked for. */
export type Grants = {
  /** Starts a workflow. By default it lasts an hour, and may be handed on eight times. */
  issue(terms: GrantTerms & { actions: Actions; workflow?: string }): Promise<Grant>
  /** Hands on a chain that this peer holds. What is left out is inherited. */
  delegate(chain: string, terms: GrantTerms & { actions?: Actions }): Promise<Grant>
  /** Shows the chain from now on with each request to that peer. */
  add(chain: string, options: { peer: string }): Promise<Grant>
  /** Lists the grants in force, newest first. */
  list(filter?: { role?: Grant['role']; workflow?: string }): Promise<Grant[]>
  /** This and `revoke` take a chain, or the hash of one that `list` shows. */
  inspect(chain: string): Promise<Grant>
  /** `depth` names a grant above the last, from 0 for the root. */
  revoke(chain: string, options?: { depth?: number }): Promise<RevokedGrant>
  /** Takes a revocation that someone else signed. */
  takeRevocation(statement: string): Promise<void>
  /** Gives a revocation to a peer now, by its name or URL. */
  sendRevocation(statement: string, to: string): Promise<void>

  /** Lists the steps that wait for the operator's consent, oldest first. */
  requests(): Promise<ConsentRequest[]>
  /** Grants a waiting request by its id, or a step that was reported some other way. */
  consent(request: string | { chain: string; action: string; args?: JsonObject }): Promise<Grant>
  decline(id: string): Promise<ConsentRequest>

  /** @internal Gives a front end this peer's roots, revocations and spent proofs, or `undefined` if it trusts no root. */
  authorizerOptions(): AuthorizerOptions | undefined
  /** @internal Refuses a removed peer, a retired key, and a holder past its limits. A front end calls it once a proof is spent. */
  checkHolder(proven: ProvenRequest): Promise<Refusal | undefined>
  /** @internal Puts a step in `requests`, or tells what became of it. It gives `undefined` if the step cannot wait here. */
  askConsent(
    step: ProvenRequest & { missing: Missing },
  ): Promise<(Pick<ConsentRequest, 'id' | 'state'> & { grant?: string }) | undefined>
}

export function createGrants(services: OutboundServices): Grants {
  const { keyring, now } = services
  const operate = <T>(work: (write: WriteContext) => Promise<T>) => services.transact(actors.local, work)

  async function sign(kind: string, to: GrantTerms['to'], make: (holder: KeySource) => Promise<string>) {
    const { key, name } = await findHolder(services, to)
    const chain = await make(key)
    return operate((write) => recordIssuedGrant(write, chain, { kind, to: name }))
  }

  async function stored(chainOrHash: string) {
    const hash = chainOrHash.includes('.') ? readChain(chainOrHash).leaf.hash : chainOrHash
    const [found] = await services.store.grants.live({ hash }, now(), 1)
    if (found || hash !== chainOrHash) return found ?? { chain: chainOrHash, role: 'held' as const }
    throw new A2AError('grant_not_found', `no grant in force here has the hash ${abbreviate(hash)}`)
  }

  return {
    issue: ({ to, ...terms }) =>
      sign('grant_issued', to, (holder) => issueGrant({ ...terms, holder, issuer: keyring.current(), now })),

    async delegate(parent, { to, ...terms }) {
      const { chain } = await stored(parent)
      return sign('grant_delegated', to, (holder) =>
        delegateGrant({ ...terms, chain, holder, issuer: keyring.current(), now }),
      )
    },

    add: (chain, { peer }) =>
      operate(async (write) => holdGrant(write, chain, (await findPeer(write, peer)).name)),

    async list({ role, workflow } = {}) {
      const filter = { role, workflow: workflow && toName(workflow) }
      const grants = await services.store.grants.live(filter, now(), maxListed)
      return Promise.all(grants.map((grant) => grantOf(services.view(), grant)))
    },

    inspect: async (chain) => grantOf(services.view(), await stored(chain)),

    async revoke(which, { depth } = {}) {
      const { chain } = await stored(which)
      return operate((write) => revoke(write, chain, depth))
    },

    async takeRevocation(statement) {
      const refusal = await operate((write) => receiveRevocation(write, statement))
      if (refusal) throw new A2AError('invalid_revocation', formatRefusalReason(refusal), { cause: refusal })
    },

    async sendRevocation(statement, to) {
      const { url, pairing } = await findRemotePeer(services, to)
      await services.client.call(url, paths.revocations, { statement }, { pairing })
    },

    requests: () => waitingRequests(services.view()),

    async consent(request) {
      if (typeof request === 'string') return operate((write) => grantRequest(write, request))
      const { chain, action, args = {} } = request
      const missing = findMissingScope(readChain(chain).leaf.actions, action, toGrantArguments(args))
      if (missing === undefined) throw new A2AError('invalid_option', 'the grant covers that step already')
      return operate((write) => giveConsent(write, chain, missing))
    },

    decline: (id) => operate((write) => declineRequest(write, id)),

    authorizerOptions() {
      if (!enforcesAuthority(services)) return undefined
      return {
        ...ownAuthorizerOptions(services),
        isRevoked: async (hashes) => (await services.store.grants.firstRevoked(hashes)) !== undefined,
        useProof: async (proof) => proofUses[await operate((write) => rememberProof(write, proof))],
      }
    },

    async checkHolder(proven) {
      const holder = await identifyProofHolder(services, proven)
      if (holder.refusal) return holder.refusal
      return services.transact(
        holder.name,
        async (write) =>
          (await checkAuthority(write, holder, undefined)) ??
          checkRateAndReplay(write, { ...holder, presented: undefined }),
      )
    },

    async askConsent(step) {
      const holder = await identifyProofHolder(services, step)
      const requester = requesterOf(holder, 'consent', digestOf(step.missing as JsonObject))
      const request = await services.transact(requester, (write) =>
        requestConsent(write, step.grant, step.missing),
      )
      return request && { id: request.id, state: request.state, grant: request.grant }
    },
  }
}

async function findHolder(
  services: Uses<'view' | 'transact' | 'client' | 'keyring'>,
  to: GrantTerms['to'],
): Promise<{ key: KeySource; name?: string }> {
  if (typeof to !== 'string') return { key: to }
  if (to === 'self') return { key: services.keyring.current().current.jwk }
  const { name, keys } = /[:/]/.test(to)
    ? await findRemotePeer(services, to)
    : { name: to, keys: readKeyChain((await findPeer(services.view(), to)).keys ?? '') }
  if (keys) return { key: keys.current.jwk, name }
  throw new A2AError(
    'no_key',
    `${name} has shown no public key, so it cannot hold a grant; sync with it first`,
  )
}
