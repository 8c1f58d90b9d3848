import { type DayReport, type EpisodeTotals, episodeKinds } from '@a2a/absorption-store'
import { isJsonObject, type JsonObject, type JsonValue, type Refusal } from '@a2a/core'
import { dayMs, isoDay } from '../../context/durations.ts'
import type { WriteContext } from '../../context/services.ts'
import { isWhole } from '../../context/validate.ts'
import { episodesKeptSinceMs } from '../../model/episodes/expiry.ts'
import { isBelieved, poolsAt } from '../../model/peers/pooling.ts'

export const maxFailuresPerDay = 200
const maxTotal = 10_000_000

/**
 * A digest lets the hub test a guess at an error, so the digests go only to a hub that is also sent the lessons that agents
 * record, which quote such errors in full.
 */
export async function totalsNotice(
  write: WriteContext,
  peer: string,
  day: string,
): Promise<JsonObject | undefined> {
  if (!(await poolsAt(write, peer)) || Date.parse(day) < episodesKeptSinceMs(write)) return undefined
  const rule = (await write.read.peers.get(peer))?.share_rule
  const maxFailures = rule?.recorded && rule.tags.length === 0 ? maxFailuresPerDay : 0
  return { kind: 'episode_totals', ...(await write.read.episodes.dayReport(day, { maxFailures })) }
}

const isFailure = (value: JsonValue | undefined): value is string =>
  typeof value === 'string' && /^[0-9a-f]{12}$/.test(value)

function readTotals(value: JsonValue): EpisodeTotals | undefined {
  const { resolved, unresolved, fixes, commands } = isJsonObject(value) ? value : ({} as JsonObject)
  const isTotal = (total: JsonValue | undefined) => isWhole(total, 0, maxTotal)
  return isTotal(resolved) && isTotal(unresolved) && isTotal(fixes) && isTotal(commands)
    ? { resolved, unresolved, fixes, commands }
    : undefined
}

/** It copies only the members that it knows, so that a peer can store nothing else here. */
function readReport({ day, totals, unmatched, covered }: JsonObject): DayReport | undefined {
  if (typeof day !== 'string' || Number.isNaN(Date.parse(day)) || isoDay(Date.parse(day)) !== day)
    return undefined
  if (!isJsonObject(totals) || !Array.isArray(unmatched) || unmatched.length > maxFailuresPerDay)
    return undefined
  if (!Array.isArray(covered) || covered.length > maxFailuresPerDay || !covered.every(isFailure))
    return undefined
  const report: DayReport = { day, totals: {}, unmatched: [], covered }
  for (const kind of episodeKinds) {
    const given = totals[kind]
    if (given === undefined) continue
    report.totals[kind] = readTotals(given)
    if (report.totals[kind] === undefined) return undefined
  }
  for (const entry of unmatched) {
    const { failure, episodes } = isJsonObject(entry) ? entry : ({} as JsonObject)
    if (!isFailure(failure) || !isWhole(episodes, 1, maxTotal)) return undefined
    report.unmatched.push({ failure, episodes })
  }
  return report
}

export async function receiveTotals(write: WriteContext, notice: JsonObject): Promise<Refusal | undefined> {
  const { tx, audit, nowMs } = write
  const report = readReport(notice)
  if (report === undefined)
    return {
      code: 'schema_invalid',
      detail: 'episode_totals needs a day, its totals, and lists of unmatched and covered failures',
    }
  const isCurrent = report.day >= isoDay(episodesKeptSinceMs(write)) && report.day <= isoDay(nowMs + dayMs)
  if (isCurrent && isBelieved(await tx.peers.get(audit.actor))) await tx.pooledDays.put(audit.actor, report)
  return undefined
}
