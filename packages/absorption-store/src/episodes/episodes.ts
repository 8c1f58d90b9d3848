import {
  type DayReport,
  type EpisodeKind,
  type EpisodeStatus,
  type EpisodeTotals,
  episodeKindOf,
  type StoredEpisode,
} from '../model/episode.ts'
import { selectColumn, selectJson, selectValue, upsertRow } from '../sql/rows.ts'
import { holding, type Sql, type SqlValue, where } from '../sql/sql.ts'

export type EpisodeFilter = {
  run?: string
  status?: EpisodeStatus
  failure?: string
  sinceMs?: number
  /** Continues a listing after the episode with this id. */
  after?: string
}

const dayMs = 86_400_000

/** One write deletes at most this many, so that it stays short. */
const maxDeletedAtOnce = 200

export function episodeReader(sql: Sql) {
  const select = (rest: string, ...values: SqlValue[]) =>
    selectJson<StoredEpisode>(sql, `SELECT record FROM episodes ${rest}`, ...values)

  return {
    get: async (id: string) => (await select('WHERE id = ?', id))[0],

    /** The newest comes first. */
    list(filter: EpisodeFilter, limit: number) {
      const { clause, values } = where(
        ['run = ?', filter.run],
        ['status = ?', filter.status],
        ['failure = ?', filter.failure],
        // The sum keeps the planner from the index by age, which would have it sort every episode.
        ['opened_at + 0 >= ?', filter.sinceMs],
        ['seq < (SELECT seq FROM episodes WHERE id = ?)', filter.after],
      )
      return select(`${clause} ORDER BY seq DESC LIMIT ?`, ...values, limit)
    },

    withCoins: (run: string) => select('WHERE run = ? AND has_coin = 1', run),

    /** Lists open episodes that have had no event since `beforeMs`. */
    quiet: (beforeMs: number, limit: number) =>
      select("WHERE status = 'open' AND last_at <= ? ORDER BY last_at LIMIT ?", beforeMs, limit),

    askedSince: (sinceMs: number) => select('WHERE asked_at >= ?', sinceMs),

    countOpen: async () =>
      Number(await selectValue(sql, "SELECT count(*) FROM episodes WHERE status = 'open'")),

    /** Sums up a day such as `2030-01-31`, leaving out what opened before `sinceMs`. */
    async dayReport(
      day: string,
      { maxFailures, sinceMs = 0 }: { maxFailures: number; sinceMs?: number },
    ): Promise<DayReport> {
      const ended = "FROM episodes WHERE opened_at >= ? AND opened_at < ? AND status <> 'open'"
      const span = [Math.max(Date.parse(day), sinceMs), Date.parse(day) + dayMs]
      const rows = await sql.all<EpisodeTotals & { kind: EpisodeKind }>(
        `SELECT kind, count(*) FILTER (WHERE status = 'resolved') AS resolved,
           count(*) FILTER (WHERE status = 'unresolved') AS unresolved,
           count(commands) AS fixes, CAST(coalesce(sum(commands), 0) AS BIGINT) AS commands
         ${ended} GROUP BY kind`,
        ...span,
      )
      const unmatched = await sql.all<DayReport['unmatched'][number]>(
        `SELECT failure, count(*) AS episodes ${ended} AND kind = 'unmatched'
         GROUP BY failure ORDER BY count(*) DESC, failure LIMIT ?`,
        ...span,
        maxFailures,
      )
      const covered = await selectColumn(
        sql,
        `SELECT DISTINCT failure ${ended} AND (kind IN ('served', 'withheld') OR record LIKE '%"recorded_as":%')
         ORDER BY failure LIMIT ?`,
        ...span,
        maxFailures,
      )
      const totals = Object.fromEntries(rows.map(({ kind, ...rest }) => [kind, rest]))
      return { day, totals, unmatched: unmatched.map((row) => ({ ...row })), covered }
    },

    /** Gives the share of runs from which each active lesson is withheld. */
    withheldShare: async () =>
      ((await selectValue<number>(sql, "SELECT value FROM episode_settings WHERE name = 'withhold'")) ?? 0) /
      100,
  }
}

export function episodeWriter(sql: Sql) {
  return {
    ...episodeReader(sql),

    put: (episode: StoredEpisode) =>
      upsertRow(
        sql,
        'episodes',
        { id: episode.id },
        {
          run: episode.run,
          status: episode.status,
          opened_at: episode.opened_at_ms,
          last_at: episode.last_at_ms,
          asked_at: episode.asked_at_ms,
          failure: episode.failure,
          kind: episodeKindOf(episode),
          commands: episode.status === 'resolved' ? episode.shell?.commands : undefined,
          has_coin: Number(episode.lessons.some(({ coin }) => coin)),
          record: JSON.stringify(episode),
        },
      ),

    /** Deletes some of the ended episodes that opened before `beforeMs` or are not among the newest `kept`, and counts them. */
    async expire(beforeMs: number, kept: number) {
      const deleteWhere = (condition: string, value: number) =>
        sql.run(
          `DELETE FROM episodes WHERE seq IN (
             SELECT seq FROM episodes WHERE ${condition} AND status <> 'open' LIMIT ${maxDeletedAtOnce})`,
          value,
        )
      return (
        (await deleteWhere('opened_at < ?', beforeMs)) +
        (await deleteWhere('seq <= (SELECT max(seq) FROM episodes) - ?', kept))
      )
    },

    setWithheldShare: (share: number) =>
      upsertRow(sql, 'episode_settings', { name: 'withhold' }, { value: Math.round(share * 100) }),
  }
}

/** A shorter line could be part of any error. */
const minQuotedLength = 12
const maxQuotedLines = 4

/** Erases the text of the episodes that a lesson matched, was made from or quotes a line of, and of all with the same failure. */
export async function eraseEpisodeText(sql: Sql, deltaId: string, problem: string): Promise<void> {
  const lines = problem
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.length >= minQuotedLength)
  const patterns = [deltaId, ...lines.slice(0, maxQuotedLines)].map((text) => holding(text.slice(0, 200)))
  const query = `SELECT record FROM episodes WHERE failure IN (
    SELECT failure FROM episodes WHERE ${patterns.map(() => "record LIKE ? ESCAPE '!'").join(' OR ')})`
  for (const episode of await selectJson<StoredEpisode>(sql, query, ...patterns)) {
    const shell = episode.shell && { ...episode.shell, command: '', awaits: '' }
    await episodeWriter(sql).put({ ...episode, error: '', shell })
  }
}
