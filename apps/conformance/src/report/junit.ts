import type { Outcome, Report } from '../run/outcome.ts'
import { printable } from './printable.ts'
import { failureLines } from './table.ts'

const xml = (text: string) => printable(text).replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`)

function testCase(outcome: Outcome): string {
  const { id, profile, title, cites, upstream, seconds } = outcome
  const about = `${title} (${[...cites, ...(upstream === undefined ? [] : [`upstream-${upstream}`])].join(' ')})`
  const lines = [`    <testcase classname="${xml(profile)}" name="${xml(id)}" time="${seconds}">`]
  if (outcome.status === 'skipped') lines.push(`      <skipped message="${xml(outcome.reason)}"/>`)
  if (outcome.status === 'failed') {
    const { expected, received } = outcome.failure
    const message = xml(`expected ${expected}; received ${received}`)
    lines.push(
      `      <failure message="${message}">${failureLines(outcome.failure).map(xml).join('\n')}</failure>`,
    )
  }
  return [...lines, `      <system-out>${xml(about)}</system-out>`, '    </testcase>'].join('\n')
}

export function reportJunit({ cases, failed, skipped, seconds }: Report): string {
  const totals = `tests="${cases.length}" failures="${failed}" errors="0"`
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals} time="${seconds}">`,
    `  <testsuite name="a2a-conformance" ${totals} skipped="${skipped}" time="${seconds}">`,
    ...cases.map(testCase),
    '  </testsuite>',
    '</testsuites>',
  ].join('\n')
}
