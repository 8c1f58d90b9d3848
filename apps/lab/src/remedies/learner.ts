import type { LearnInput } from '@a2a/peer'
import { attempt } from './agent.ts'
import type { Failure } from './failures/failure.ts'
import { type Remedy, remedies } from './remedies.ts'
import { shuffled } from './sandbox/seeded.ts'

export type FoundLesson = { lesson: LearnInput; commands: number }

const maxProblemLines = 8

/** Tries one remedy at a time, each on a fresh copy of one task, until the task's check passes. */
export async function discoverRemedy(failure: Failure, key: string): Promise<FoundLesson> {
  let commands = 0
  for (const remedy of shuffled(remedies[failure.tool], `${key}/order`)) {
    const outcome = await attempt(failure, key, () => [remedy])
    commands += outcome.commands
    if (outcome.isDone) return { lesson: lessonFrom(failure, outcome.error, remedy), commands }
  }
  throw new Error(`no remedy mends ${failure.name} with this version of ${failure.tool}`)
}

/** Builds a lesson from a real error that recommends `remedy`, whether or not it worked. */
export async function wrongLessonFor(failure: Failure, key: string, remedy: Remedy): Promise<FoundLesson> {
  const { error, commands } = await attempt(failure, key, () => [remedy])
  return { lesson: lessonFrom(failure, error, remedy), commands }
}

function lessonFrom({ name, tool }: Failure, error: string, { id, description }: Remedy): LearnInput {
  const lines = error.split('\n').filter((line) => line.trim() !== '')
  return {
    problem: lines.slice(0, maxProblemLines).join('\n'),
    fix: description,
    details: { remedy: id },
    tags: [tool],
    target: name,
  }
}
