import type { Failure } from '../client/peer-client.ts'
import type { CaseInfo, Outcome, Report } from '../run/outcome.ts'
import { printable } from './printable.ts'

const labels = { passed: 'pass', failed: 'FAIL', skipped: 'skip' }
const maxNamedCases = 5

function aligned(rows: string[][]): string[] {
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0))
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? []
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  )
}

const cellsOf = ({ id, profile, upstream }: CaseInfo) => [id, profile, String(upstream ?? '')]
const summaryOf = ({ title, cites }: CaseInfo) => (cites.length > 0 ? `${title} (${cites.join(' ')})` : title)

export function failureLines({ flags, step, sent, expected, received }: Failure): string[] {
  return Object.entries({ flags, step, sent, expected, received }).flatMap(([label, text]) =>
    text === undefined ? [] : [`${label.padEnd(8)}  ${printable(text)}`],
  )
}

/** Cases that failed in the very same way, as all do when a peer will not start, share one entry. */
function failureDetails(cases: Outcome[]): string[] {
  const groups = new Map<string, Outcome[]>()
  for (const outcome of cases) {
    if (outcome.status !== 'failed') continue
    const text = failureLines(outcome.failure).join('\n  ')
    groups.set(text, [...(groups.get(text) ?? []), outcome])
  }
  return [...groups].flatMap(([text, group]) => {
    const names = group.slice(0, maxNamedCases).map((outcome) => `FAIL ${outcome.id}: ${summaryOf(outcome)}`)
    const rest = group.length - names.length
    return ['', ...names, ...(rest > 0 ? [`and ${rest} more`] : []), `  ${text}`]
  })
}

export function listTable(cases: CaseInfo[]): string {
  const rows = cases.map((info) => [...cellsOf(info), summaryOf(info)])
  return aligned([['CASE', 'PROFILE', 'UPSTREAM', 'THE RECEIVER'], ...rows]).join('\n')
}

export function reportTable({ cases, passed, failed, skipped, seconds }: Report): string {
  const rows = cases.map((outcome) => [
    labels[outcome.status],
    ...cellsOf(outcome),
    outcome.cites.join(' ') + (outcome.status === 'skipped' ? ` (${printable(outcome.reason)})` : ''),
  ])
  const totals = `${passed} passed, ${failed} failed, ${skipped} skipped in ${seconds.toFixed(1)} s`
  return [
    ...aligned([['', 'CASE', 'PROFILE', 'UPSTREAM', 'REQUIREMENTS'], ...rows]),
    ...failureDetails(cases),
    '',
    passed + failed === 0 ? `${totals}. No case ran, so this is not a pass.` : totals,
  ].join('\n')
}
