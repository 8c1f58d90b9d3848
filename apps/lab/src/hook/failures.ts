import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { readFailureSet, type TaughtLesson } from '../failures/failure-set.ts'
import { readJsonLines } from '../reports.ts'

export type FailedCommand = { id: string; command: string; output: string }

const data = fileURLToPath(new URL('../../data/failures', import.meta.url))

/** Reads all the sets of real failures that come with the lab, and the lessons that were written for them. */
export function readFailuresAndLessons(): { failures: FailedCommand[]; lessons: TaughtLesson[] } {
  const folders = readdirSync(data, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(data, name))
  return {
    failures: folders.flatMap((folder) => readJsonLines<FailedCommand>(join(folder, 'failures.jsonl'))),
    lessons: folders.flatMap((folder) => readFailureSet(folder).lessons),
  }
}
