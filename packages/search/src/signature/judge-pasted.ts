import { findQuotation } from './compare.ts'
import { type Statement, statesTrouble } from './statements.ts'
import { totalWeight } from './tokens.ts'
import { mismatchOf, tooGeneral, type Verdict } from './verdict.ts'

const minWeight = 1.5
const minWordlessWeight = 4
const minCoverage = 0.7

/**
 * Every error line that was pasted has to recur, since the first is often as general as `build failed`. The lines after
 * the last one are the tool's explanation, which may be missing but must not be different.
 */
export function judgePasted(pasted: Statement[], output: Statement[], fix: string): Verdict {
  const lastError = pasted.findLastIndex(({ role }) => role === 'error')
  const lastRequired = lastError < 0 ? pasted.findIndex(statesTrouble) : lastError
  // Some tools fail without one word that says so. All that was pasted of such a failure counts.
  const isWordless = !pasted.some(statesTrouble) && !output.some(({ role }) => role === 'error')
  const weights = new Map<Statement, number>()
  let [weight, missingWeight] = [0, 0]

  for (const [index, statement] of pasted.entries()) {
    const found = findQuotation(statement.tokens, output, fix)
    const isRequired = statesTrouble(statement) && index <= lastRequired
    if (found.outcome === 'recurs') {
      if (isRequired && (found.clauseEnds < 2 || found.isGeneric) && found.coverage < minCoverage)
        return tooGeneral(found.line)
      weight += found.weight
      if (statesTrouble(statement) || isWordless) weights.set(found.line, found.weight)
    } else if (found.outcome === 'differs' && statesTrouble(statement)) return mismatchOf(found)
    else if (isRequired) return { fits: false, why: `the failure lacks its line "${statement.text.trim()}"` }
    else if (statement.role !== 'remark') missingWeight += totalWeight(statement.tokens)
  }

  const [line] = [...weights.keys()]
    .filter((each) => isWordless || statesTrouble(each))
    .sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0))
  if (!line || (isWordless ? weight < minWordlessWeight : (weights.get(line) ?? 0) < minWeight))
    return tooGeneral(line)
  if (missingWeight > weight) return { fits: false, line, why: 'the failure lacks most of what it quotes' }
  return { fits: true, line, weight, weights }
}
