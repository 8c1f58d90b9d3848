import { align, type Gap } from './align.ts'
import { causesIn, saysAbsent } from './causes.ts'
import type { Fix } from './fix.ts'
import type { Statement } from './statements.ts'
import {
  isDecisive,
  isNameLike,
  isToolsOwn,
  isTroubleWord,
  startsClause,
  type Token,
  textOf,
  totalWeight,
  weightOf,
} from './tokens.ts'
import { builtInTypes, genericClause } from './vocabulary.ts'

export type Recurrence = {
  outcome: 'recurs'
  line: Statement
  /** How much the shared words and causes say. */
  weight: number
  /** How many tokens recur. */
  length: number
  /** The share of the line's own weight that is quoted. */
  coverage: number
  /** How many of the quotation's two ends are also the ends of a clause of the line. */
  clauseEnds: number
  /** True if it is a phrase that unrelated failures share, such as `Permission denied`. */
  isGeneric: boolean
  hasCause: boolean
}

export type Difference = {
  outcome: 'differs'
  line: Statement
  gap: Gap
  isOfCause: boolean
  sharedWeight: number
}

export type Comparison = Recurrence | Difference | { outcome: 'absent' }

/** Tools reword their messages a little between versions, so a few words may be added or dropped. */
const maxChangedShare = 0.15
/** In a message that says this much, a plain word that differs is more often a name than another cause. */
const longMessageWeight = 8
const maxLinesAligned = 16
const causeWeight = 1.5
/** An incidental name that is the same adds a little. */
const nameWeight = 0.1

/** Gives the words on one side of a gap that no name explains. Opposite a name, one plain word is a name too. */
function wordsIn(side: Token[], opposite: Token[]): Token[] {
  const isLeftOut = opposite.every(isNameLike) && opposite.some(({ text }) => text === '…' || text === '...')
  if (isLeftOut) return []
  const facesName = side.length === 1 && opposite.length > 0 && opposite.every(isNameLike)
  return side.filter((token) => !isNameLike(token) && (isDecisive(token) || !facesName))
}

function formOf(name: Token[]): 'call' | 'phrase' | 'path' | 'plain' {
  if (name.some(({ isCalled }) => isCalled)) return 'call'
  if (name.slice(1).some(({ before }) => before === ' ')) return 'phrase'
  return name.some(({ kind }) => kind === 'path') ? 'path' : 'plain'
}

/** A missing file is not a missing program, nor a missing function a missing variable, though the words are the same. */
function differsInForm({ ours, theirs }: Gap): boolean {
  const isName = (side: Token[]) =>
    side.length > 0 && side.every(({ kind }) => kind === 'name' || kind === 'path')
  return isName(ours) && isName(theirs) && formOf(ours) !== formOf(theirs)
}

/** An error about a type of the language, such as `int`, is not the one about a type that the project has made. */
const isBuiltInOnOneSide = ({ ours, theirs }: Gap): boolean =>
  ours.length === 1 &&
  theirs.length === 1 &&
  [...ours, ...theirs].filter(({ text }) => builtInTypes.has(text)).length === 1

/** Finds the first gap that makes it another error: a cause or a word that was replaced, or too many that were dropped. */
function firstDifference(quotation: Token[], gaps: Gap[], causes: ReadonlySet<Token>): Gap | undefined {
  let allowance = quotation.filter((token) => !isNameLike(token)).length * maxChangedShare
  const isLong = totalWeight(quotation) >= longMessageWeight
  return gaps.find((gap) => {
    const [ours, theirs] = [wordsIn(gap.ours, gap.theirs), wordsIn(gap.theirs, gap.ours)]
    const isSwap = ours.length > 0 && theirs.length > 0
    allowance -= isLong ? Math.max(ours.length, theirs.length) : ours.length + theirs.length
    return (
      allowance < 0 ||
      (isSwap && (!isLong || [...ours, ...theirs].some(isTroubleWord))) ||
      [...ours, ...theirs].some(isDecisive) ||
      gap.ours.some((token) => causes.has(token)) ||
      (differsInForm(gap) && saysAbsent(quotation)) ||
      isBuiltInOnOneSide(gap)
    )
  })
}

/** Says whether only names lie between a quotation's end and the end of a clause. `beyond` runs outwards from it. */
function reachesClauseEnd(beyond: Token[], isBoundary: (index: number) => boolean): boolean {
  const word = beyond.findIndex((token) => !isNameLike(token))
  return word < 0 || beyond.slice(0, word + 1).some((_, index) => isBoundary(index))
}

function compare(quotation: Token[], line: Statement, ownCauses: ReadonlySet<Token>, fix: Fix): Comparison {
  const { shared, before, between, after } = align(quotation, line.tokens)
  const words = quotation.filter((token) => !isNameLike(token))
  if (shared.length === 0 || totalWeight(shared) < totalWeight(words) / 2) return { outcome: 'absent' }

  // The line may go on at either end. Only the tokens that face the rest of the quotation have to agree with it.
  const from = Math.max(before.theirs.length - before.ours.length, 0)
  const [leading, trailing] = [before.theirs.slice(0, from), after.theirs.slice(after.ours.length)]
  const gaps = [
    { ours: before.ours, theirs: before.theirs.slice(from) },
    ...between,
    { ours: after.ours, theirs: after.theirs.slice(0, after.ours.length) },
  ]
  // A plain word shows itself to be a name, and perhaps the cause, only by what it faces.
  const unmarkedNames = gaps.flatMap(({ ours, theirs }) =>
    ours.length === 1 && theirs.length > 0 && theirs.every(isNameLike)
      ? ours.filter((token) => !isNameLike(token))
      : [],
  )
  const causes = unmarkedNames.length > 0 ? causesIn(quotation, fix, unmarkedNames) : ownCauses
  const gap = firstDifference(quotation, gaps, causes)
  if (gap)
    return {
      outcome: 'differs',
      line,
      gap,
      sharedWeight: totalWeight(shared),
      isOfCause: gap.ours.some((token) => causes.has(token)),
    }

  const names = shared.filter((token) => causes.has(token) || !isToolsOwn(token))
  const weight = names.reduce(
    (sum, name) => sum + (causes.has(name) ? causeWeight : nameWeight),
    totalWeight(shared),
  )
  const unquoted = totalWeight([...leading, ...trailing].filter((token) => !isNameLike(token)))
  const startsAt = (tokens: Token[], index: number) =>
    tokens[index] !== undefined && startsClause(tokens[index])
  const clauseEnds =
    Number(reachesClauseEnd(leading.toReversed(), (index) => startsAt(line.tokens, from - index))) +
    Number(reachesClauseEnd(trailing, (index) => startsAt(trailing, index)))
  const isGeneric = causes.size === 0 && genericClause.test(textOf(shared.filter(isToolsOwn)))
  return {
    outcome: 'recurs',
    line,
    weight,
    length: shared.length,
    coverage: weight / (weight + unquoted),
    clauseEnds,
    isGeneric,
    hasCause: causes.size > 0,
  }
}

/** Picks the few lines that hold most of these tokens in any order, since only those are worth aligning. */
export function linesSharing(tokens: Token[], lines: Statement[], minWeight: number): Statement[] {
  const weights = new Map(tokens.map((token) => [token.key, Math.max(weightOf(token), nameWeight)]))
  return lines
    .map((line) => ({ line, weight: line.tokens.reduce((sum, { key }) => sum + (weights.get(key) ?? 0), 0) }))
    .filter(({ weight }) => weight > 0 && weight >= minWeight)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, maxLinesAligned)
    .map(({ line }) => line)
}

/** Finds the line that a lesson's quotation covers best, or else one that it nearly matches. */
export function findQuotation(quotation: Token[], lines: Statement[], fix: Fix): Comparison {
  const near = linesSharing(
    quotation,
    lines,
    totalWeight(quotation.filter((token) => !isNameLike(token))) / 2,
  )
  let best: Comparison = { outcome: 'absent' }
  if (near.length === 0) return best
  const causes = causesIn(quotation, fix)
  const rank = (found: Comparison) =>
    found.outcome === 'recurs' ? 1 + found.coverage : Number(found.outcome === 'differs')
  for (const line of near) {
    const found = compare(quotation, line, causes, fix)
    if (rank(found) > rank(best)) best = found
  }
  return best
}
