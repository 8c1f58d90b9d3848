import { join } from 'node:path'
import { readJsonLines } from '../reports.ts'

export type TaughtLesson = { id: string; problem: string; fix: string }

export type LabelledFailure = {
  id: string
  output: string
  /** This is the lesson with the same cause. It is `null` for a near miss, where only a sibling cause was taught. */
  expect: string | null
  /** Serving one of these lessons counts neither way. */
  tolerated: string[]
}

export type FailureSet = { folder: string; lessons: TaughtLesson[]; failures: LabelledFailure[] }

/** @throws Error if a label names no lesson, since no search could then get it right. */
export function readFailureSet(folder: string): FailureSet {
  const lessons = readJsonLines<TaughtLesson>(join(folder, 'lessons.jsonl'))
  const failures = readJsonLines<LabelledFailure>(join(folder, 'failures.jsonl'))
  const taught = new Set(lessons.map(({ id }) => id))
  const mislabelled = failures.find(({ expect }) => expect !== null && !taught.has(expect))
  if (mislabelled)
    throw new Error(`${folder}: ${mislabelled.id} expects ${mislabelled.expect}, which is not a lesson there`)
  return { folder, lessons, failures }
}
