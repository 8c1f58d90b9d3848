import type { Argv, Folder, Tool } from '../sandbox/scratch.ts'
import type { TaskNames } from '../sandbox/seeded.ts'

export type Task = {
  folder: Folder
  /** This command fails until a remedy is applied. */
  command: Argv
  /** Tells whether the files and refs are as the task wanted them. */
  isDone(): Promise<boolean>
}

/** Each kind of failure can stage any number of tasks. */
export type Failure = {
  name: string
  tool: Tool
  /** The learner never meets a failure that is marked so. */
  isUntaught?: true
  stage(root: Folder, names: TaskNames): Promise<Task>
}
