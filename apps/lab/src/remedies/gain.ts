import { mean } from '../figures.ts'

export type Gain = { mean: number; low: number; high: number }

/** Student's t at 0.975, from one degree of freedom. Past the table, its last entry errs on the wide side. */
const critical = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201]

/** The mean of two or more paired differences in success rate, with its 95% interval. */
export function gainOf(differences: number[]): Gain {
  const freedom = differences.length - 1
  const t = critical[Math.min(freedom, critical.length) - 1]
  if (t === undefined) throw new RangeError('an interval needs at least two kinds of failure')
  const centre = mean(differences)
  const margin = t * Math.sqrt(mean(differences.map((value) => (value - centre) ** 2)) / freedom)
  return { mean: centre, low: Math.max(-1, centre - margin), high: Math.min(1, centre + margin) }
}
