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

/** Holds the keywords of each task. `ignored` has those that unrelated tasks have too, such as a template's. */
export type TaskKeywords = { tasks: string[][]; ignored: string[] }

/** Gives the keywords of the tasks on which a lesson helped, without those that are as common in `unrelated` tasks. */
export function describeTasks(helped: string[], unrelated: string[]): TaskKeywords {
  const [tasks, others] = [helped.slice(0, maxTasks).map(keywordsOf), unrelated.map(keywordsOf)]
  const ignored = [...new Set(tasks.flat())].filter(
    (word) => shareOf(others, word) > shareOf(tasks, word) / 2,
  )
  const telling = tasks.map((task) => task.filter((word) => !ignored.includes(word)))
  return { tasks: telling.filter((task) => task.length > 0), ignored }
}

/** Builds a measure from 0 to 1 of how much a query is like some tasks. It gives 0 unless the query is one of their kind. */
export function likenessOf(query: string): (described: TaskKeywords) => number {
  // The query is cut and filtered as the tasks were, or a long one would not even be like itself.
  const words = new Set(keywordsOf(taskExcerpt(query)))
  const countIn = (list: string[]) => list.filter((word) => words.has(word)).length

  return ({ tasks, ignored }) => {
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
    return likeness >= 0.5 ? likeness : 0
  }
}
