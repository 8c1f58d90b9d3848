import type { KeyChain } from '@a2a/crypto'
import { signStatement, verifyStatement } from '@a2a/crypto/jws'
import { maxNameLength } from '../../context/limits.ts'
import type { ReadContext } from '../../context/services.ts'
import { statementTypes } from '../../context/wire.ts'
import { firstEnvelopeOf, isOlderThanEnvelope, knownKeysOf } from './author-keys.ts'
import type { Lesson } from './lesson.ts'

export type Retraction = {
  signer: KeyChain
  id: string
  /** This is true if each holder is to erase the content too. */
  erases: boolean
}

export const signRetraction = (
  { keyring }: ReadContext,
  { id, erases }: Omit<Retraction, 'signer'>,
): string =>
  signStatement(keyring.current(), statementTypes.retraction, { id, ...(erases && { erase: true }) })

export function readRetraction(text: unknown): Retraction | undefined {
  const statement = verifyStatement(text, statementTypes.retraction)
  const id = statement?.claims.id
  if (!statement || !isPacketId(id)) return undefined
  return { signer: statement.signer, id, erases: statement.claims.erase === true }
}

export const isPacketId = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= maxNameLength && !value.includes('\0')

/** Returns the kept retraction, unless it came before the lesson and `envelope` shows that its key was retired. */
export async function storedRetraction(
  view: ReadContext,
  { author, id }: Pick<Lesson, 'author' | 'id'>,
  envelope: unknown,
): Promise<string | undefined> {
  const statement = await view.read.retractions.get(author, id)
  const signer = readRetraction(statement)?.signer
  const isVoid = signer && isOlderThanEnvelope(signer, envelope, await knownKeysOf(view, signer.fingerprint))
  return isVoid ? undefined : statement
}

export async function retractionOf(view: ReadContext, lesson: Lesson): Promise<string | undefined> {
  // Most lessons have none, and need no second read.
  if (!(await view.read.retractions.get(lesson.author, lesson.id))) return undefined
  return storedRetraction(view, lesson, await firstEnvelopeOf(view, lesson))
}
