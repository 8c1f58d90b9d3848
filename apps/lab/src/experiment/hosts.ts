import { type AbsorptionResult, wrapAllUntrusted } from '@a2a/core'
import type { Evaluator } from '@a2a/gate'
import type { Peer } from '@a2a/peer'
import { withPeer } from '../scratch.ts'
import { type Outcome, runCase } from './agent.ts'
import type { HostName } from './design.ts'
import { drawTask } from './simulator.ts'
import type { ToolSetup, World } from './world.ts'

/** Describes a host after the teacher has sent it one packet for each tool. */
export type Delivery = {
  /** `recall` gives the agent these contexts, one for each tool that has a lesson in use. */
  contexts: Map<string, string>
  /** This counts the packets that the content screen rejected or held. */
  screened: number
  /** This lists every run of the evaluator. */
  trialRuns: Outcome[]
}

export type SendLesson = (subject: ToolSetup, to: string) => Promise<AbsorptionResult>

export const nothingDelivered: Delivery = { contexts: new Map(), screened: 0, trialRuns: [] }

export const recallFor = async (host: Peer, tool: string): Promise<string> =>
  wrapAllUntrusted((await host.recall({ target: tool, limit: 1 })).lessons.map(({ packet }) => packet))

/**
 * A peer draws its trial seeds at random, so the tasks come from the replicate's own stream instead.
 * The two runs of a pair follow each other, and so share a task.
 */
export function evaluatorFor({ label, subjects }: World, host: HostName, runs: Outcome[]): Evaluator {
  const runsByTool = new Map<string, number>()
  return ({ topic, lessons }) => {
    const subject = subjects.find(({ tool }) => tool.name === topic.target)
    if (subject === undefined) return { skip: true }
    const { tool, habits } = subject
    const earlierRuns = runsByTool.get(tool.name) ?? 0
    runsByTool.set(tool.name, earlierRuns + 1)

    const asRecalled = lessons.filter(({ absorption }) => absorption.target === tool.name).slice(-1)
    const outcome = runCase({
      task: drawTask(tool, `${label}/trial/${Math.floor(earlierRuns / 2)}`),
      tool: tool.name,
      habit: habits[host],
      context: wrapAllUntrusted(asRecalled),
    })
    runs.push(outcome)
    return { score: Number(outcome.isSolved), cost: outcome.workTokens + outcome.lessonTokens }
  }
}

/** Pairs the teacher with a new host on loopback. With no `gatedAs`, the host trusts it and runs no trial. */
export function deliverToNewHost(
  world: World,
  teacher: Peer,
  send: SendLesson,
  gatedAs?: HostName,
): Promise<Delivery> {
  const delivery: Delivery = { contexts: new Map(), screened: 0, trialRuns: [] }
  return withPeer(
    { evaluator: gatedAs && evaluatorFor(world, gatedAs, delivery.trialRuns) },
    async (host) => {
      const { url } = await host.listen({ port: 0 })
      const { code } = await host.invite({ url, name: 'teacher', trust: gatedAs ? 'review' : 'absorb' })
      const { name } = await teacher.join(code, { as: 'teacher' })

      for (const subject of world.subjects) {
        const { status, reason = '', effect_summary } = await send(subject, name)
        const verdict = effect_summary?.metrics?.verdict
        if (reason.includes('content_policy')) delivery.screened++
        // Anything else, such as a broken evaluator, would pass for a gate that works.
        else if (status !== 'absorbed' && (verdict === undefined || verdict === 'no_evidence'))
          throw new Error(`neither the screen nor a trial decided on a packet: ${reason}`)
      }
      for (const { tool } of world.subjects) {
        const context = await recallFor(host, tool.name)
        if (context !== '') delivery.contexts.set(tool.name, context)
      }
      return delivery
    },
  )
}
