import { randomUUID } from 'node:crypto'
import type { JsonObject } from '@a2a/core'
import type { Episode, Lesson, Observation, Peer } from '@a2a/peer'
import { type CommandResult, checkOut, type Fault, helperScripts, type Scratch } from './project.ts'

/** A lesson only changes the order of the project's own scripts, so nothing that it says is executed. */
export function scriptsToTry(lessons: { content: JsonObject }[]): string[] {
  const named = lessons.flatMap(({ content }) => String(content.fix).match(/\w+\.js/g) ?? [])
  return [...new Set([...named.filter((name) => helperScripts.includes(name)), ...helperScripts])]
}

export type AgentRun = {
  episode: Episode
  /** These are the commands that ran, with what the peer answered to each. */
  steps: (CommandResult & Observation)[]
  recorded?: Lesson
}

/**
 * Stands for a coding agent. It builds a broken project, and tries one script after another until the build passes. Its
 * peer is told of each command, as a hook would tell it.
 */
export async function runAgent(peer: Peer, scratch: Scratch, fault: Fault): Promise<AgentRun> {
  const [run, execute] = [randomUUID(), checkOut(scratch, fault)]
  const steps: AgentRun['steps'] = []
  const step = async (script: string) => {
    const result = await execute(script)
    const observed = { ...result, ...(await peer.episodes.observe({ run, ...result })) }
    steps.push(observed)
    return observed
  }

  let recorded: Lesson | undefined
  const { items } = await step('build.js')
  for (const script of scriptsToTry(items)) {
    await step(script)
    const { hasFailed, request } = await step('build.js')
    if (hasFailed) continue
    const episode = request?.match(/ep-\w+/)?.[0]
    const fix = `Run node ${script}, and build again`
    if (episode) recorded = await peer.learn({ episode, fix, isRecordedByModel: true })
    break
  }
  await peer.episodes.endRun(run)

  const [episode] = await peer.episodes.list({ run })
  if (episode === undefined) throw new Error(`the demo's build did not fail, despite the fault ${fault}`)
  return { episode, steps, recorded }
}
