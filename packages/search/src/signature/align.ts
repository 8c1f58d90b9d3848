import { isNameLike, isToolsOwn, type Token } from './tokens.ts'

/** What the two texts have between two tokens on which they agree. */
export type Gap = { ours: Token[]; theirs: Token[] }

export type Alignment = {
  /** Our tokens that recur in the other text, in order. */
  shared: Token[]
  before: Gap
  between: Gap[]
  after: Gap
}

/** Finds where `ours` recurs in `theirs`, by local alignment (Smith and Waterman). A name costs next to nothing to skip. */
export function align(ours: Token[], theirs: Token[]): Alignment {
  const width = theirs.length + 1
  const scores = new Float64Array((ours.length + 1) * width)
  const scoreAt = (cell: number) => scores[cell] ?? 0
  const skipCost = (token: Token) => (isNameLike(token) ? 1 / 64 : 0.5)
  const gain = (one: Token, other: Token) => (one.key !== other.key ? -1 : isToolsOwn(one) ? 1 : 0.25)

  let best = 0
  for (const [row, our] of ours.entries()) {
    for (const [column, their] of theirs.entries()) {
      const cell = (row + 1) * width + column + 1
      scores[cell] = Math.max(
        0,
        scoreAt(cell - width - 1) + gain(our, their),
        scoreAt(cell - width) - skipCost(our),
        scoreAt(cell - 1) - skipCost(their),
      )
      if (scoreAt(cell) > scoreAt(best)) best = cell
    }
  }

  const pairs: [row: number, column: number][] = []
  for (let cell = best; scoreAt(cell) > 0; ) {
    const [row, column] = [Math.floor(cell / width) - 1, (cell % width) - 1]
    const [our, their] = [ours[row] as Token, theirs[column] as Token]
    if (our.key === their.key && scoreAt(cell) === scoreAt(cell - width - 1) + gain(our, their)) {
      pairs.unshift([row, column])
      cell -= width + 1
    } else cell -= scoreAt(cell) === scoreAt(cell - width) - skipCost(our) ? width : 1
  }

  const gapBefore = (index: number): Gap => {
    const [lastRow, lastColumn] = pairs[index - 1] ?? [-1, -1]
    const [row, column] = pairs[index] ?? [ours.length, theirs.length]
    return { ours: ours.slice(lastRow + 1, row), theirs: theirs.slice(lastColumn + 1, column) }
  }
  return {
    shared: pairs.map(([row]) => ours[row] as Token),
    before: gapBefore(0),
    between: pairs.slice(1).map((_, index) => gapBefore(index + 1)),
    after: gapBefore(pairs.length),
  }
}
