export type Estimate = { value: number; low: number; high: number }

/** Each end of an interval may be wrong with this chance, which makes it a 95% interval. */
const tail = 0.025

/** Gives the chance of at most `successes` in `trials`. Logarithms keep the terms from underflowing. */
function chanceOfAtMost(successes: number, trials: number, chance: number): number {
  let [logTerm, total] = [trials * Math.log1p(-chance), 0]
  for (let count = 0; count <= successes; count++) {
    total += Math.exp(logTerm)
    logTerm += Math.log(((trials - count) * chance) / ((count + 1) * (1 - chance)))
  }
  return total
}

function upperBound(successes: number, trials: number): number {
  let [possible, ruledOut] = [successes / trials, 1]
  while (ruledOut - possible > 1e-6) {
    const middle = (possible + ruledOut) / 2
    if (chanceOfAtMost(successes, trials, middle) > tail) possible = middle
    else ruledOut = middle
  }
  return ruledOut
}

/** Gives a share with its Clopper-Pearson interval. */
export const shareOf = (successes: number, trials: number): Estimate => ({
  value: successes / trials,
  low: 1 - upperBound(trials - successes, trials),
  high: upperBound(successes, trials),
})

/** Gives the median of positive values, with the interval from their ranks. Fewer than six values bound nothing. */
export function medianOf(values: number[]): Estimate {
  const sorted = values.toSorted((a, b) => a - b)
  let rank = 0
  while (chanceOfAtMost(rank, sorted.length, 0.5) <= tail) rank++
  return {
    value: sorted[sorted.length >> 1] ?? Number.NaN,
    low: sorted[rank - 1] ?? 0,
    high: sorted[sorted.length - rank] ?? Number.POSITIVE_INFINITY,
  }
}
