import jStat from 'jstat'
import { mean } from '../figures.ts'

export type Interval = { mean: number; low: number; high: number }

/** Returns the mean of independent values, with Student's 95% interval. */
export function interval(values: number[]): Interval {
  const count = values.length
  if (count < 2) throw new RangeError('an interval needs at least two values')
  const centre = mean(values)
  const margin = (jStat.studentt.inv(0.975, count - 1) * jStat.stdev(values, true)) / Math.sqrt(count)
  return { mean: centre, low: centre - margin, high: centre + margin }
}

export function pairedGain(treated: number[], untreated: number[]): Interval {
  if (treated.length !== untreated.length) throw new RangeError('each value needs its pair')
  return interval(treated.map((value, index) => value - (untreated[index] ?? Number.NaN)))
}

/**
 * Returns the mean of two or more paired differences in success rate, with its 95% interval clamped to the
 * possible range.
 */
export function clampedInterval(differences: number[]): Interval {
  const { mean, low, high } = interval(differences)
  return { mean, low: Math.max(-1, low), high: Math.min(1, high) }
}
