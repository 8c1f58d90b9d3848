import { findQuotation, type Recurrence } from './compare.ts'
import type { Fix } from './fix.ts'
import type { PastedLine } from './signatures.ts'
import { type Statement, statesTrouble } from './statements.ts'
import { isDecisive, isSpecificCode, totalWeight } from './tokens.ts'
import { mismatchOf, tooGeneral, type Verdict } from './verdict.ts'

const minWeight = 1.5
const minWordlessWeight = 4
const minContinuationWeight = 2
const minCoverage = 0.7

/**
 * Every error line that was pasted has to recur, since the first is often as general as `build failed`. The lines after
 * the last one are the tool's explanation, which may be missing but must not be different.
 */
export function judgePasted(pasted: PastedLine[], output: Statement[], fix: Fix): Verdict {
  const lastError = pasted.findLastIndex(({ role, mayBeProse }) => role === 'error' && !mayBeProse)
  const lastRequired =
    lastError < 0 ? pasted.findIndex((line) => statesTrouble(line) && !line.mayBeProse) : lastError
  // Some tools fail without one word that says so. All that was pasted of such a failure counts.
  const isWordless = lastRequired < 0 && !output.some(({ role }) => role === 'error')
  const weights = new Map<Statement, number>()
  let [weight, missingWeight] = [0, 0]

  for (const [index, statement] of pasted.entries()) {
    const found = findQuotation(statement.tokens, output, fix)
    const saysWhat =
      statement.isContinuation &&
      index === lastRequired + 1 &&
      totalWeight(statement.tokens) >= minContinuationWeight
    const isRequired =
      !statement.mayBeProse && statesTrouble(statement) && (index <= lastRequired || saysWhat)
    const isOptional = statement.mayBeProse || repeatsCode(statement, weights.keys())

    if (found.outcome === 'recurs') {
      if (isRequired && !quotesEnough(found)) return tooGeneral(found.line)
      weight += found.weight
      if (statesTrouble(statement) || isWordless) weights.set(found.line, found.weight)
    } else if (isOptional) {
      if (found.outcome === 'differs' && found.isOfCause && found.gap.theirs.length > 0)
        return mismatchOf(found)
    } else if (
      found.outcome === 'differs' &&
      (statesTrouble(statement) || (found.gap.ours.some(isDecisive) && index > lastRequired))
    ) {
      return mismatchOf(found)
    } else if (isRequired) {
      return { fits: false, why: `the failure lacks its line "${statement.text.trim()}"` }
    } else if (statement.role !== 'remark') missingWeight += totalWeight(statement.tokens)
  }

  const [line] = [...weights.keys()]
    .filter((each) => isWordless || statesTrouble(each))
    .sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0))
  if (
    !line ||
    (isWordless
      ? weight < minWordlessWeight
      : (weights.get(line) ?? 0) < minWeight && !(weight >= minWordlessWeight))
  )
    return tooGeneral(line)
  if (missingWeight > weight) return { fits: false, line, why: 'the failure lacks most of what it quotes' }
  return { fits: true, line, weight, weights }
}

/** A pasted line may be a part of a longer one if it has the cause, covers most of it, or is a whole clause of its own. */
const quotesEnough = ({ hasCause, coverage, clauseEnds, isGeneric }: Recurrence): boolean =>
  hasCause || coverage >= minCoverage || (clauseEnds === 2 && !isGeneric)

/** A line that repeats a code which has matched already only explains it, and a tool may word that in several ways. */
function repeatsCode({ tokens }: Statement, matched: Iterable<Statement>): boolean {
  const codes = new Set(tokens.filter(isSpecificCode).map(({ key }) => key))
  return [...matched].some((line) => line.tokens.some(({ key }) => codes.has(key)))
}
