import type { EpisodeLesson, StoredEpisode } from '@a2a/absorption-store'
import { abbreviate } from '@a2a/core'
import { showsError } from '@a2a/search'
import type { LocalWriteContext } from '../../context/services.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { chooseCapture } from './capture.ts'
import { drawCoins } from './coins.ts'
import { mainStepOf, type Step, stepsOf } from './command-line.ts'
import { isMistakeInCode, maxCommandLength, summariseFailure } from './failure.ts'
import { endEpisode, endQuietEpisodes, isQuiet, openEpisode } from './lifecycle.ts'

export type ShellCommand = {
  /** Names the agent's run. Agents that work side by side need names of their own. */
  run: string
  /** Names this execution, so that a report that is delivered twice counts once. */
  id?: string
  command: string
  output: string
  hasFailed: boolean
  /** The secrets among these variables are removed from what is stored, wherever they stand. */
  environment?: Record<string, string | undefined>
  project?: string
}

/** `lessons` are those that matched a failure, and `toRecord` is an episode whose fix the agent should be asked for. */
export type RunUpdate = {
  episode?: StoredEpisode
  lessons: EpisodeLesson[]
  isRepeat?: boolean
  toRecord?: StoredEpisode
}

/** An episode that this many further commands have not resolved is unresolved. */
const maxCommands = 10

/** Each command opens at most one episode, so this many hold all the open ones, and those that have just ended. */
const recentEpisodes = 3 * maxCommands

type ShellEpisode = StoredEpisode & Required<Pick<StoredEpisode, 'shell'>>
const isShellEpisode = (episode: StoredEpisode): episode is ShellEpisode => episode.shell !== undefined

export type PreparedCommand = ReturnType<typeof prepareCommand>

/** Works out what needs no store, so that a failure's long log is not read under the lock. */
export function prepareCommand(given: ShellCommand) {
  const { run, id, command, output, hasFailed, project } = given
  const summary = hasFailed ? summariseFailure(given) : undefined
  const steps = stepsOf(summary?.command ?? command)
  const main = mainStepOf(steps)
  // A tool such as `grep` or `test` gives its answer by failing without a word.
  const failed = summary?.error === '' && main?.isAuxiliary !== false ? undefined : summary
  const hasPassed = ({ isStatusHidden, isOutputHidden }: Step) =>
    !isStatusHidden || !(isOutputHidden || showsError(output))
  return {
    run,
    project,
    event: id === undefined ? undefined : abbreviate(id, 200),
    program: main?.program ?? '',
    /** Tells whether this command shows that an episode's failure is over. Where its status is hidden, its output has to. */
    resolves: ({ shell, error }: ShellEpisode) =>
      !hasFailed &&
      steps.some(
        (step) =>
          step.program === shell.awaits &&
          hasPassed(step) &&
          !(step.isStatusHidden && output.includes(error)),
      ),
    failed: failed && {
      ...failed,
      command: abbreviate(failed.command, maxCommandLength),
      isRoutine: main?.isAuxiliary === true || failed.error === '' || isMistakeInCode(failed.error),
    },
  }
}

/** Takes one command into its run's episodes: it counts in the open ones, may resolve some, and may open another. */
export async function followCommand(
  write: LocalWriteContext,
  command: PreparedCommand,
  matching: Lesson[],
  random: () => number,
): Promise<RunUpdate> {
  const { run, event, program, failed } = command
  await endQuietEpisodes(write)
  const recent = (await write.read.episodes.list({ run }, recentEpisodes)).filter(isShellEpisode)
  const open = recent.filter(({ status }) => status === 'open')

  const repeated = recent.filter(({ shell }) => event !== undefined && shell.events.includes(event))
  if (repeated.length > 0) {
    const episode = repeated.find(({ failure }) => failure === failed?.failure)
    return { episode, lessons: await drawCoins(write, run, matching, undefined), isRepeat: true }
  }

  const advanced: StoredEpisode[] = []
  for (const episode of open) advanced.push(await advance(write, episode, command))
  if (failed === undefined) return { lessons: [], toRecord: await chooseCapture(write, advanced) }

  const isRoutine = failed.isRoutine && matching.length === 0
  // Each turn of an edit-and-test cycle fails differently, and the whole cycle is one episode.
  const same = advanced.find(
    ({ status, failure, shell }) =>
      status === 'open' && (failure === failed.failure || (isRoutine && shell?.awaits === program)),
  )
  if (same) return { episode: same, lessons: await joinEpisode(write, same, matching) }

  const lessons = await drawCoins(write, run, matching, random)
  const { failure, error } = failed
  const shell = {
    command: failed.command,
    awaits: program,
    commands: 0,
    other_commands: 0,
    events: event ? [event] : [],
  }
  const episode = await openEpisode(write, {
    run,
    project: command.project,
    failure,
    error,
    is_routine: isRoutine,
    lessons,
    shell,
  })
  return { episode, lessons }
}

async function advance(
  write: LocalWriteContext,
  before: ShellEpisode,
  { event, program, resolves }: PreparedCommand,
) {
  if (isQuiet(write, before)) return endEpisode(write, before, 0)
  const { awaits, commands, other_commands, events } = before.shell
  const isResolved = resolves(before)
  const shell = {
    ...before.shell,
    commands: commands + 1,
    other_commands: other_commands + Number(!isResolved && program !== awaits),
    events: event === undefined ? events : [...events, event],
  }
  const episode = { ...before, last_at_ms: write.nowMs, shell }
  if (isResolved) return endEpisode(write, episode, (maxCommands - commands) / maxCommands)
  if (shell.commands >= maxCommands) return endEpisode(write, episode, 0)
  await write.tx.episodes.put(episode)
  return episode
}

/** A lesson may have arrived since the failure was first met. No coin is drawn for it, since part of the outcome is known. */
async function joinEpisode(
  write: LocalWriteContext,
  episode: StoredEpisode,
  matching: Lesson[],
): Promise<EpisodeLesson[]> {
  const lessons = await drawCoins(write, episode.run, matching, undefined)
  const added = lessons.filter(
    ({ delta_id }) => !episode.lessons.some((known) => known.delta_id === delta_id),
  )
  if (added.length > 0)
    await write.tx.episodes.put({ ...episode, is_routine: false, lessons: [...episode.lessons, ...added] })
  return lessons
}

/** The agent has stopped, so what it has not resolved is unresolved. */
export async function endRun(write: LocalWriteContext, run: string): Promise<void> {
  for (const episode of await write.read.episodes.list({ run, status: 'open' }, recentEpisodes))
    await endEpisode(write, episode, 0)
  await endQuietEpisodes(write)
}
