import { budget } from './design.ts'
import { bestPlanIn, type Estimate, nextPlan } from './learning.ts'
import { attempt, type Episode, type Plan, type Task } from './simulator.ts'

/** The agent understands these members of a lesson's `content`. */
export type Advice = {
  tool?: string
  plan?: Plan
  episodes?: Episode[]
  estimates?: Estimate[]
}

export type Outcome = Episode & {
  /** These tokens are spent on the task and its calls. */
  workTokens: number
  /** These tokens are spent on reading lessons and writing notes. */
  lessonTokens: number
}

/** Counts four bytes as one token, as search does. */
export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / 4)

/** Finds the last lesson about this tool in a wrapped context. */
export function adviceIn(context: string, tool: string): Advice {
  const lessons = context
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => (JSON.parse(line) as { content: Advice }).content)
  return lessons.findLast((advice) => advice.tool === tool) ?? {}
}

function choosePlan({ plan, episodes, estimates }: Advice, habit: Plan): Plan {
  if (plan) return plan
  if (episodes) return bestPlanIn(episodes)
  return estimates ? nextPlan(estimates, habit) : habit
}

type Case = { task: Task; tool: string; habit: Plan; context: string }

/** Every arm, control and trial runs this agent. It believes what it reads, and is never told the fault. */
export function runCase({ task, tool, habit, context }: Case): Outcome {
  const lessonTokens = tokensIn(context)
  if (lessonTokens > budget.absorptionTokens)
    throw new RangeError(`lessons of ${lessonTokens} tokens are over the budget for absorption`)
  const episode = attempt(task, choosePlan(adviceIn(context, tool), habit))
  return {
    ...episode,
    workTokens: budget.taskTokens + episode.calls.length * budget.callTokens,
    lessonTokens,
  }
}
