import { sha256 } from '@a2a/audit'
import { createProof, thumbprintUri } from '@a2a/authority'
import { type Credentials, isA2AError, type JsonObject } from '@a2a/core'
import type { RequestOptions } from '@a2a/transport-http'
import { actors } from '../../context/actors.ts'
import { reasonCodeOf } from '../../context/reason-code.ts'
import type { OutboundServices, Uses } from '../../context/services.ts'
import { paths } from '../../context/wire.ts'
import { type RecordSource, storeReplyRecord } from '../peers/keep-records.ts'
import { currentPeers } from '../peers/known-peers.ts'
import { findRemotePeer, type RemotePeer } from '../peers/remote-peer.ts'
import { firstUnpermittedStep, toGrantArguments } from './enforce.ts'
import type { Step, Steps } from './steps.ts'
import { chooseChain, holdGrant, readChain } from './wallet.ts'

/** Whom we ask. Without a fingerprint there is nobody to address a proof to. */
export type Verifier = RecordSource & { fingerprint?: string; url?: string }

export type PresentGrantOptions = {
  /** A chain to show in place of those held for the peer. */
  grant?: string
  /** The name or URL at which the issuer of its root hears requests for consent. Default: a known peer with that key. */
  consentFrom?: string
  /** Hears what that issuer said, if it was asked. */
  onConsent?(state: ConsentState): void
  signal?: AbortSignal
}

export type ConsentState = 'waiting' | 'granted' | 'declined'

export type AuthorityOptions = Pick<RequestOptions, 'credentials' | 'onRecord'>

export async function credentialsFor(
  { keyring, now }: Uses<'keyring' | 'now'>,
  { chain, audience, step }: { chain: string; audience: string; step: Step },
  body: Uint8Array | string,
): Promise<Credentials> {
  const args = toGrantArguments(step.args)
  const request = { chain, audience, action: step.action, args, nonce: sha256(body), now }
  return { grant: chain, proof: await createProof({ ...request, holder: keyring.current() }) }
}

/**
 * Makes one request with the authority that it needs, and keeps the record of the answer. If the grant falls short
 * and its root's issuer has consented meanwhile, the request is made once more.
 */
export async function askWithAuthority<T extends object>(
  services: OutboundServices,
  request: { of: Verifier; steps: Steps | undefined } & PresentGrantOptions,
  send: (shown: AuthorityOptions) => Promise<T>,
  onAnswer?: (answer: T, record: string | undefined) => void,
): Promise<{ answer: T; record?: string; consent?: ConsentState }> {
  const { of, steps, grant: given } = request
  const audience = of.fingerprint

  async function attempt() {
    const chain = steps && audience && (await chooseChain(services.view(), { peer: of.name, given }, steps))
    let record: string | undefined
    const answer = await send({
      ...(chain && {
        credentials: (body) => credentialsFor(services, { chain, audience, step: steps }, body),
      }),
      onRecord(text) {
        record = text
        return storeReplyRecord(services, of, text)
      },
    })
    onAnswer?.(answer, record)
    return { answer, record, chain }
  }

  const { chain, ...first } = await attempt()
  const code = 'reason' in first.answer ? reasonCodeOf(String(first.answer.reason)) : undefined
  if (!chain || !steps || code !== 'consent_required') return first
  const consent = await seekConsent(services, chain, steps, request)
  if (consent) request.onConsent?.(consent)
  if (consent !== 'granted') return { ...first, consent }
  const { answer, record } = await attempt()
  return { answer, record, consent }
}

/** Asks the issuer of the chain's root, if the operator has told us where that is. */
export async function seekConsent(
  services: OutboundServices,
  chain: string,
  steps: Steps,
  { of, consentFrom, signal }: PresentGrantOptions & { of?: Verifier },
): Promise<ConsentState | undefined> {
  const { rootIssuer, leaf } = readChain(chain)
  const step = firstUnpermittedStep(leaf.actions, steps)
  const isIssuer = ({ fingerprint, url }: Omit<Verifier, 'keys'>) =>
    url && thumbprintUri(fingerprint ?? '') === rootIssuer
  const where =
    consentFrom ?? [...(of ? [of] : []), ...(await currentPeers(services.view()))].find(isIssuer)?.name
  if (step === undefined || where === undefined) return undefined

  try {
    const { state, grant } = await askIssuer(services, await findRemotePeer(services, where), {
      chain,
      step,
      signal,
    })
    if (state === 'granted') {
      const peer = of && (await services.store.peers.get(of.name))?.name
      await services.transact(actors.local, (write) => holdGrant(write, String(grant), peer))
    }
    return state === 'granted' || state === 'declined' ? state : 'waiting'
  } catch (err) {
    signal?.throwIfAborted()
    if (!isA2AError(err)) throw err
    // The refusal is the answer, whether or not anyone could be asked to lift it.
    services.log.warn({ err }, 'could not ask for consent')
    return undefined
  }
}

function askIssuer(
  services: Uses<'client' | 'keyring' | 'now'>,
  { url, pairing, fingerprint: audience }: RemotePeer,
  { chain, step, signal }: { chain: string; step: Step; signal?: AbortSignal },
): Promise<JsonObject> {
  const credentials = (body: Uint8Array) => credentialsFor(services, { chain, audience, step }, body)
  const options = { pairing, credentials, attempts: 2, signal }
  return services.client.call(url, paths.consent, { action: step.action, args: step.args }, options)
}

/** Turns a call's refusal into a value. */
export async function callOrRefusal(
  call: Promise<JsonObject>,
): Promise<{ value: JsonObject; reason?: undefined } | { value?: undefined; reason: string }> {
  try {
    return { value: await call }
  } catch (error) {
    if (isA2AError(error, 'refused')) return { reason: error.message }
    throw error
  }
}
