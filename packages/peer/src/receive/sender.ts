import type { KnownPeer, Readers } from '@a2a/absorption-store'
import type { Caller, JsonObject, Refusal } from '@a2a/core'
import { continuesChain, readKeyChain, verifyMessage } from '@a2a/crypto'
import { actors, type Parts } from '../parts.ts'

export type Sender = {
  name: string
  /** Set for a peer that the operator has paired with or added. */
  peer?: KnownPeer
  /** The request's signature, if that is what identified it. */
  caller?: Caller
  /** The HMAC key that identified it, and so signs the reply. */
  signKey?: string
  /** True for an item of a feed that we asked for. */
  isPulled?: boolean
  /** Set if it may not be heard. */
  refusal?: Refusal
}

/** A paired key, else the holder of an HMAC key, else anonymous. No field of the body is ever identity. */
export async function identifySender(
  { store, settings }: Parts,
  message: JsonObject,
  caller: Caller | undefined,
  admitsAnonymous: boolean,
): Promise<Sender> {
  const paired = caller && (await identifyCaller(store, caller))
  if (paired) return paired

  const { signKey } = settings
  if (signKey !== undefined && verifyMessage(message, signKey)) return { name: actors.sharedKey, signKey }
  const holders = message.signature === undefined ? [] : await store.peers.withSharedKeys()
  const peer = holders.find(
    ({ shared_key }) => shared_key !== undefined && verifyMessage(message, shared_key),
  )
  if (peer)
    return {
      name: peer.name,
      peer,
      signKey: peer.shared_key,
      ...(peer.is_removed && { refusal: { code: 'bad_signature' } }),
    }

  return { name: actors.anonymous, ...(!admitsAnonymous && { refusal: { code: 'bad_signature' } }) }
}

/** A key that we have not paired with identifies nobody. A removed or retired one is refused, even where strangers are not. */
export async function identifyCaller({ peers }: Readers, caller: Caller): Promise<Sender | undefined> {
  const chain = readKeyChain(caller.keys)
  const peer = chain && (await peers.withFingerprint(chain.fingerprint))
  if (!chain || !peer) return undefined
  const fault = peer.is_removed
    ? 'this peer has removed you'
    : continuesChain(chain, peer.keys)
      ? undefined
      : 'that key has been retired'
  return {
    name: peer.name,
    peer,
    caller,
    ...(fault && { refusal: { code: 'bad_signature', detail: fault } }),
  }
}
