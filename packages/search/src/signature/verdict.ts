import type { Difference } from './compare.ts'
import type { Statement } from './statements.ts'
import { textOf } from './tokens.ts'

/** The lesson is about the failure's cause. `line` states that cause, and `weights` says how much it explains of each line. */
export type Fit = { fits: true; line: Statement; weight: number; weights: ReadonlyMap<Statement, number> }

/** `line` is set if one came close, and `otherCause` if that differs only in the name or word that is its cause. */
export type Mismatch = {
  fits: false
  why: string
  line?: Statement
  /** How much the two lines say in common. */
  sharedWeight?: number
  otherCause?: { ours: string; theirs: string }
  /** Nothing speaks against the lesson, but too little speaks for it. */
  isTooGeneral?: true
}

export const fitOf = (line: Statement, weight: number): Fit => ({
  fits: true,
  line,
  weight,
  weights: new Map([[line, weight]]),
})

export type Verdict = Fit | Mismatch

export function mismatchOf({ line, gap, isOfCause, sharedWeight }: Difference): Mismatch {
  const [ours, theirs] = [textOf(gap.ours), textOf(gap.theirs)]
  const shown = (text: string) => (text ? `"${text}"` : 'nothing')
  const why = `it has ${shown(ours)} where the failure has ${shown(theirs)}`
  return {
    fits: false,
    line,
    why,
    sharedWeight,
    ...(isOfCause && theirs && { otherCause: { ours, theirs } }),
  }
}

export const tooGeneral = (line?: Statement): Mismatch => ({
  fits: false,
  line,
  why: 'what it shares with the failure is common to many errors',
  isTooGeneral: true,
})

/** Gives the weightiest fit, or else the mismatch that says most. */
export function bestOf(verdicts: Verdict[]): Verdict | undefined {
  const rank = (verdict: Verdict) => (verdict.fits ? 2 + verdict.weight : Number(verdict.line !== undefined))
  return verdicts.toSorted((a, b) => rank(b) - rank(a))[0]
}
