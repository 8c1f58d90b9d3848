import { type JsonObject, stringValuesOf } from '@a2a/core'
import { errorLinesOf } from './error-lines.ts'
import { readFailure } from './signature/failure.ts'
import { judgeLesson } from './signature/judge.ts'
import { isBoilerplate } from './signature/signatures.ts'
import type { Statement } from './signature/statements.ts'
import { isSpecificCode, textOf } from './signature/tokens.ts'
import { keywordsOf } from './tasks.ts'

/** Two errors are related if they share this many keywords, however long the rest of the line is. */
const enoughKeywords = 3

/** Judges a lesson as if it quoted `line`. Its text says whether a name in that line is the cause. */
const judgeAsQuoting = (line: string, lesson: JsonObject, failure: Statement[]) =>
  judgeLesson({ problem: line, fix: stringValuesOf(lesson).join('\n') }, failure)

/** Gives the line of the error, if it has the same cause in every task on which a lesson helped. */
export function sharedErrorLine(tasks: string[], lesson: JsonObject): string | undefined {
  const [first = ''] = tasks
  const line = errorLinesOf(first).find((each) => each.statesError && !isBoilerplate(each))?.text
  return line && tasks.every((task) => judgeAsQuoting(line, lesson, readFailure(task)).fits)
    ? line
    : undefined
}

/**
 * Builds the test of whether a query is about another error than such a line. One error is printed in many ways, so
 * that takes a positive sign: the line with another cause, such as another missing module, or an unrelated error.
 */
export function otherErrorIn(query: string): (sharedLine: string, lesson: JsonObject) => boolean {
  let failure: Statement[] | undefined
  return (sharedLine, lesson) => {
    failure ??= readFailure(query)
    const verdict = judgeAsQuoting(sharedLine, lesson, failure)
    if (verdict.fits) return false
    return verdict.otherCause !== undefined || isUnrelated(readFailure(sharedLine), failure)
  }
}

/** Both sides need an error that a tool has labelled, because people word the same trouble in any number of ways. */
function isUnrelated(shared: Statement[], failure: Statement[]): boolean {
  if (![shared, failure].every((lines) => lines.some(({ role }) => role === 'error'))) return false
  const ours = shared.flatMap(({ tokens }) => tokens)
  const theirs = failure.flatMap(({ tokens }) => tokens)
  if (ours.some((token) => isSpecificCode(token) && theirs.some(({ key }) => key === token.key))) return false
  const [words, said] = [keywordsOf(textOf(ours)), new Set(failure.flatMap(({ text }) => keywordsOf(text)))]
  return words.filter((word) => said.has(word)).length < Math.min(enoughKeywords, words.length / 2)
}
