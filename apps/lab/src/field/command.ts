import type { Estimate } from './binomial.ts'
import { fieldScenarioNames, type ScenarioName, scenarios } from './scenarios.ts'
import { type Row, simulate } from './simulate.ts'
import { missesOf } from './targets.ts'

type Options = { seed: number; trials: number; only?: ScenarioName[] }

const percent = ({ value, low, high }: Estimate): string =>
  `${(100 * value).toFixed(1)}% (${(100 * low).toFixed(1)}-${(100 * high).toFixed(1)})`

const median = ({ value, low, high }: Estimate): string => (value === 0 ? '' : `${value} (${low}-${high})`)

const line = (title: string, trials: string, ...cells: string[]): string =>
  `${title.padEnd(43)}${trials.padStart(6)}${cells.map((cell) => cell.padStart(21)).join('')}`.trimEnd()

/** Prints each row as soon as it is done, since a row takes minutes. */
export async function runFieldSimulation({ only = fieldScenarioNames, ...size }: Options): Promise<void> {
  console.log(line(`Seed ${size.seed}`, 'trials', 'gain proven', 'harm proven', 'median episodes'))
  const rows: Row[] = []
  for (const name of only) {
    const row = await simulate(name, size)
    rows.push(row)
    const { trials, gain, harm, episodes } = row
    console.log(line(scenarios[name].title, String(trials), percent(gain), percent(harm), median(episodes)))
  }
  const misses = rows.flatMap((row) => missesOf(row, rows).map((miss) => `MISSED in ${row.name}: ${miss}`))
  console.log(`\n${misses.join('\n') || 'No target is missed beyond chance'}`)
  if (misses.length > 0) process.exitCode = 1
}
