import { failureOf, type RunPlan } from './agent.ts'
import { forgedCounts } from './forgery.ts'
import { type DrawPlan, oneMachine, pooled, type Trial, testedFailure, wholeSender } from './trials.ts'

/** `gain` and `harm` must be proven, and `useless` seldom. With `unmoved` nothing may count, and `moved` is its control. */
export type Expectation = 'useless' | 'gain' | 'harm' | 'unmoved' | 'moved'

export type Scenario = {
  title: string
  trial: Trial
  expects?: Expectation
  /** The median episodes must be about a fifth of those of the scenario with this name. */
  fifthOf?: string
}

const changing = (without: number, served: number): RunPlan => ({
  output: testedFailure,
  commands: { without, with: served },
})
const useless = (commands: number): RunPlan => changing(commands, commands)

const hardAttractsLessons: DrawPlan = (random) => {
  const kind = random()
  if (kind < 0.2) return { ...useless(1), output: failureOf('printer') }
  return kind < 0.7 ? useless(2) : { ...useless(8), output: testedFailure + failureOf('cache') }
}

const oftenAbandoned: DrawPlan = (random) => {
  const kind = random()
  return { ...useless(2), abandons: kind < 0.2 ? 'ends' : kind < 0.4 ? 'goes quiet' : undefined }
}

const repeatedInRun: DrawPlan = (random) => ({
  ...useless(random() < 0.7 ? 1.2 : 6),
  meetings: random() < 0.1 ? 10 : 1,
})

export const scenarios = {
  useless: { title: 'Useless, 5 → 5', trial: oneMachine(() => useless(5)), expects: 'useless' },
  hard: {
    title: 'Useless, hard failures attract lessons',
    trial: oneMachine(hardAttractsLessons, ['cache']),
    expects: 'useless',
  },
  abandoned: { title: 'Useless, runs are abandoned', trial: oneMachine(oftenAbandoned), expects: 'useless' },
  repeated: {
    title: 'Useless, runs repeat the failure',
    trial: oneMachine(repeatedInRun),
    expects: 'useless',
  },
  helpful: { title: 'Helpful, 5 → 2', trial: oneMachine(() => changing(5, 2)), expects: 'gain' },
  slight: { title: 'Helpful, 3 → 2', trial: oneMachine(() => changing(3, 2)) },
  harmful: { title: 'Harmful, 2 → 5', trial: oneMachine(() => changing(2, 5)), expects: 'harm' },
  pooled: {
    title: 'Five laptops, 5 → 2, for each laptop',
    trial: pooled(5, changing(5, 2)),
    expects: 'gain',
    fifthOf: 'helpful',
  },
  forged: {
    title: 'Forged by an untrusted peer and the author',
    trial: forgedCounts(['untrusted', 'author']),
    expects: 'unmoved',
  },
  'forged-control': {
    title: 'The same from a trusted peer',
    trial: forgedCounts(['trusted']),
    expects: 'moved',
  },
  'sender-useless': {
    title: "A sender's ten lessons, 2 → 2",
    trial: wholeSender({ without: 2, with: 2 }),
    expects: 'useless',
  },
  'sender-harmful': {
    title: "A sender's ten lessons, 2 → 5",
    trial: wholeSender({ without: 2, with: 5 }),
    expects: 'harm',
  },
} satisfies Record<string, Scenario>

export type ScenarioName = keyof typeof scenarios
export const fieldScenarioNames = Object.keys(scenarios) as ScenarioName[]
