import type { Peer } from '@a2a/peer'
import type { World } from './world.ts'

/** Describes what happens in one run of a scripted agent. */
export type RunPlan = {
  output: string
  /** These are the mean commands to a fix. Each command mends the failure with the same chance. */
  commands: { without: number; with: number }
  /** The run meets the failure this many times, and mends it each time. The default is once. */
  meetings?: number
  /** After one command, the agent stops and says so, or is never heard of again. */
  abandons?: 'ends' | 'goes quiet'
}

/** The agent gives up after this many commands, when its episode is unresolved anyway. */
const patience = 10

export const failureOf = (thing: string): string => `fatal: ${thing} unavailable\n`

export const lessonAbout = (thing: string) => ({ problem: failureOf(thing), fix: `Restart the ${thing}` })

/** Feeds a run's commands to the peer as a hook would, and says for each meeting whether the lesson was shown. */
export async function playRun(world: World, peer: Peer, lessonId: string, plan: RunPlan): Promise<boolean[]> {
  const run = world.nameRun()
  const pass = (command: string) => peer.episodes.observe({ run, command, output: '', hasFailed: false })
  const shown: boolean[] = []
  world.wait(10)

  while (shown.length < (plan.meetings ?? 1)) {
    const failure = { run, command: 'make deploy', output: plan.output, hasFailed: true }
    const { items } = await peer.episodes.observe(failure)
    shown.push(items.some(({ id }) => id === lessonId))
    if (plan.abandons) {
      await pass('git status')
      break
    }
    const mean = shown.includes(true) ? plan.commands.with : plan.commands.without
    for (let commands = 0, isMended = false; commands < patience && !isMended; commands++) {
      isMended = world.random() < 1 / mean
      await pass(isMended ? 'make deploy' : 'git status')
    }
  }
  if (plan.abandons === 'ends') await peer.episodes.endRun(run)
  return shown
}
