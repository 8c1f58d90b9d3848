import { episodeKindOf, type StoredEpisode } from '@a2a/absorption-store'
import { dayMs } from '../../context/durations.ts'
import type { LocalWriteContext } from '../../context/services.ts'

/** A fix that took fewer commands than this was obvious. */
const minCommands = 3

const maxAsksPerRun = 3

/** Nobody is asked about one failure twice within this time. */
const askAgainAfterMs = 7 * dayMs

/** Running one command again and again, with edits between, is ordinary work and no search for a cause. */
const tookEffort = ({ status, shell }: StoredEpisode): boolean =>
  status === 'resolved' && shell !== undefined && shell.commands >= minCommands && shell.other_commands > 0

/** Picks the episode, if any, whose fix the agent is to be asked for, and notes the asking. */
export async function chooseCapture(
  { tx, settings, nowMs }: LocalWriteContext,
  episodes: StoredEpisode[],
): Promise<StoredEpisode | undefined> {
  const worthy = episodes.filter(
    (episode) => tookEffort(episode) && episodeKindOf(episode) === 'unmatched' && !episode.recorded_as,
  )
  if (worthy.length === 0) return undefined
  const asked = await tx.episodes.askedSince(nowMs - askAgainAfterMs)
  const today = asked.filter(({ asked_at_ms = 0 }) => asked_at_ms > nowMs - dayMs)
  // The oldest is the error that the agent set out to mend.
  const chosen = worthy.findLast(({ failure }) => !asked.some((earlier) => earlier.failure === failure))
  if (chosen === undefined || today.length >= settings.episodes.asksPerDay) return undefined
  if (today.filter(({ run }) => run === chosen.run).length >= maxAsksPerRun) return undefined
  await tx.episodes.put({ ...chosen, asked_at_ms: nowMs })
  return chosen
}

/** A host gives this the system's role, so it holds nothing of the command or its output. */
export const requestToRecord = ({ id, shell }: StoredEpisode): string =>
  `A command that failed earlier now passes, after ${shell?.commands} commands, and no lesson covered its error. ` +
  'If the cause can come back for somebody else, call the a2a tool record_experience once, with episode ' +
  `"${id}" and the fix in a sentence or two. The error is filled in for you. If it was a one-off or a slip of your own, just carry on.`
