import { linesOf } from '../text/lines.ts'
import { isProse } from './signatures.ts'
import {
  errorLabel,
  maxLineLength,
  messageLines,
  type Statement,
  statementsOf,
  statesTrouble,
} from './statements.ts'
import { isToolsOwn } from './tokens.ts'
import { negations, troubleWords } from './vocabulary.ts'

// These bound the cost of a log of any length.
const maxStatements = 200
const maxLinesRead = 3000
const maxLinesOfOneShape = 6
const explainingLines = 3
const lastLines = 20

/** Nobody types a question of more lines than this, so a longer text is a log, whatever it says. */
const maxQuestionLines = 500

/** A program or a place, and a colon, as in `tar: x: Cannot open` and `main.go:4:17: undefined`. */
const toolPrefix = /^\S+(?: \(\w+\))?: (?:.*: |\(\d+\) )|^\S+:\d+(?::\d+)?: |^E[A-Z]{4,}: /
const toolPunctuation = /: |['"`]\S+['"`]|\w\.\w+ line \d|^[A-Z]{4,} /

/** Tells a tool's output from a question. A question that only names or quotes an error is still a question. */
export function isToolOutput(query: string): boolean {
  if (query.split('\n', maxQuestionLines + 1).length > maxQuestionLines) return true
  const lines = linesOf(query.replaceAll('\r', '\n')).filter(({ text }) => text.trim() !== '')
  const [first] = lines
  if (first && lines.length === 1) {
    const text = first.text.trim().slice(0, maxLineLength)
    const label = errorLabel.exec(text)
    if ((label && text.slice(0, label.index).split(' ').length <= 3) || toolPrefix.test(text)) return true
    // A program ends its line, and a person who types a query does not.
    return query.endsWith('\n') && toolPunctuation.test(text) && readFailure(text).some(statesTrouble)
  }
  if (lines.some(({ role }) => role === 'frame')) return true
  const isPrinted = ({ role, text }: Statement) => role === 'error' || query.endsWith('\n') || !isProse(text)
  return readFailure(query).filter(statesTrouble).some(isPrinted)
}

/** Gives the statements of a failed command's output in order. Of a long log, it keeps those that may be the error. */
export function readFailure(output: string): Statement[] {
  const lines = messageLines(output)
  if (lines.length <= maxStatements) return statementsOf(lines)

  const statements = statementsOf(suspectLines(lines))
  // Noise comes in many lines of one shape, and an error in few.
  const shapeOf = ({ tokens }: Statement) =>
    tokens.flatMap((token) => (isToolsOwn(token) ? token.key : [])).join(' ')
  const counts = new Map<string, number>()
  const ranked = statements.map((statement, index) => {
    const shape = shapeOf(statement)
    const repeats = counts.get(shape) ?? 0
    counts.set(shape, repeats + 1)
    const explainsError = statements
      .slice(Math.max(index - explainingLines, 0), index)
      .some(({ role }) => role === 'error')
    const rank = statement.role === 'error' ? 0 : explainsError ? 1 : statesTrouble(statement) ? 2 : 3
    return { statement, rank: repeats < maxLinesOfOneShape ? rank : 4 }
  })
  // Among equals the later come first, since a command stops soon after its error.
  const kept = new Set(
    ranked
      .toReversed()
      .sort((a, b) => a.rank - b.rank)
      .slice(0, maxStatements),
  )
  return ranked.filter((each) => kept.has(each)).map(({ statement }) => statement)
}

let troubleWord: RegExp | undefined

/** Picks lines by pattern alone, which is far cheaper than reading each into tokens. */
function suspectLines(lines: string[]): string[] {
  troubleWord ??= new RegExp(`\\b(?:${[...troubleWords, ...negations].join('|')})\\b|error|exception`, 'i')
  const seen = new Set<string>()
  const [labelled, worded]: [number[], number[]] = [[], []]
  for (const [index, line] of lines.entries()) {
    const isLabelled = errorLabel.test(line)
    if (!isLabelled && !troubleWord.test(line)) continue
    const shape = line.replace(/(?<!\S)\S*[\d/\\]\S*/g, '')
    if (!seen.has(shape)) (isLabelled ? labelled : worded).push(index)
    seen.add(shape)
  }
  const suspects = [...worded, ...labelled].slice(-maxLinesRead / (1 + explainingLines))
  const wanted = new Set(
    suspects.flatMap((index) => Array.from({ length: 1 + explainingLines }, (_, next) => index + next)),
  )
  return lines.filter((_, index) => wanted.has(index) || index >= lines.length - lastLines)
}
