import { type JsonObject, stringValuesOf } from '@a2a/core'
import { errorLinesOf } from './error-lines.ts'
import { isToolOutput, readFailure } from './signature/failure.ts'
import { judgeLesson } from './signature/judge.ts'
import type { Statement } from './signature/statements.ts'
import { textOf } from './signature/tokens.ts'
import { keywordsOf } from './tasks.ts'

/** Judges a lesson as if it quoted `line`. Its text says whether a name in that line is the cause. */
const judgeAsQuoting = (line: string, lesson: JsonObject, failure: Statement[]) =>
  judgeLesson({ problem: line, fix: stringValuesOf(lesson).join('\n') }, failure)

/** Gives the error lines that recur, with the same cause, in every task on which a lesson helped. */
export function sharedErrorLines(tasks: string[], lesson: JsonObject): string[] {
  const [first = ''] = tasks
  if (!isToolOutput(first)) return []
  const failures = tasks.map(readFailure)
  return errorLinesOf(first)
    .map(({ text }) => text)
    .filter((line) => failures.every((failure) => judgeAsQuoting(line, lesson, failure).fits))
}

/**
 * Builds the test of whether a query is about another error than those lines. It needs a positive sign, since one error
 * is printed in many ways: either a line with another cause, such as another missing module, or an unrelated error.
 */
export function otherErrorIn(query: string): (sharedLines: string[], lesson: JsonObject) => boolean {
  let failure: Statement[] | undefined
  return (sharedLines, lesson) => {
    if (sharedLines.length === 0) return false
    failure ??= readFailure(query)
    for (const line of sharedLines) {
      const verdict = judgeAsQuoting(line, lesson, failure)
      if (!verdict.fits && verdict.otherCause) return true
    }
    return isUnrelated(sharedLines.flatMap(readFailure), failure) && isToolOutput(query)
  }
}

const keywordsIn = ({ tokens }: Statement): string[] => keywordsOf(textOf(tokens))

/** Both sides need an error that a tool has labelled, because people word the same trouble in any number of ways. */
function isUnrelated(shared: Statement[], failure: Statement[]): boolean {
  if (![shared, failure].every((lines) => lines.some(({ role }) => role === 'error'))) return false
  const said = new Set(failure.flatMap(keywordsIn))
  return shared
    .map(keywordsIn)
    .every((words) => words.filter((word) => said.has(word)).length < words.length / 2)
}
