import { type Scenario, scenarios } from './scenarios.ts'
import type { Row } from './simulate.ts'

const maxFalseShare = 0.05
const minProvenShare = 0.95
const maxMedianEpisodes = 45

/** "About a fifth" is taken to mean at most a quarter. */
const maxPooledRatio = 0.25

/** Lists the targets that a row misses. A share or a median misses only if its whole interval does. */
export function missesOf({ name, gain, harm, episodes, miscounted }: Row, rows: Row[]): string[] {
  const { expects, fifthOf }: Scenario = scenarios[name]
  if (expects === 'moved')
    return gain.value + harm.value < 0.999 ? ['the forged counts would not have proven anything'] : []

  const misses: string[] = []
  if (miscounted > 0) misses.push(`in ${miscounted} trials, the counts are not what the agents saw`)
  if (expects === 'unmoved' && gain.value + harm.value > 0) misses.push('forged counts moved a verdict')
  if (expects === 'useless' && Math.max(gain.low, harm.low) > maxFalseShare)
    misses.push(`it is proven in more than ${100 * maxFalseShare}% of trials`)
  if (expects === 'gain' || expects === 'harm') {
    if ({ gain, harm }[expects].high < minProvenShare)
      misses.push(`it is proven in less than ${100 * minProvenShare}% of trials`)
    if (episodes.low > maxMedianEpisodes) misses.push(`the median is above ${maxMedianEpisodes} episodes`)
  }
  const alone = rows.find((row) => row.name === fifthOf)
  if (alone && episodes.low > maxPooledRatio * alone.episodes.high)
    misses.push(`each laptop needs more than ${maxPooledRatio} of the episodes of one alone`)
  return misses
}
