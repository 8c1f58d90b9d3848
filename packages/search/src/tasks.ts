import { redactSecrets } from '@a2a/core'
import { errorLinesOf } from './error-lines.ts'
import { isToolOutput } from './signature/failure.ts'
import { specificity } from './text/common-words.ts'
import { isWordPair, termsOf } from './text/terms.ts'

const maxTextLength = 16_000
const maxTasks = 20
const excerptEndLength = 500
const maxSpecificityOfGrammar = 0.1

/** Lists the distinct words of a text that say what it is about, which leaves out grammar and bare numbers. */
export const keywordsOf = (text: string): string[] =>
  [...new Set(termsOf(text.slice(0, maxTextLength)))].filter(
    (term) => specificity(term) > maxSpecificityOfGrammar && !isWordPair(term) && !/^\d+$/.test(term),
  )

const shareOf = (tasks: string[][], word: string): number =>
  tasks.filter((task) => task.includes(word)).length / Math.max(tasks.length, 1)

/** A task's request stands before its attachments or after a template, so the middle of a long one is left out. */
export const taskExcerpt = (task: string): string =>
  task.length <= 2 * excerptEndLength + 1
    ? task
    : `${task.slice(0, excerptEndLength)}\n${task.slice(-excerptEndLength)}`.toWellFormed()

export type TaskKeywords = {
  /** Holds the keywords of each task. */
  tasks: string[][]
  /** Unrelated tasks have these keywords too, as they would a template's. */
  ignored: string[]
  /** If most of the tasks repeat an error, this holds the signature of each task's error, line by line. */
  errors?: string[][]
}

const errorIn = (task: string): string[] =>
  isToolOutput(task) ? errorLinesOf(task).flatMap((line) => (line.statesError ? line.signature : [])) : []

/** A lesson that helped with many different errors may help with a new one, so only errors that repeat are kept. */
function repeatedErrors(tasks: string[]): string[][] | undefined {
  const errors = tasks.map(errorIn)
  const repeated = errors.map((lines) =>
    lines.filter((line) => errors.some((other) => other !== lines && other.includes(line))),
  )
  if (repeated.filter((lines) => lines.length > 0).length <= tasks.length / 2) return undefined
  return errors
    .map((lines, at) => (repeated[at]?.length ? repeated[at] : lines))
    .filter((lines) => lines.length > 0)
}

/** An error is known if it has no new line, or has a known error among lines of its own. */
const isKnownError = (error: string[], known: string[][]): boolean =>
  error.every((line) => known.some((lines) => lines.includes(line))) ||
  known.some((lines) => lines.every((line) => error.includes(line)))

/** Gives the keywords of the tasks on which a lesson helped, without those that are as common in `unrelated` tasks. */
export function describeTasks(helped: string[], unrelated: string[]): TaskKeywords {
  const kept = helped.slice(0, maxTasks)
  const [tasks, others] = [kept.map(keywordsOf), unrelated.map(keywordsOf)]
  const ignored = [...new Set(tasks.flat())].filter(
    (word) => shareOf(others, word) > shareOf(tasks, word) / 2,
  )
  const telling = tasks.map((task) => task.filter((word) => !ignored.includes(word)))
  return { tasks: telling.filter((task) => task.length > 0), ignored, errors: repeatedErrors(kept) }
}

/** Builds a measure from 0 to 1 of how much a query is like some tasks. It gives 0 unless the query is one of their kind. */
export function likenessOf(query: string): (described: TaskKeywords) => number {
  // The query is cut and filtered as the tasks were, or a long one would not even be like itself.
  const words = new Set(keywordsOf(taskExcerpt(query)))
  const countIn = (list: string[]) => list.filter((word) => words.has(word)).length
  let error: string[] | undefined

  return ({ tasks, ignored, errors }) => {
    const vocabulary = [...new Set(tasks.flat())]
    const known = countIn(vocabulary)
    if (known === 0) return 0
    const size = words.size - countIn(ignored)
    const toOneTask = Math.max(...tasks.map((task) => (2 * countIn(task)) / (task.length + size)))
    // Tasks of one kind differ in their names and figures, so the words that most of them have count by themselves.
    const common = tasks.length < 3 ? [] : vocabulary.filter((word) => shareOf(tasks, word) > 0.5)
    // A long query can have those words by chance, unless the tasks have as many words of their own.
    const ownWords = Math.min(...tasks.map((task) => task.filter((word) => !common.includes(word)).length))
    const isAboutThem = countIn(common) >= Math.min(2, common.length) && known >= (size - ownWords) / 4
    const toTheirKind = isAboutThem ? countIn(common) / Math.max(common.length, 1) : 0
    const toAllTasks = known < 2 ? 0 : known / size
    const likeness = Math.max(toOneTask, toTheirKind, toAllTasks)
    if (likeness < 0.5) return 0
    if (errors === undefined) return likeness
    // Two failures can share nearly every word, and differ in the one that names the cause.
    error ??= errorIn(taskExcerpt(redactSecrets(query.toWellFormed()).value))
    return isKnownError(error, errors) ? likeness : 0
  }
}
