import { readFailure } from './signature/failure.ts'
import { reportsExit, type Statement, statesTrouble } from './signature/statements.ts'
import { masked } from './signature/tokens.ts'

/** `signature` is the line with its paths and numbers masked. `statesError` is false for a line that only comes last. */
export type ErrorLine = { text: string; signature: string; statesError: boolean }

/** Every error line of a lesson has to recur, so more lines would only make a lesson that is made from them match less often. */
const maxLines = 3
const lastLines = 3

const reportsSuccess = /\.\.\. ?(?:ok|done|yes|no)$/i

/** Picks the few lines of a failed command's output that say what went wrong, in their order, and each only once. */
export function errorLinesOf(output: string): ErrorLine[] {
  const all = readFailure(output).filter(({ text }) => !reportsSuccess.test(text))
  const own = all.filter(({ text }) => !reportsExit.test(text))
  const statements = own.length > 0 ? own : all
  const troubles = troublesIn(statements)

  const lines = new Map<string, ErrorLine>()
  for (const { text, tokens } of troubles.length > 0 ? troubles : statements.slice(-lastLines)) {
    const signature = masked(tokens)
    if (!lines.has(signature))
      lines.set(signature, { text: text.trim(), signature, statesError: troubles.length > 0 })
  }
  return [...lines.values()].slice(0, maxLines)
}

/** If a tool has labelled its errors, a line that is only worded like one counts only where it follows one of them. */
function troublesIn(statements: Statement[]): Statement[] {
  const hasLabels = statements.some(({ role }) => role === 'error')
  return statements.filter(
    (statement, index) =>
      statesTrouble(statement) &&
      (!hasLabels || statement.role === 'error' || statements[index - 1]?.role === 'error'),
  )
}

/** Tells whether any line of an output reports trouble. */
export const showsError = (output: string): boolean => readFailure(output).some(statesTrouble)
