import type { KeyChain } from '@a2a/crypto'
import { continuesChain, signStatement, verifyStatement } from '@a2a/crypto/internal'
import type { Lesson } from '../lessons/staleness.ts'
import type { View } from '../parts.ts'
import { statementTypes } from './wire.ts'

/** A lesson, or one that has yet to be stored. */
type Subject = Pick<Lesson, 'author' | 'id'>

export const signRetraction = ({ keyring }: View, id: string): string =>
  signStatement(keyring.current(), statementTypes.retraction, { id })

export const signerOfRetraction = (statement: string | undefined): KeyChain | undefined =>
  verifyStatement(statement, statementTypes.retraction)?.signer

/** Later routes do not count, or the holder of a retired key could bring an envelope to suit its retraction. */
export async function firstEnvelopeOf(
  { read }: View,
  { delta_id, sender }: Lesson,
): Promise<string | undefined> {
  return (await read.routes.get(delta_id, sender))?.envelope
}

/** Whether we know that the author has left this key behind: from the author itself, or from a lesson's envelope. */
export async function isRetired(view: View, signer: KeyChain, envelope: unknown): Promise<boolean> {
  const own = view.keyring.current()
  const known =
    signer.fingerprint === own.fingerprint
      ? own.text
      : (await view.read.peers.withFingerprint(signer.fingerprint))?.keys
  return !continuesChain(signer, known) || isOvertaken(signer, envelope, known)
}

/** An envelope that departs from the `known` keys is not the author's word. */
function isOvertaken(signer: KeyChain, envelope: unknown, known: string | undefined): boolean {
  const sealer = verifyStatement(envelope, statementTypes.envelope)?.signer
  return sealer !== undefined && continuesChain(sealer, known) && !continuesChain(signer, sealer.text)
}

/** The kept retraction, unless it came before the lesson and `envelope` shows that its key was retired. */
export async function keptRetraction(
  view: View,
  { author, id }: Subject,
  envelope: unknown,
): Promise<string | undefined> {
  const statement = await view.read.retractions.get(author, id)
  const signer = signerOfRetraction(statement)
  const known = signer && (await view.read.peers.withFingerprint(signer.fingerprint))?.keys
  return signer && isOvertaken(signer, envelope, known) ? undefined : statement
}

export async function retractionOf(view: View, lesson: Lesson): Promise<string | undefined> {
  // Most lessons have none, and need no second read.
  if (!(await view.read.retractions.get(lesson.author, lesson.id))) return undefined
  return keptRetraction(view, lesson, await firstEnvelopeOf(view, lesson))
}
