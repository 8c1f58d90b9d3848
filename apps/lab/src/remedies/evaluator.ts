import type { PeerOptions } from '@a2a/peer'
import { withPeer } from '../scratch.ts'
import { attempt, chooseByLessons } from './agent.ts'
import type { Failure } from './failures/failure.ts'

/** Runs the agent on a task of the lesson's topic. It has to find the lesson by search, as it will in use. */
export function taskEvaluator(failures: Failure[], stream: string): NonNullable<PeerOptions['evaluator']> {
  // The peer's seeds are random, so they only say which two runs are a pair. Trials must run one at a time.
  const pairs = new Map<number, number>()

  return async ({ seed, topic, lessons }) => {
    const failure = failures.find(({ name }) => name === topic.target)
    if (failure === undefined) return { skip: true }
    if (!pairs.has(seed)) pairs.set(seed, pairs.size)

    return withPeer({}, async (memory) => {
      for (const packet of lessons) {
        const { lesson, isUnreviewed } = await memory.importPacket(packet)
        if (isUnreviewed) await memory.approve(lesson.delta_id)
      }
      const { isDone, commands } = await attempt(
        failure,
        `${stream}/${pairs.get(seed)}`,
        chooseByLessons(memory),
      )
      return { score: Number(isDone), cost: commands }
    })
  }
}
