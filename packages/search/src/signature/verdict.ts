import type { Difference } from './compare.ts'
import type { Statement } from './statements.ts'
import { textOf } from './tokens.ts'

/** The lesson is about the failure's cause. `line` states that cause, and `lines` are all that the lesson quotes. */
export type Fit = { fits: true; line: Statement; lines: Statement[]; weight: number }

/** `line` is set if one came close. */
export type Mismatch = { fits: false; why: string; line?: Statement }

export type Verdict = Fit | Mismatch

export function mismatchOf({ line, gap }: Difference): Mismatch {
  const [ours, theirs] = [gap.ours, gap.theirs].map((tokens) => (tokens.length > 0 ? `"${textOf(tokens)}"` : 'nothing'))
  return { fits: false, line, why: `it has ${ours} where the failure has ${theirs}` }
}

export const tooGeneral = (line?: Statement): Mismatch => ({
  fits: false,
  line,
  why: 'what it shares with the failure is common to many errors',
})

/** Gives the weightiest fit, or else the mismatch that says most. */
export function bestOf(verdicts: Verdict[]): Verdict | undefined {
  const rank = (verdict: Verdict) => (verdict.fits ? 2 + verdict.weight : Number(verdict.line !== undefined))
  return verdicts.toSorted((a, b) => rank(b) - rank(a))[0]
}
