import type { Judgement } from './promises.ts'
import type { ExportSummary } from './summary.ts'
import type { RecordSummary, Summary } from './verify.ts'

type Row = [label: string, text: string]

/** A summary for people. The schema leaves no character in it that a terminal would act on. */
export function report(summary: Summary): string {
  const rows: Row[] = [
    ['Issuer', summary.issuer],
    ['Key', `${summary.key} (${summary.key_retired ? 'retired: the JWKS has a newer one' : 'the newest'})`],
    ...(summary.kind === 'record' ? recordRows(summary) : exportRows(summary)),
  ]
  const table = rows.map(([label, text]) => `${label.padEnd(12)}${text}`)
  return [`The ${summary.kind} verifies.`, ...table].join('\n')
}

function recordRows({ hash, claims }: RecordSummary): Row[] {
  const { epoch, seq, time_ms, asker, action, outcome, reason } = claims
  return [
    ['Time', timeOf(time_ms)],
    ['Hash', hash],
    ['Place', `seq ${seq} of epoch ${epoch}`],
    ['Asker', asker],
    ['Action', action],
    ['Outcome', reason ? `${outcome} (${reason})` : outcome],
  ]
}

function exportRows(summary: ExportSummary): Row[] {
  const restarts = summary.restarted_epochs.map(({ line, epoch, reason = 'no reason', previous }): Row => {
    const past = previous ? `${previous.size} records of ${previous.epoch}` : 'no earlier record'
    return ['', `line ${line}: epoch ${epoch} (${reason}) acknowledges ${past}`]
  })
  return [
    ['Time', timeOf(summary.time_ms)],
    ['Filter', listOf(summary.filter)],
    ['Records', `${summary.records}`],
    ['Epochs', `${summary.epochs}`],
    ['Restarts', `${summary.restarts}`],
    ...restarts,
    ['Outcomes', listOf(summary.outcomes)],
    ...promiseRows(summary),
  ]
}

function promiseRows(judgement: Judgement | { promises?: never }): Row[] {
  if (!judgement.promises) return [['Promises', 'not judged, since a filter by outcome hides their endings']]
  const { promises, broken, broken_promises: listed } = judgement
  return [
    ['Promises', listOf(promises)],
    ['Broken', listed.length < broken ? `${broken}, of which ${listed.length} are listed` : `${broken}`],
    ...listed.map(({ line, id, state, deadline_ms }): Row => {
      return ['', `line ${line}: ${id} (${state}) was due ${timeOf(deadline_ms)}`]
    }),
  ]
}

function listOf(members: Record<string, string | number>): string {
  const present = Object.entries(members).filter(([, value]) => value !== 0)
  return present.map(([name, value]) => `${name} ${value}`).join(', ') || 'none'
}

/** A time can lie beyond the last day that a Date holds. */
const timeOf = (ms: number): string => new Date(ms).toJSON() ?? `${ms} ms after 1970`
