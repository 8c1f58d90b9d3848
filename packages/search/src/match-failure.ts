import type { JsonObject } from '@a2a/core'
import { findCandidates } from './candidates.ts'
import { readFailure } from './signature/failure.ts'
import { isPartOfLesson, judgeLesson } from './signature/judge.ts'
import { type Statement, statesTrouble } from './signature/statements.ts'
import { isToolsOwn, masked, totalWeight } from './signature/tokens.ts'
import { type Fit, fitOf, type Verdict } from './signature/verdict.ts'
import type { TermIndex } from './term-index.ts'
import { isCharacterPair, termsOf } from './terms.ts'
import { Weights } from './weights.ts'

export type CandidateLesson = {
  content: JsonObject
  /** Of two lessons that fit equally well, the one with the higher preference comes first. */
  preference?: number
  /** Says whether somebody has reported that the lesson does not apply to a line with this signature. */
  isRuledOut?(signature: string): boolean
}

export type FailureScope = {
  project?: string
  /** Gives a lesson that the index has found, or `undefined` if it may not be served. */
  load(deltaId: string): Promise<CandidateLesson | undefined>
}

/** `line` is the line of the output that the lesson matches or comes closest to, and `signature` is that line masked. */
export type JudgedLesson = { deltaId: string; score: number; line?: string; signature?: string } & (
  | { isServed: true; line: string; signature: string }
  | { isServed: false; why: string }
)

export type FailureMatch = {
  /** These are the lines that state the error, with paths and numbers masked. */
  signature: string[]
  /** The lessons to serve come first, the best leading. */
  lessons: JudgedLesson[]
}

// One lookup serves a few lines, or the words of a noisy line could crowd out those of the error.
const termsPerLookup = 40
const maxLookups = 4
const candidatesPerLookup = 40
/** These may state the error in words that do not show it. */
const lastLinesLookedUp = 4
const maxSignatureLines = 8
/** A lesson that explains this share of what the best one does of a line is another fix for the same error. */
const sameErrorShare = 0.8

/** Finds the lessons with the same cause as a failed command's output. Words find candidates, and the signature decides. */
export async function matchFailure(
  index: TermIndex,
  output: string,
  { project, load }: FailureScope,
): Promise<FailureMatch> {
  const failure = readFailure(output)
  const errors = errorsOf(failure)
  const isTyped = !output.includes('\n')
  const judged: { deltaId: string; lesson: CandidateLesson; verdict: Verdict }[] = []
  for (const deltaId of await candidatesFor(
    index,
    [...errors, ...failure.slice(-lastLinesLookedUp)],
    project,
  )) {
    const lesson = await load(deltaId)
    if (lesson) judged.push({ deltaId, lesson, verdict: judge(lesson, failure, isTyped) })
  }

  const rank = ({ verdict, lesson }: (typeof judged)[number]) =>
    verdict.fits
      ? 1 + verdict.weight * (1 + ((lesson.preference ?? 1) - 1) / 10)
      : Number(verdict.line !== undefined)
  const served: Fit[] = []
  const lessons = judged
    .sort((a, b) => rank(b) - rank(a))
    .map((each): JudgedLesson => {
      const { deltaId, verdict } = each
      const line = verdict.line && { line: verdict.line.text.trim(), signature: masked(verdict.line.tokens) }
      if (!verdict.fits || !line)
        return { deltaId, score: 0, ...line, isServed: false, why: verdict.fits ? '' : verdict.why }
      const score = rank(each) - 1
      if (served.some((better) => explainsMore(better, verdict)))
        return { deltaId, score, ...line, isServed: false, why: 'another lesson explains more of that line' }
      served.push(verdict)
      return { deltaId, score, ...line, isServed: true }
    })
  return {
    signature: signatureLines(errors),
    lessons: lessons.sort((a, b) => Number(b.isServed) - Number(a.isServed)),
  }
}

const signatureLines = (errors: Statement[]): string[] =>
  [...new Set(errors.map(({ tokens }) => masked(tokens)))].slice(0, maxSignatureLines)

/** The lines that a tool has labelled as errors come first. */
const errorsOf = (failure: Statement[]): Statement[] =>
  failure.filter(statesTrouble).sort((a, b) => Number(b.role === 'error') - Number(a.role === 'error'))

function judge({ content, isRuledOut }: CandidateLesson, failure: Statement[], isTyped: boolean): Verdict {
  let verdict = judgeLesson(content, failure)
  const [line] = failure
  if (!verdict.fits && !verdict.otherCause && line && isTyped && isPartOfLesson(content, line))
    verdict = fitOf(line, totalWeight(line.tokens) / 2)
  return verdict.fits && isRuledOut?.(masked(verdict.line.tokens))
    ? { fits: false, line: verdict.line, why: 'it was reported not to apply to that line' }
    : verdict
}

function explainsMore(better: Fit, other: Fit): boolean {
  return (better.weights.get(other.line) ?? 0) * sameErrorShare > (other.weights.get(other.line) ?? 0)
}

async function candidatesFor(
  index: TermIndex,
  errors: Statement[],
  project: string | undefined,
): Promise<Set<string>> {
  // A name counts less than the tool's own words, since it is usually incidental. Of a path, only the last part counts.
  const emphasis = new Map<string, number>()
  for (const token of errors.flatMap(({ tokens }) => tokens)) {
    if (token.kind === 'value') continue
    const text = token.kind === 'path' ? (/[^/\\]*$/.exec(token.text)?.[0] ?? '') : token.text
    for (const term of termsOf(text))
      emphasis.set(term, Math.max(emphasis.get(term) ?? 0, isToolsOwn(token) ? 1 : 0.3))
  }
  for (const pair of errors.flatMap(({ text }) => termsOf(text).filter(isCharacterPair)))
    emphasis.set(pair, 1)
  const [summary, frequencies] = await Promise.all([index.summary(), index.frequencies([...emphasis.keys()])])
  const weights = new Weights({ terms: emphasis }, summary.lessons, frequencies)

  const known = [...emphasis.keys()]
    .filter((term) => frequencies.has(term))
    .slice(0, termsPerLookup * maxLookups)
  const found = new Set<string>()
  for (let from = 0; from < known.length; from += termsPerLookup) {
    const terms = new Map(
      known.slice(from, from + termsPerLookup).map((term) => [term, frequencies.get(term) ?? 0]),
    )
    for (const { delta_id } of await findCandidates(index, terms, weights, {
      project,
      limit: candidatesPerLookup,
    }))
      found.add(delta_id)
  }
  return found
}
