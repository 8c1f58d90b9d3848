import type { JsonObject } from '@a2a/core'
import { findCandidates } from './candidates.ts'
import { splitTerms } from './document.ts'
import { readFailure } from './signature/failure.ts'
import { isPartOfLesson, judgeLesson } from './signature/judge.ts'
import { reportsExit, type Statement, statesTrouble } from './signature/statements.ts'
import { isToolsOwn, masked, totalWeight } from './signature/tokens.ts'
import { type Fit, fitOf, type Verdict } from './signature/verdict.ts'
import type { Candidate, TermIndex } from './term-index.ts'
import { isCharacterPair, termsOf } from './text/terms.ts'
import { Weights } from './weights.ts'

export type CandidateLesson = {
  content: JsonObject
  /** Of two lessons that fit equally well, the one with the higher preference comes first. */
  preference?: number
  /** Says whether somebody has reported that the lesson does not apply to a line with this signature. */
  isRuledOut?(signature: string): boolean
}

export type MatchFailureOptions = {
  project?: string
  /** Gives a lesson that the index has found, or `undefined` if it may not be served. */
  load(deltaId: string): Promise<CandidateLesson | undefined>
}

/** `line` is the line of the output that the lesson matches or comes closest to, and `signature` is that line masked. */
export type JudgedLesson = { deltaId: string; score: number; line?: string; signature?: string } & (
  | { isServed: true; line: string; signature: string }
  | { isServed: false; why: string; isTooGeneral?: true }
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
/** Loading and judging a lesson costs far more than finding it, and the hook waits for both. */
const maxJudged = 16
/** These may state the error in words that do not show it. */
const lastLinesLookedUp = 4
const maxSignatureLines = 8
const sameErrorShare = 0.8

/** Compares the scores of two lessons for one line. A lesson that is not outscored is another fix for the same error. */
export const outscores = (score: number, other: number): boolean => score * sameErrorShare > other

/** Finds the lessons with the same cause as a failed command's output. Words find candidates, and the signature decides. */
export async function matchFailure(
  index: TermIndex,
  output: string,
  { project, load }: MatchFailureOptions,
): Promise<FailureMatch> {
  const failure = readFailure(output)
  const errors = errorsOf(failure)
  const isTyped = !/[\r\n]/.test(output) && !reportsExit.test(output)
  const candidates = await candidatesFor(index, [...errors, ...failure.slice(-lastLinesLookedUp)], project)

  const judged: Judged[] = []
  for (const deltaId of candidates) {
    const lesson = await load(deltaId)
    if (lesson === undefined) continue
    const verdict = judge(lesson, failure, isTyped)
    // A preference only orders lessons that fit about equally well.
    const score = verdict.fits ? verdict.weight * (1 + ((lesson.preference ?? 1) - 1) / 10) : 0
    if (judged.push({ deltaId, score, verdict }) === maxJudged) break
  }
  return { signature: signatureLines(errors), lessons: choose(judged) }
}

type Judged = { deltaId: string; score: number; verdict: Verdict }

/** Serves each lesson that fits, unless a better one explains more of the same line. */
function choose(judged: Judged[]): JudgedLesson[] {
  const fits: Fit[] = []
  const [served, others]: [JudgedLesson[], JudgedLesson[]] = [[], []]
  const cameClose = ({ verdict }: Judged) => Number(verdict.line !== undefined)
  const described = ({ text, tokens }: Statement) => ({ line: text.trim(), signature: masked(tokens) })

  for (const { verdict, ...lesson } of judged.toSorted(
    (a, b) => b.score - a.score || cameClose(b) - cameClose(a),
  )) {
    if (verdict.fits && !fits.some((better) => explainsMore(better, verdict))) {
      fits.push(verdict)
      served.push({ ...lesson, ...described(verdict.line), isServed: true })
    } else {
      const why = verdict.fits ? 'another lesson explains more of that line' : verdict.why
      const isTooGeneral = verdict.fits ? undefined : verdict.isTooGeneral
      others.push({
        ...lesson,
        ...(verdict.line && described(verdict.line)),
        isServed: false,
        why,
        isTooGeneral,
      })
    }
  }
  return [...served, ...others]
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
  return outscores(better.weights.get(other.line) ?? 0, other.weights.get(other.line) ?? 0)
}

/** Lists lessons that share words with the errors, the closest first. */
async function candidatesFor(
  index: TermIndex,
  errors: Statement[],
  project: string | undefined,
): Promise<string[]> {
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
  const found = new Map<string, number>()
  for (let from = 0; from < known.length; from += termsPerLookup) {
    const terms = new Map(
      known.slice(from, from + termsPerLookup).map((term) => [term, frequencies.get(term) ?? 0]),
    )
    for (const candidate of await findCandidates(index, terms, weights, {
      project,
      limit: candidatesPerLookup,
    }))
      found.set(candidate.delta_id, overlapOf(candidate, weights))
  }
  return [...found].sort(([, a], [, b]) => b - a).map(([deltaId]) => deltaId)
}

/** Weighs the terms that a lesson shares with the errors. Its headline counts twice, and a long lesson shares more by chance. */
function overlapOf({ head, body }: Candidate, weights: Weights): number {
  const terms = new Set(splitTerms(body))
  const shared = [...terms, ...new Set(splitTerms(head))].reduce((sum, term) => sum + weights.rank(term), 0)
  return shared / Math.sqrt(terms.size + 20)
}
