import { type HarnessOptions, withHarness } from './harness.ts'
import { type Scenario, scenarios } from './scenarios.ts'

export type FaultOptions = Pick<HarnessOptions, 'store' | 'seed'> & { kills: number; only?: ScenarioName[] }

type ScenarioName = keyof typeof scenarios

export const scenarioNames = Object.keys(scenarios) as ScenarioName[]

const maxCasesShown = 3

export async function runFaults({ only, ...options }: FaultOptions): Promise<void> {
  for (const name of only ?? scenarioNames) {
    const scenario: Scenario = scenarios[name]
    if ((scenario.only ?? options.store) !== options.store) {
      if (only) fail(`${name} needs --store ${scenario.only}`)
      continue
    }
    const title = name === 'kills' ? `kills (${options.kills})` : name
    console.log(`${title} on ${options.store}, seed ${options.seed}`)
    await runScenario(scenario, options).catch((error: Error) => fail(error.message))
  }
}

async function runScenario(scenario: Scenario, options: Omit<FaultOptions, 'only'>): Promise<void> {
  const { windowSeconds, isProxied, requiredCounts } = scenario
  const { counts, breaches } = await withHarness(
    { ...options, windowSeconds, isProxied },
    async (harness) => {
      await scenario.run(harness, options)
      await harness.settle()
      return harness.check()
    },
  )

  const row = (name: string, value: number) => `${name.padEnd(34)}${String(value).padStart(8)}`
  for (const [name, value] of Object.entries(counts)) {
    if (value === 0 && requiredCounts.includes(name)) fail(`${row(name, value)}  so the fault was not felt`)
    else console.log(`         ${row(name, value)}`)
  }
  for (const [name, cases] of Object.entries(breaches)) {
    if (cases.length > 0) fail(`${row(name, cases.length)}  ${cases.slice(0, maxCasesShown).join('; ')}`)
    else console.log(`  holds  ${row(name, 0)}`)
  }
}

function fail(line: string): void {
  console.log(`  FAILS  ${line}`)
  process.exitCode = 1
}
