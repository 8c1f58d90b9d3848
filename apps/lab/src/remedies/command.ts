import type { Command } from 'commander'
import { runExperiment } from './experiment.ts'
import { toolVersions } from './sandbox/scratch.ts'
import { describeResults } from './tables.ts'

export async function runRemedies({ seed, json }: { seed: number; json?: true }, command: Command) {
  const versions = await toolVersions().catch((error: Error) => command.error(`error: ${error.message}`))
  const results = await runExperiment({ seed, onStep: (step) => console.error(step) })
  const setting = Object.entries({ seed, ...versions }).map((entry) => entry.join(' '))
  console.log(
    json ? JSON.stringify({ versions, ...results }) : `${setting.join(', ')}\n\n${describeResults(results)}`,
  )
  if (!results.isRuleMet) process.exitCode = 1
}
