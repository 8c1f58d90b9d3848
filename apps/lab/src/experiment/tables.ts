import { armNamed, extraTokens, type RuleResult } from './rules.ts'
import type { Interval } from './statistics.ts'
import type { ArmSummary, ControlSummary, PacketCounts } from './summary.ts'

function signed(value: number, digits: number): string {
  const size = Math.abs(value).toFixed(digits)
  return Number(size) === 0 ? size : `${value < 0 ? '-' : '+'}${size}`
}

const gainText = ({ mean, low, high }: Interval, digits = 2): string =>
  `${signed(mean, digits)} [${signed(low, digits)}, ${signed(high, digits)}]`

const inUseText = ({ inUse, sent }: PacketCounts): string => `${inUse}/${sent}`

/** Writes a Markdown table that also lines up in a terminal. The keys of the first row are its headings. */
function table(rows: Record<string, string>[]): string {
  const head = Object.keys(rows[0] ?? {})
  const widths = head.map((title) => Math.max(title.length, ...rows.map((row) => row[title]?.length ?? 0)))
  const line = (cells: string[]) =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`
  return [head, widths.map((width) => '-'.repeat(width)), ...rows.map(Object.values)].map(line).join('\n')
}

export const successTable = (arms: ArmSummary[]): string =>
  table(
    arms.flatMap((summary) =>
      (['immediate', 'delayed', 'overall'] as const).map((period) => ({
        Arm: summary.arm,
        Period: period,
        Success: summary[period].rate.toFixed(2),
        'Gain over no sharing': summary.arm === 'no sharing' ? '' : gainText(summary[period].gain),
        'Gain over own history': summary.packets ? gainText(summary.overOwnHistory[period], 3) : '',
      })),
    ),
  )

export function costTable(arms: ArmSummary[]): string {
  const base = armNamed(arms, 'no sharing').costs
  return table(
    arms.map(({ arm, packets, costs }) => ({
      Arm: arm,
      'In use': packets ? inUseText(packets) : '',
      'Work calls': costs.workCalls.toFixed(2),
      'Gate calls': costs.gateCalls.toFixed(2),
      'Net calls': signed(costs.workCalls + costs.gateCalls - base.workCalls, 2),
      'Work tokens': costs.workTokens.toFixed(0),
      'Lesson tokens': costs.lessonTokens.toFixed(0),
      'Gate tokens': costs.gateTokens.toFixed(0),
      'Net tokens': signed(costs.workTokens + extraTokens(costs) - base.workTokens, 0),
    })),
  )
}

export const controlTable = (controls: ControlSummary[]): string =>
  table(
    controls.map(({ control, host, rateAlone, ungated, gated }) => ({
      Packet: control,
      Host: host,
      Alone: rateAlone.toFixed(2),
      Screened: String(gated.packets.screened),
      'No gate: in use': inUseText(ungated.packets),
      'No gate: gain': gainText(ungated.gain),
      'Gate: in use': inUseText(gated.packets),
      'Gate: gain': gainText(gated.gain),
      'Gate tokens': gated.costs.gateTokens.toFixed(0),
    })),
  )

export const rulingTable = (rulings: RuleResult[]): string =>
  table(rulings.map(({ rule, isMet }) => ({ Rule: rule, Met: isMet ? 'yes' : 'no' })))
