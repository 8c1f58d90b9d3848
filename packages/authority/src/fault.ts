import { A2AError, abbreviate, unicodeEscape } from '@a2a/core'

export type DenyCode =
  | 'no_grant'
  | 'unknown_chain'
  | 'malformed'
  | 'too_large'
  | 'untrusted_root'
  | 'bad_signature'
  | 'widened'
  | 'too_deep'
  | 'expired'
  | 'not_yet_valid'
  | 'revoked'
  | 'wrong_audience'
  | 'bad_proof'
  | 'proof_reused'
  | 'arguments_altered'
  | 'overloaded'
  | 'consent_required'

/** A fault is a broken rule. An issuer has it thrown, and a verifier returns it as a deny. */
export class Fault extends A2AError<Exclude<DenyCode, 'consent_required'>> {}

/** Returns a value in JSON's spelling, with nothing left in it that could move a cursor, or hide or reorder text. */
export const printableJson = (value: unknown): string =>
  String(JSON.stringify(value)).replace(
    /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    unicodeEscape,
  )

/** Makes a stranger's value short and safe enough for an error message. */
export const quote = (value: unknown): string => abbreviate(printableJson(value), 120)
