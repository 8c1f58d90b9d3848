import type { DayReport } from '@a2a/absorption-store'
import type { Uses } from '../../context/services.ts'
import { episodesKeptSinceMs } from '../../model/episodes/expiry.ts'
import { judgeForFailure } from '../../model/lessons/same-cause.ts'

export type ReportedDay = { reporter: string; report: DayReport }

/** This failure keeps coming back with no lesson. Its text is known only on the machines that met it. */
export type MissingLesson = {
  failure: string
  episodes: number
  /** Names the peers that met it, and `local` for this one. */
  machines: string[]
  last_day: string
  /** This is the latest episode of it here, from which a lesson can be made. */
  episode?: string
  command?: string
  error?: string
}

const maxListed = 20

/** Each candidate costs a search, to see whether a lesson has come since. */
const maxCandidates = 100

export async function missingLessons(
  services: Uses<'store' | 'view'>,
  days: ReportedDay[],
): Promise<MissingLesson[]> {
  const failures = new Map<string, MissingLesson>()
  for (const { reporter, report } of days) {
    for (const { failure, episodes } of report.unmatched) {
      const known = failures.get(failure)
      const machines = [...new Set([...(known?.machines ?? []), reporter])]
      failures.set(failure, {
        failure,
        episodes: episodes + (known?.episodes ?? 0),
        machines,
        last_day: report.day,
      })
    }
  }
  for (const { report } of days)
    for (const failure of report.covered)
      if (report.day >= (failures.get(failure)?.last_day ?? '')) failures.delete(failure)
  const recurring = [...failures.values()]
    .filter(({ episodes }) => episodes > 1)
    .sort((a, b) => b.episodes - a.episodes)

  const missing: MissingLesson[] = []
  const view = services.view()
  for (const candidate of recurring.slice(0, maxCandidates)) {
    const [latest] = await view.read.episodes.list(
      { failure: candidate.failure, sinceMs: episodesKeptSinceMs(view) },
      1,
    )
    if (latest) {
      const { hits } = await judgeForFailure(services, `${latest.error}\n`, latest.project, {
        includesProbation: true,
      })
      if (hits.some(({ isServed }) => isServed)) continue
    }
    const text = latest && { episode: latest.id, command: latest.shell?.command, error: latest.error }
    if (missing.push({ ...candidate, ...text }) === maxListed) break
  }
  return missing
}
