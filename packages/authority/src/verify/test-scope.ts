import { isDeepStrictEqual } from 'node:util'
import { Fault, quote } from '../fault.ts'
import { canonicalText, type JsonRecord, toRecord } from '../json.ts'
import { describeMissingScope, findMissingScope } from '../scope/missing.ts'
import { type Decision, denyFor, type Verified } from './decision.ts'

/** Holds what is really about to be done. `args` is a JSON object, by default `{}`. */
export type Step = { action: string; args?: unknown }

/** Tells whether the step is the one that the holder signed for, and within its grant. */
export function testScope({ grant, proof }: Verified, { action, args = {} }: Step): Decision {
  try {
    if (action !== proof.action) {
      throw new Fault('arguments_altered', `the proof is for ${quote(proof.action)}, not ${quote(action)}`)
    }
    if (!isSame(args, proof.args)) {
      throw new Fault('arguments_altered', 'the arguments are not those that the proof was made for')
    }
  } catch (error) {
    return denyFor(error, { grant, proof })
  }
  const missing = findMissingScope(grant.actions, action, proof.args)
  if (!missing) return { outcome: 'allow', grant, proof }
  return {
    outcome: 'deny',
    code: 'consent_required',
    detail: describeMissingScope(missing),
    grant,
    proof,
    missing,
  }
}

/** The first test is the quick one. The second also knows that 1.0 is 1. */
const isSame = (args: unknown, signed: JsonRecord): boolean =>
  isDeepStrictEqual(args, signed) ||
  canonicalText(toRecord(args, 'the object of arguments')) === canonicalText(signed)
