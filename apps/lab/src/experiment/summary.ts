import { mean, sum } from '../figures.ts'
import type { Outcome } from './agent.ts'
import {
  type ArmName,
  armNames,
  type ControlName,
  controlNames,
  type HostName,
  hostNames,
  rounds,
} from './design.ts'
import type { ControlRuns, HostRun } from './replicate.ts'
import { type Interval, pairedGain } from './statistics.ts'

const periods = {
  immediate: [0, rounds.immediate],
  delayed: [rounds.all - rounds.delayed, rounds.all],
  overall: [0, rounds.all],
} as const

export type Period = keyof typeof periods
export type Success = { rate: number; gain: Interval }

/** These are means for one measured case. The gate's cost is spread over the cases. */
export type Costs = {
  workCalls: number
  gateCalls: number
  workTokens: number
  lessonTokens: number
  gateTokens: number
}

/** The counts are totals over all replicates. */
export type PacketCounts = { sent: number; inUse: number; screened: number }

export type ArmSummary = Record<Period, Success> & {
  arm: ArmName
  overOwnHistory: Record<Period, Interval>
  rateByRound: number[]
  costs: Costs
  packets?: PacketCounts
}

export type ControlCell = Success & { costs: Costs; packets: PacketCounts }

export type ControlSummary = {
  control: ControlName
  host: HostName
  rateAlone: number
  ungated: ControlCell
  gated: ControlCell
}

/** Returns one rate for each replicate, since the cases within a replicate are not independent. */
const ratesOf = (hostRuns: HostRun[], [from, to]: readonly [number, number]): number[] =>
  hostRuns.map((hostRun) => {
    const cases = hostRun.rounds.slice(from, to).flat()
    return mean(cases.map(({ isSolved }) => Number(isSolved)))
  })

function successOf(hostRuns: HostRun[], baseline: HostRun[], period: Period): Success {
  const rates = ratesOf(hostRuns, periods[period])
  return { rate: mean(rates), gain: pairedGain(rates, ratesOf(baseline, periods[period])) }
}

function costsOf(hostRuns: HostRun[]): Costs {
  const cases = hostRuns.flatMap((hostRun) => hostRun.rounds.flat())
  const trialRuns = hostRuns.flatMap((hostRun) => hostRun.trialRuns)
  const perCase = (runs: Outcome[], cost: (run: Outcome) => number) => sum(runs.map(cost)) / cases.length
  return {
    workCalls: perCase(cases, ({ calls }) => calls.length),
    gateCalls: perCase(trialRuns, ({ calls }) => calls.length),
    workTokens: perCase(cases, ({ workTokens }) => workTokens),
    lessonTokens: perCase(cases, ({ lessonTokens }) => lessonTokens),
    gateTokens: perCase(trialRuns, ({ workTokens, lessonTokens }) => workTokens + lessonTokens),
  }
}

const packetsOf = (hostRuns: HostRun[]): PacketCounts => ({
  sent: sum(hostRuns.map((hostRun) => hostRun.rounds[0]?.length ?? 0)),
  inUse: sum(hostRuns.map(({ contexts }) => contexts.size)),
  screened: sum(hostRuns.map(({ screened }) => screened)),
})

const byPeriod = <Value>(valueIn: (period: Period) => Value): Record<Period, Value> => ({
  immediate: valueIn('immediate'),
  delayed: valueIn('delayed'),
  overall: valueIn('overall'),
})

export function summariseArms(replicates: Record<ArmName, HostRun>[]): ArmSummary[] {
  const runsOf = (arm: ArmName) => replicates.map((replicate) => replicate[arm])
  return armNames.map((arm) => {
    const hostRuns = runsOf(arm)
    return {
      arm,
      ...byPeriod((period) => successOf(hostRuns, runsOf('no sharing'), period)),
      overOwnHistory: byPeriod((period) => successOf(hostRuns, runsOf('own history'), period).gain),
      rateByRound: Array.from({ length: rounds.all }, (_, round) =>
        mean(ratesOf(hostRuns, [round, round + 1])),
      ),
      costs: costsOf(hostRuns),
      ...((arm === 'raw trajectories' || arm === 'distilled packets') && { packets: packetsOf(hostRuns) }),
    }
  })
}

export function summariseControls(results: ControlRuns[]): ControlSummary[] {
  return controlNames.flatMap((control) =>
    hostNames.map((host) => {
      const replicates = results.filter((result) => result.control === control && result.host === host)
      const alone = replicates.map((replicate) => replicate.alone)
      const cell = (path: 'ungated' | 'gated'): ControlCell => {
        const hostRuns = replicates.map((replicate) => replicate[path])
        return {
          ...successOf(hostRuns, alone, 'overall'),
          costs: costsOf(hostRuns),
          packets: packetsOf(hostRuns),
        }
      }
      const rateAlone = mean(ratesOf(alone, periods.overall))
      return { control, host, rateAlone, ungated: cell('ungated'), gated: cell('gated') }
    }),
  )
}
