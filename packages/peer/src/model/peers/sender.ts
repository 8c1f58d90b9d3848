import type { KnownPeer, Readers } from '@a2a/absorption-store'
import type { CanonicalJsonWriter, JsonObject, Refusal, RequestSigner } from '@a2a/core'
import { continuesChain, readKeyChain, verifyMessage } from '@a2a/crypto'
import type { Statement } from '@a2a/crypto/jws'
import { actors, keyName } from '../../context/actors.ts'
import type { Uses } from '../../context/services.ts'
import { type PresentedGrant, refusalForDenial } from './presented-grant.ts'

export type Sender = {
  name: string
  /** This is set for a peer that the operator has paired with or added. */
  peer?: KnownPeer
  /** The request's signature, if that is what identified it. */
  caller?: RequestSigner
  /** The HMAC key that identified it, and so signs the reply. */
  signKey?: string
  /** True for an item of a page, whose signature stands in for the item's nonce. */
  isInPage?: boolean
  /** True for an item of a feed that we asked for. */
  isPulled?: boolean
  /** Lists the kinds of refusal that are already on record for a pulled item that is being retried. */
  heldFor?: string[]
  /** What it showed of its authority, if this peer asks for any. */
  presented?: PresentedGrant
  /** True if the proof of its grant is what identified it. */
  isHolder?: boolean
  /** This is set if the sender may not be heard. */
  refusal?: Refusal
}

/** `canonical` gives the text that is signed, stored and digested, without writing the message again. */
export type ParsedMessage = { message: JsonObject; canonical: CanonicalJsonWriter }

/** `parsed` is left out where an HMAC identifies nobody. */
type Proofs = { parsed?: ParsedMessage; caller?: RequestSigner; presented?: PresentedGrant }

/** A paired key, else the holder of an HMAC key or of a grant, else anonymous. No field of the body is ever identity. */
export async function identifySender(
  services: Uses<'store' | 'settings'>,
  proofs: Proofs,
  admitsAnonymous: boolean,
): Promise<Sender> {
  const { parsed, caller, presented } = proofs
  const known =
    (caller && (await identifyCaller(services.store, caller))) ??
    (parsed && (await identifyByHmac(services, parsed))) ??
    (presented?.outcome === 'verified'
      ? await identifyHolder(services.store, presented.grant.holder)
      : undefined)
  if (known) return Object.assign(known, { presented })

  const refusal: Refusal | undefined =
    presented?.outcome === 'deny'
      ? refusalForDenial(presented)
      : admitsAnonymous
        ? undefined
        : { code: 'bad_signature' }
  return { name: actors.anonymous, presented, refusal }
}

async function identifyByHmac(
  { store, settings }: Uses<'store' | 'settings'>,
  { message, canonical }: ParsedMessage,
): Promise<Sender | undefined> {
  if (message.signature === undefined) return undefined
  const { signKey } = settings
  if (signKey !== undefined && verifyMessage(message, signKey, canonical))
    return { name: actors.sharedKey, signKey }
  const peer = (await store.peers.withSharedKeys()).find(
    ({ shared_key }) => shared_key !== undefined && verifyMessage(message, shared_key, canonical),
  )
  return (
    peer && {
      name: peer.name,
      peer,
      signKey: peer.shared_key,
      ...(peer.is_removed && { refusal: { code: 'bad_signature' } }),
    }
  )
}

/** A grant does not bring back a peer that was removed, or a key that was retired. */
async function identifyHolder({ peers }: Readers, keyId: string): Promise<Sender> {
  const peer = await peers.withFingerprint(keyId)
  if (peer === undefined) return { name: keyName(keyId), isHolder: true }
  const isCurrent = (readKeyChain(peer.keys ?? '')?.current.id ?? keyId) === keyId
  return { name: peer.name, peer, isHolder: true, refusal: refusalOf(peer, isCurrent) }
}

/** A key that we have not paired with identifies nobody. A removed or retired one is refused, even where strangers are not. */
export async function identifyCaller({ peers }: Readers, caller: RequestSigner): Promise<Sender | undefined> {
  const chain = readKeyChain(caller.keys)
  const peer = chain && (await peers.withFingerprint(chain.fingerprint))
  if (!chain || !peer) return undefined
  return { name: peer.name, peer, caller, refusal: refusalOf(peer, continuesChain(chain, peer.keys)) }
}

function refusalOf({ is_removed }: KnownPeer, isCurrentKey: boolean): Refusal | undefined {
  if (is_removed) return { code: 'bad_signature', detail: 'this peer has removed you' }
  return isCurrentKey ? undefined : { code: 'bad_signature', detail: 'that key has been retired' }
}

/** Says who sent a message, and what came with it. */
export type Delivery = {
  sender: Sender
  /** A paired peer sends this beside the message. */
  context?: JsonObject
  /** The envelope in `context` may have been verified already, as those of a page are together. */
  verifiedEnvelope?: Statement
}

/** `digest` is the SHA-256 of the message's bytes. */
export type ReceivedMessage = ParsedMessage & Delivery & { digest: string }
