import { continuesChain, type KeyChain, readKeyChain } from '@a2a/crypto'
import { verifyStatement } from '@a2a/crypto/jws'
import type { ReadContext, WriteContext } from '../../context/services.ts'
import { statementTypes } from '../../context/wire.ts'
import type { Lesson } from './lesson.ts'

export const signerOfEnvelope = (envelope: unknown): KeyChain | undefined =>
  verifyStatement(envelope, statementTypes.envelope)?.signer

/** Later routes do not count, or the holder of a retired key could bring an envelope to suit itself. */
export async function firstEnvelopeOf(
  { read }: ReadContext,
  { delta_id, sender }: Lesson,
): Promise<string | undefined> {
  return (await read.routes.get(delta_id, sender))?.envelope
}

/** Returns the latest keys of an author that we know of. Where envelopes and pairing disagree, pairing is believed. */
export async function knownKeysOf(
  { read, keyring }: ReadContext,
  fingerprint: string,
): Promise<string | undefined> {
  const own = keyring.current()
  if (fingerprint === own.fingerprint) return own.text
  const paired = (await read.peers.withFingerprint(fingerprint))?.keys
  const seen = await read.authorKeys.get(fingerprint)
  const chain = seen === undefined ? undefined : readKeyChain(seen)
  return chain && continuesChain(chain, paired) ? seen : paired
}

/** Says whether we know that the author has left this key behind. `envelope` is that of the lesson which it would affect. */
export async function isKeyRetired(
  view: ReadContext,
  signer: KeyChain,
  envelope?: unknown,
): Promise<boolean> {
  const known = await knownKeysOf(view, signer.fingerprint)
  return !continuesChain(signer, known) || isOlderThanEnvelope(signer, envelope, known)
}

/** An envelope that forks from the `known` keys is not the author's word. */
export function isOlderThanEnvelope(signer: KeyChain, envelope: unknown, known: string | undefined): boolean {
  const sealer = signerOfEnvelope(envelope)
  if (sealer === undefined || continuesChain(signer, sealer.text)) return false
  return continuesChain(sealer, known) || known?.startsWith(`${sealer.text}.`) === true
}

/** Call it with the signer of a stored lesson's envelope, which is not retired. */
export async function updateAuthorKeys(
  { tx }: WriteContext,
  { fingerprint, keys, text }: KeyChain,
): Promise<void> {
  if (keys.length > 1 && text !== (await tx.authorKeys.get(fingerprint)))
    await tx.authorKeys.put(fingerprint, text)
}

/** Says whether the lesson came under a key that its author has retired since, and has not come under a later one. */
export async function isUnderRetiredKey(view: ReadContext, lesson: Lesson): Promise<boolean> {
  const signer = signerOfEnvelope(await firstEnvelopeOf(view, lesson))
  return signer !== undefined && isKeyRetired(view, signer)
}
