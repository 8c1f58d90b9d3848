import { teachingCases } from './design.ts'
import { attempt, drawTask, type Episode, type Plan, plans, type Tool } from './simulator.ts'

/** Estimates a plan's success rate from the episodes so far. */
export type Estimate = Plan & { tries: number; rate: number }

/** An untried plan gets a turn once the current plan's success rate falls below this. */
const untriedRate = 0.8

/** The newest episode weighs at least this much, so that a change in a tool is noticed. */
const minWeight = 0.2

const isSamePlan = (a: Plan, b: Plan): boolean =>
  a.timeoutSeconds === b.timeoutSeconds && a.pauseSeconds === b.pauseSeconds

/** Returns the first of the plans with the highest score. */
export const bestPlanBy = (candidates: Plan[], score: (plan: Plan) => number): Plan =>
  candidates.reduce((best, plan) => (score(plan) > score(best) ? plan : best))

const estimateOf = (estimates: Estimate[], plan: Plan): Estimate =>
  estimates.find((estimate) => isSamePlan(estimate, plan)) ?? { ...plan, tries: 0, rate: untriedRate }

export const nextPlan = (estimates: Estimate[], habit: Plan): Plan =>
  bestPlanBy([habit, ...plans], (plan) => estimateOf(estimates, plan).rate)

export function withEpisode(estimates: Estimate[], { plan, isSolved }: Episode): Estimate[] {
  const { tries, rate } = estimateOf(estimates, plan)
  const moved = rate + (Number(isSolved) - rate) * Math.max(1 / (tries + 2), minWeight)
  return [
    ...estimates.filter((estimate) => !isSamePlan(estimate, plan)),
    { ...plan, tries: tries + 1, rate: Math.round(moved * 100) / 100 },
  ]
}

/**
 * Picks a plan by Laplace's rule of succession. The teacher distils with it, and the host reads trajectories with
 * it.
 */
export function bestPlanIn(episodes: Pick<Episode, 'plan' | 'isSolved'>[]): Plan {
  return bestPlanBy(
    episodes.map(({ plan }) => plan),
    (plan) => {
      const tries = episodes.filter((episode) => isSamePlan(episode.plan, plan))
      return (tries.filter(({ isSolved }) => isSolved).length + 1) / (tries.length + 2)
    },
  )
}

/** The teacher learns by trial and error, as the host does in the own-history arm. */
export function teacherEpisodes(tool: Tool, habit: Plan, label: string): Episode[] {
  let estimates: Estimate[] = []
  return Array.from({ length: teachingCases }, (_, index) => {
    const episode = attempt(drawTask(tool, `${label}/teaching/${index}`), nextPlan(estimates, habit))
    estimates = withEpisode(estimates, episode)
    return episode
  })
}
