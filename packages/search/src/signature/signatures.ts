import { type JsonObject, stringValuesOf } from '@a2a/core'
import { type Fix, readFix } from './fix.ts'
import { messageLines, type Statement, statementsOf, statesTrouble } from './statements.ts'
import { isToolsOwn, type Token, tokensOf } from './tokens.ts'

/** A first line that ends in a full stop may be the author's or the tool's, so it counts only if the output has it. */
export type PastedLine = Statement & { mayBeProse?: boolean }

export type Sentence = { tokens: Token[]; quotations: Token[][] }

/** A lesson gives its error as lines that were pasted, or in a sentence. Any one of these is enough for a match. */
export type LessonSignatures = {
  pasted: PastedLine[][]
  sentences: Sentence[]
  problem: string
  /** This is true for a lesson with no title and a problem of one line, every word of which is about its error. */
  isBrief: boolean
  text: string
  fix: Fix
}

export const problemKeys = ['problem', 'trigger', 'error', 'description']
export const fixKeys = ['fix', 'solution', 'steps', 'compressed_signal']

// These bound the cost of judging a lesson, whatever a peer puts in it.
const maxTextLength = 6000
const maxOfEachKind = 12
const maxPastedLines = 12
const maxSentenceLength = 600
const maxQuotationsInSentence = 6

const fencedBlock = /^ {0,8}```.*\n([\s\S]*?)^ {0,8}```/gm
const quotation =
  /"(?:[^"]|"[^" ]+"(?=[^"]*"))+"(?!\w)|“[^”]+”|(?<!\w)`[^`]+`(?!\w)|(?<!\w)'(?:[^']|(?<=\w)'(?=\w))+'(?!\w)/g
const endsInProse = / (?:although|though|because|when|whenever|after|since|but|I|we|our) .*\.\s*$/
const twoWords = /\w:? +\S/

/** A tool starts its line with a label, a program or a place. A person starts with words, and ends with a full stop. */
export function isProse(line: string): boolean {
  const [lead = ''] = line.split(/: |\s{2,}/)
  const startsWithWords = lead.split(' ').length >= 3 || /^[A-Z][a-z]+ |[\u3040-\ud7af]/.test(lead)
  const isLabelled = /^\s|^Caused by|^(?:\S+ )?(?:error|fatal|ERR!)\b/i.test(line)
  return startsWithWords && !isLabelled && /[.:。：]["'`”)]?\s*$/.test(line)
}

export function sentenceOf(line: string): Sentence {
  const quotations: Token[][] = []
  // In brackets, a quoted message is a clause of the sentence, and no longer one long name.
  const bracketed = line.slice(0, maxSentenceLength).replace(quotation, (marked) => {
    const message = marked.slice(1, -1)
    if (!twoWords.test(message)) return marked
    quotations.push(tokensOf(message))
    return ` (${message}) `
  })
  return {
    tokens: tokensOf(bracketed),
    quotations: quotations.filter((tokens) => tokens.some(isToolsOwn)).slice(0, maxQuotationsInSentence),
  }
}

/** These name the test that failed, or count the failures. */
const heading = /^\W*(?:FAIL(?:ED)?|not ok)\b|\bFAILED$|^\W*ERROR:? \S+ \(\S+\)$/
const tally = /(?:^|[:,;.] |\W |Found |due to )\d+ (?:\w+ )?(?:errors?|fail\w+|problems?)\b/

export const isBoilerplate = ({ text }: { text: string }): boolean => heading.test(text) || tally.test(text)

/** A runner prints the same headings and totals for any failure, so they count only if nothing else was pasted. */
function withoutBoilerplate(statements: Statement[]): Statement[] {
  const others = statements.filter((statement) => !isBoilerplate(statement))
  return others.some(statesTrouble) ? others : statements
}

/** Somebody may paste a whole log. If its error comes too late to be compared, the lines before it are left out. */
function pastedStatements(lines: string[]): Statement[] {
  const first = statementsOf(lines.slice(0, maxPastedLines))
  if (lines.length <= maxPastedLines) return first
  const all = statementsOf(lines).filter((statement) => !isBoilerplate(statement))
  const error = all.find(({ role }) => role === 'error') ?? all.find(statesTrouble)
  if (!error || first.some(({ text }) => text === error.text)) return first
  // The cause often stands just above a general error, such as a linker's exit status.
  const at = all.indexOf(error)
  const from = Math.max(
    all.slice(0, at).findLastIndex((each) => !statesTrouble(each)) + 1,
    at - maxPastedLines / 2,
  )
  return all.slice(from, from + maxPastedLines)
}

function textIn(content: JsonObject, keys: string[]): string {
  const texts = keys.flatMap((key) => stringValuesOf(content[key]))
  return texts.join('\n').slice(0, maxTextLength)
}

export function signaturesOf(content: JsonObject): LessonSignatures {
  const others = Object.keys(content).filter((key) => ![...fixKeys, 'title', 'tags', 'section'].includes(key))
  const problem = textIn(content, problemKeys) || textIn(content, others)
  const blocks = Array.from(problem.matchAll(fencedBlock), ([, block = '']) => block)
  const lines = problem
    .replace(fencedBlock, '')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '')

  // With no code block to mark it, what was pasted follows the author's own sentences.
  const firstPasted = blocks.length > 0 ? -1 : lines.findIndex((line) => !isProse(line))
  if (firstPasted >= 0) blocks.push(lines.slice(firstPasted).join('\n'))
  const mayBeSentence =
    lines.length === 1 && (!/^\s*\S+(?: \S+)?(?::|\s\s)/.test(problem) || endsInProse.test(problem))
  const prose = firstPasted < 0 || mayBeSentence ? lines : []

  const [title, fix] = [textIn(content, ['title']), textIn(content, fixKeys)]
  const pasted: PastedLine[][] = blocks
    .slice(0, maxOfEachKind)
    .map((block) => withoutBoilerplate(pastedStatements(messageLines(block))))
  const lead = statementsOf(lines.slice(0, Math.max(firstPasted, 0)).slice(-2))
  pasted[0]?.unshift(...lead.map((line) => ({ ...line, mayBeProse: true })))
  return {
    pasted,
    sentences: [...(title ? [title] : []), ...prose].slice(0, maxOfEachKind).map(sentenceOf),
    problem,
    isBrief: title === '' && lines.length === 1,
    text: `${title}\n${problem}\n${fix}`,
    fix: readFix(fix),
  }
}
