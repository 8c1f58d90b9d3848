import { type EpisodeStatus, episodeStatuses, type StoredEpisode } from '@a2a/absorption-store'
import { isoTime } from '../../context/durations.ts'
import type { ReadContext } from '../../context/services.ts'
import { isCount, requireKnownOptions, requireOption } from '../../context/validate.ts'
import { episodesKeptSinceMs } from '../../model/episodes/expiry.ts'

/** An episode is one failure, followed to its end. */
export type Episode = Pick<
  StoredEpisode,
  'id' | 'run' | 'status' | 'failure' | 'error' | 'is_routine' | 'project' | 'lessons' | 'recorded_as'
> & {
  /** It is `null` for an episode that a program began. */
  command: string | null
  /** Counts the commands that followed the failure. */
  commands: number | null
  /** It is `null` while the episode is open. */
  score: number | null
  /** These list the ids of the lessons that matched. */
  served: string[]
  withheld: string[]
  opened_at: string
  /** The agent was asked at this time to record the fix. */
  asked_at?: string
}

export type EpisodeListOptions = {
  run?: string
  status?: EpisodeStatus
  failure?: string
  /** Keeps to the episodes that opened at this time or later, in Unix milliseconds. */
  sinceMs?: number
  /** Continues a listing after the episode with this id. */
  after?: string
  /** The default is 100. */
  limit?: number
}

export function toEpisode(stored: StoredEpisode): Episode {
  const { id, run, status, failure, error, is_routine, project, lessons, recorded_as, shell, asked_at_ms } =
    stored
  const idsOf = (isServed: boolean) =>
    lessons.filter(({ is_served }) => is_served === isServed).map((lesson) => lesson.id)
  return {
    id,
    status,
    command: shell?.command ?? null,
    error,
    commands: shell?.commands ?? null,
    score: stored.score ?? null,
    served: idsOf(true),
    withheld: idsOf(false),
    lessons,
    failure,
    is_routine,
    run,
    opened_at: isoTime(stored.opened_at_ms),
    ...(project !== undefined && { project }),
    ...(asked_at_ms !== undefined && { asked_at: isoTime(asked_at_ms) }),
    ...(recorded_as !== undefined && { recorded_as }),
  }
}

export async function listEpisodes(view: ReadContext, options: EpisodeListOptions = {}): Promise<Episode[]> {
  requireKnownOptions('', options, {
    run: true,
    status: true,
    failure: true,
    sinceMs: true,
    after: true,
    limit: true,
  })
  const { limit = 100, sinceMs = 0, ...filter } = options
  requireOption(isCount(limit), 'limit', 'a whole number from 1')
  requireOption(
    filter.status === undefined || episodeStatuses.includes(filter.status),
    'status',
    'open, resolved or unresolved',
  )
  const since = Math.max(Math.ceil(sinceMs), episodesKeptSinceMs(view))
  return (
    await view.read.episodes.list({ ...filter, sinceMs: since }, Math.min(limit, Number.MAX_SAFE_INTEGER))
  ).map(toEpisode)
}
