import { align, type Gap } from './align.ts'
import { isFixed, startsClause, type Token, totalWeight } from './tokens.ts'
import { absence, genericClause, negations } from './vocabulary.ts'

export type Comparison =
  | { outcome: 'same'; weight: number; /** The share of the line's weight that the quotation covers. */ coverage: number; isWholeClause: boolean; isGeneric: boolean }
  | { outcome: 'differs'; ours: string; theirs: string }
  | { outcome: 'absent' }

/** Tools reword their messages a little between versions. */
const maxChangedShare = 0.15
const causeWeight = 1.5

const textOf = (tokens: Token[]): string => tokens.map(({ text }) => text).join(' ')
const isNameLike = (token: Token): boolean => !isFixed(token) || token.mayBeName === true

/** Leaves the words of a gap that no name explains. Opposite a name, one plain word is a name too. */
function wordsIn(side: Token[], opposite: Token[]): Token[] {
  const words = side.filter((token) => !isNameLike(token))
  const [only] = words
  const isName = words.length === 1 && side.length === 1 && only?.kind === 'word' && !negations.has(only.key) && opposite.length > 0 && opposite.every(isNameLike) && !/^(?:null|undefined|none|nonetype|nil|-.*)$/.test(only.key)
  return isName ? [] : words
}

/** Of the line's words beyond one end of a quotation, gives those that stand where the quotation's own rest does. */
function facing({ ours, theirs }: Gap, end: 'start' | 'end'): Gap {
  if (ours.length === 0) return { ours, theirs: [] }
  return { ours, theirs: end === 'start' ? theirs.slice(-ours.length) : theirs.slice(0, ours.length) }
}

/** Says whether a line of output has a lesson's quotation in it, apart from what is incidental. */
export function compare(quotation: Token[], line: Token[], causes: ReadonlySet<Token>): Comparison {
  const { shared, gaps: all } = align(quotation, line)
  const fixed = quotation.filter((token) => !isNameLike(token))
  const [before, after] = [all[0], all.at(-1)]
  if (!before || !after || shared.length === 0 || totalWeight(shared) < totalWeight(fixed) / 2) return { outcome: 'absent' }
  const gaps = [facing(before, 'start'), ...all.slice(1, -1), facing(after, 'end')]

  const isAbsence = absence.test(textOf(quotation))
  let changed = 0
  let firstChange: Gap | undefined
  for (const gap of gaps) {
    const [ours, theirs] = [wordsIn(gap.ours, gap.theirs), wordsIn(gap.theirs, gap.ours)]
    const decides = (token: Token) => token.kind === 'code' || negations.has(token.key) || /^(?:null|undefined|none|nonetype|nil)$/.test(token.key)
    const isOtherKind = isAbsence && gap.ours.length === 1 && gap.theirs.length === 1 && gap.ours[0]?.kind === 'path' && gap.theirs[0]?.kind === 'name' && !gap.theirs[0].key.includes('.')
    if (isOtherKind || gap.ours.some((token) => causes.has(token)) || (ours.length > 0 && theirs.length > 0) || [...ours, ...theirs].some(decides))
      return { outcome: 'differs', ours: textOf(gap.ours), theirs: textOf(gap.theirs) }
    changed += ours.length + theirs.length
    if (changed > 0) firstChange ??= gap
  }
  if (firstChange && changed > fixed.length * maxChangedShare)
    return { outcome: 'differs', ours: textOf(firstChange.ours), theirs: textOf(firstChange.theirs) }

  const leading = before.theirs.slice(0, before.theirs.length - (gaps[0]?.theirs.length ?? 0))
  const trailing = after.theirs.slice(gaps.at(-1)?.theirs.length ?? 0)
  const first = line[leading.length]
  const nextWord = trailing.findIndex((token) => !isNameLike(token))
  const clauseStart = leading.findLastIndex((token) => !isNameLike(token)) + 1
  const ends = Number(clauseStart === 0 || line.slice(clauseStart, leading.length + 1).some(startsClause)) + Number(nextWord < 0 || trailing.slice(0, nextWord + 1).some(startsClause))
  const isWholeClause = ends === 2
  const weight = totalWeight(shared) + shared.reduce((sum, token) => sum + (causes.has(token) ? causeWeight : isFixed(token) ? 0 : 0.01), 0)
  const rest = totalWeight([...leading, ...trailing].filter((token) => !isNameLike(token)))
  const isGeneric = !shared.some((token) => causes.has(token)) && genericClause.test(shared.filter(isFixed).map(({ key }) => key).join(' '))
  return { outcome: 'same', weight, coverage: weight / (weight + rest), isWholeClause, ends, isGeneric }
}
