/** A coin decides whether a lesson is served, either because the lesson is on probation or because the store is being measured. */
export type Coin = { kind: 'probation' | 'measure'; chance: number }

/** A lesson that matched an episode's failure. */
export type EpisodeLesson = {
  id: string
  delta_id: string
  is_served: boolean
  /** It is set only in the episode that drew the coin. Later episodes of the run follow that coin, and are no evidence. */
  coin?: Coin
}

export const episodeStatuses = ['open', 'resolved', 'unresolved'] as const
export type EpisodeStatus = (typeof episodeStatuses)[number]

export type StoredEpisode = {
  id: string
  run: string
  status: EpisodeStatus
  opened_at_ms: number
  last_at_ms: number
  /** The agent was asked at this time to record the fix. */
  asked_at_ms?: number
  /** This digest is the same whenever the same error comes back. */
  failure: string
  /** It is a step of ordinary work, such as a failing assertion, and no lesson matched it. */
  is_routine: boolean
  error: string
  project?: string
  lessons: EpisodeLesson[]
  score?: number
  /** The lesson with this `delta_id` was made from the episode. */
  recorded_as?: string
  /** An episode that a program began, and will score itself, has no shell. */
  shell?: {
    command: string
    /** The program and subcommand whose passing resolves the episode. */
    awaits: string
    /** Counts the commands that have followed the failure, and those of them that ran something else. */
    commands: number
    other_commands: number
    /** Names the host's events that it has taken, so that one which is delivered twice counts once. */
    events: string[]
  }
}

/** What an episode was given, or why it was given nothing. */
export const episodeKinds = ['served', 'withheld', 'unmatched', 'routine'] as const
export type EpisodeKind = (typeof episodeKinds)[number]

export function episodeKindOf({ lessons, is_routine }: StoredEpisode): EpisodeKind {
  if (lessons.length === 0) return is_routine ? 'routine' : 'unmatched'
  return lessons.some(({ is_served }) => is_served) ? 'served' : 'withheld'
}

/** `fixes` counts the episodes that a command resolved, and `commands` adds up how many each took. */
export type EpisodeTotals = { resolved: number; unresolved: number; fixes: number; commands: number }

/** Sums up the ended episodes that one machine opened on one day, in UTC. It holds no command and no output. */
export type DayReport = {
  day: string
  totals: Partial<Record<EpisodeKind, EpisodeTotals>>
  /** These are the failures that most often matched no lesson. */
  unmatched: { failure: string; episodes: number }[]
  /** These failures had a lesson, or were recorded as one, so no machine needs to miss one any more. */
  covered: string[]
}

/** Counts the episodes of one lesson that were alike. With no coin, the lesson was simply served. */
export type OutcomeCount = { coin?: Coin; is_served: boolean; score: number; episodes: number }
