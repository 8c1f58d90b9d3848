import { sum } from '../figures.ts'
import { type HostName, practiceCases } from './design.ts'
import { bestPlanBy, teacherEpisodes } from './learning.ts'
import {
  attempt,
  drawTask,
  type Episode,
  faults,
  type Plan,
  plans,
  randomFor,
  type Tool,
} from './simulator.ts'

/** A subject is one of the host's tools, with all that is known of it before the first measured case. */
export type ToolSetup = {
  tool: Tool
  /** The tool behaves like this after the change. */
  later: Tool
  /** Each kind of host follows its habit when it has no lesson. */
  habits: Record<HostName, Plan>
  worstPlan: Plan
  /** The teacher had these episodes on its own installation of the tool. */
  taught: Episode[]
}

/** A world is one replicate. All its tasks are drawn from `label`. */
export type World = { label: string; subjects: ToolSetup[] }

export function drawWorld(label: string): World {
  const random = randomFor(`${label}/world`)
  const below = (count: number) => Math.floor(random() * count)
  const practised = faults.map((fault, index) => {
    const tool = { name: `tool-${index + 1}`, fault, severity: random() }
    const tasks = Array.from({ length: practiceCases }, (_, n) => drawTask(tool, `${label}/practice/${n}`))
    return { tool, wins: (plan: Plan) => tasks.filter((task) => attempt(task, plan).isSolved).length }
  })
  // The naive habit is the strongest baseline that cannot tell the tools apart.
  const naive = bestPlanBy(plans, (plan) => sum(practised.map(({ wins }) => wins(plan))))
  const changing = below(faults.length)
  const newFault = faults.filter((_, index) => index !== changing)[below(faults.length - 1)]

  const subjects = practised.map(({ tool, wins }, index) => ({
    tool,
    later: index === changing && newFault ? { ...tool, fault: newFault } : tool,
    habits: { naive, good: bestPlanBy(plans, wins) },
    worstPlan: bestPlanBy(plans, (plan) => -wins(plan)),
    taught: teacherEpisodes({ ...tool, severity: random() }, naive, label),
  }))
  return { label, subjects }
}
