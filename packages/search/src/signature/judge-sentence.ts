import { align } from './align.ts'
import { causesIn } from './causes.ts'
import { type Comparison, findQuotation, linesSharing, type Recurrence } from './compare.ts'
import type { LessonSignatures, Sentence } from './signatures.ts'
import { type Statement, statesTrouble } from './statements.ts'
import {
  isNameLike,
  isSpecificCode,
  isToolsOwn,
  isTroubleWord,
  startsClause,
  type Token,
  weightOf,
} from './tokens.ts'
import { bestOf, fitOf, mismatchOf, tooGeneral, type Verdict } from './verdict.ts'
import { linkingWords } from './vocabulary.ts'

type Lesson = Pick<LessonSignatures, 'text' | 'fix' | 'isBrief'> & { pasted?: Statement[][] }

const mostOfLine = 0.7
const longQuotation = 8

/** The less of its line a quotation covers, the more it has to say. */
const minWeights = {
  mostOfLine: 1.5,
  /** These are for a quotation that reaches neither end of a clause, one end, or both. */
  byClauseEnds: [3, 2.2, 1.8],
  besideCode: 1.4,
  againstCode: 2.5,
  inLongLesson: 2.5,
  inRemark: 3,
}

function saysEnough(
  { line, weight, length, coverage, clauseEnds, isGeneric }: Recurrence,
  hasCode: boolean,
): boolean {
  if (!statesTrouble(line)) return weight >= minWeights.inRemark
  if (coverage >= mostOfLine || length >= longQuotation) return weight >= minWeights.mostOfLine
  return hasCode
    ? weight >= minWeights.besideCode
    : !isGeneric && weight >= (minWeights.byClauseEnds[clauseEnds] ?? 0)
}

/**
 * Finds the stretch of a sentence that repeats a line without quotation marks. Where both go on without a break, the
 * sentence's next word belongs to it, so that `No module named PIL` does not end before its name.
 */
function unmarkedQuotation(sentence: Token[], line: Token[]): Token[] {
  const { shared, before, after } = align(sentence, line)
  if (shared.filter(isToolsOwn).length < (shared.some(isTroubleWord) ? 2 : 4)) return []
  const [from, to] = [before.ours.length, sentence.length - after.ours.length]
  const breaksAt = (token?: Token) => token === undefined || startsClause(token)
  const goesOn = (ours?: Token, theirs?: Token, { oursBreaks = false, theirsBreaks = false } = {}) =>
    ours !== undefined &&
    theirs !== undefined &&
    !linkingWords.has(ours.key) &&
    (isNameLike(theirs) ? isNameLike(ours) || !oursBreaks : !oursBreaks && !theirsBreaks)

  const startsEarlier = goesOn(before.ours.at(-1), before.theirs.at(-1), {
    oursBreaks: breaksAt(sentence[from]) || /^[A-Z][a-z]/.test(sentence[from]?.text ?? ''),
    theirsBreaks: breaksAt(line[before.theirs.length]),
  })
  const sharesColon = [after.ours[0], after.theirs[0]].every((token) => token?.before.includes(':'))
  const endsLater =
    sharesColon ||
    goesOn(after.ours[0], after.theirs[0], {
      oursBreaks: breaksAt(after.ours[0]),
      theirsBreaks: breaksAt(after.theirs[0]),
    })
  return sentence.slice(from - Number(startsEarlier), to + Number(endsLater))
}

/** A code that few failures share is enough by itself. Any other needs the name that is the cause. */
function judgeByCode(code: Token, errors: Statement[], { text, fix, isBrief, pasted }: Lesson): Verdict[] {
  const line = errors.find(({ tokens }) => tokens.some(({ key }) => key === code.key))
  if (!line) return []
  // A long lesson names statuses and types of exceptions in passing, and where it has pasted its error, that decides.
  const isPassingMention =
    !isBrief && (/^\d|(?:error|exception)$/.test(code.key) || pasted?.flat().some(statesTrouble))
  if (isPassingMention) return [tooGeneral(line)]
  const isSpecific = isSpecificCode(code)
  const causes = isSpecific ? [] : [...causesIn(line.tokens, fix)]
  const fits = causes.length > 0 ? causes.some(({ key }) => text.toLowerCase().includes(key)) : isSpecific
  return [fits ? fitOf(line, weightOf(code)) : tooGeneral(line)]
}

/** A sentence is judged by what it quotes, with or without marks, and only failing that by the codes that it names. */
export function judgeSentence(
  { tokens, quotations }: Sentence,
  output: Statement[],
  lesson: Lesson,
): Verdict | undefined {
  const codes = tokens.filter(({ kind }) => kind === 'code')
  const said = new Set(output.flatMap((line) => line.tokens.map(({ key }) => key)))
  const [lacking] = codes.filter(({ key }) => !said.has(key))
  const hasCode = codes.some(({ key }) => said.has(key))
  const listsAlternatives = tokens.some(({ key }) => key === 'or')
  if (lacking && !(hasCode && listsAlternatives))
    return { fits: false, why: `the failure lacks its code ${lacking.text}` }

  const verdictsOn = (found: Comparison, isBesideCode: boolean): Verdict[] => {
    if (found.outcome !== 'recurs') return found.outcome === 'differs' ? [mismatchOf(found)] : []
    const isPassingMention = !lesson.isBrief && found.weight < minWeights.inLongLesson
    return saysEnough(found, isBesideCode) && !isPassingMention ? [fitOf(found.line, found.weight)] : []
  }
  const comparisons = quotations.map((quotation) => findQuotation(quotation, output, lesson.fix))
  const marked = comparisons.flatMap((found) => verdictsOn(found, hasCode))
  if (marked.length > 0) return bestOf(marked)
  if (
    quotations.some((quotation, at) => comparisons[at]?.outcome === 'absent' && quotation.some(isTroubleWord))
  )
    return { fits: false, why: 'the failure lacks the message that it quotes' }

  const errors = output.filter(statesTrouble)
  const unmarked = linesSharing(
    tokens,
    output.filter(({ role }) => role !== 'remark'),
    1,
  ).flatMap((line) =>
    verdictsOn(findQuotation(unmarkedQuotation(tokens, line.tokens), [line], lesson.fix), false),
  )
  // A few words that a sentence has in common with a line are chance, and do not overrule its code.
  const isDecided = unmarked.some(
    (verdict) => verdict.fits || verdict.otherCause || (verdict.sharedWeight ?? 0) >= minWeights.againstCode,
  )
  return bestOf(
    isDecided ? unmarked : [...unmarked, ...codes.flatMap((code) => judgeByCode(code, errors, lesson))],
  )
}
