import { writeFile } from 'node:fs/promises'
import { errorMessage } from '@a2a/core'
import { plotOf } from './plot.ts'
import { runArms, runControls } from './replicate.ts'
import { checkArmRules, checkControlRules, type RuleResult } from './rules.ts'
import { type ArmSummary, type ControlSummary, summariseArms, summariseControls } from './summary.ts'
import { controlTable, costTable, rulingTable, successTable } from './tables.ts'
import { drawWorld, type World } from './world.ts'

type Size = { seed: number; replicates: number }

export type Results = Size & {
  arms: ArmSummary[]
  controls: ControlSummary[]
  rulings: { arms: RuleResult[]; controls: RuleResult[] }
}

async function inEachWorld<Result>({ seed, replicates }: Size, run: (world: World) => Promise<Result>) {
  const results: Result[] = []
  for (let index = 0; index < replicates; index++) results.push(await run(drawWorld(`${seed}/${index}`)))
  return results
}

export const measureArms = async (size: Size): Promise<ArmSummary[]> =>
  summariseArms(await inEachWorld(size, runArms))

export async function measureExperiment({ seed, replicates }: Size): Promise<Results> {
  const arms = await measureArms({ seed, replicates })
  const controls = summariseControls((await inEachWorld({ seed, replicates }, runControls)).flat())
  const rulings = { arms: checkArmRules(arms), controls: checkControlRules(controls) }
  return { seed, replicates, arms, controls, rulings }
}

export const tablesOf = ({ seed, replicates, arms, controls, rulings }: Results): string =>
  [
    `Seed ${seed}, ${replicates} replicates. Brackets hold 95% intervals, and costs are for one case.`,
    successTable(arms),
    costTable(arms),
    controlTable(controls),
    rulingTable([...rulings.arms, ...rulings.controls]),
  ].join('\n\n')

export async function runExperiment(options: Size & { json?: boolean; plot?: string }): Promise<void> {
  const results = await measureExperiment(options)
  console.log(options.json ? JSON.stringify(results) : tablesOf(results))
  // What the arms show is a finding. A control that fails is a fault, in the product or in the experiment.
  if (results.rulings.controls.some(({ isMet }) => !isMet)) process.exitCode = 1
  if (options.plot === undefined) return
  await writeFile(options.plot, plotOf(results.arms, results.controls)).catch((error: unknown) => {
    console.error(`The plot was not written: ${errorMessage(error)}`)
    process.exitCode = 1
  })
}
