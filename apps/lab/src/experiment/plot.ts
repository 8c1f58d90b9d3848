import { rounds } from './design.ts'
import type { ArmSummary, ControlCell, ControlSummary } from './summary.ts'

const [width, height] = [760, 740]

// It paints its own background, since a page's theme need not be the one that the browser prefers.
const style = `
svg { --page: #fff; --ink: #1f2328; --faint: #d8dee4; --band: #f3f5f7; --c0: #6e7781; --c1: #00805c; --c2: #b85400; --c3: #0969da }
@media (prefers-color-scheme: dark) {
  svg { --page: #0d1117; --ink: #e6edf3; --faint: #30363d; --band: #1a2029; --c0: #9198a1; --c1: #3fcf9a; --c2: #ffa657; --c3: #58a6ff }
}
text { font: 13px system-ui, sans-serif; fill: var(--ink); dominant-baseline: middle }
.title { font-size: 15px; font-weight: 600 }
.middle { text-anchor: middle }
.end { text-anchor: end }
.page { fill: var(--page) }
.band { fill: var(--band) }
.grid { stroke: var(--faint) }
.rule { stroke: var(--ink); stroke-dasharray: 2 3 }
.series { stroke: currentColor; stroke-width: 2; fill: none }
.c0 { color: var(--c0); stroke-dasharray: 2 3 }
.c1 { color: var(--c1) }
.c2 { color: var(--c2); stroke-width: 5 }
.c3, .gated { color: var(--c3) }
.ungated { color: var(--c2) }
circle.ungated { fill: var(--page) }
circle.gated { fill: currentColor }
`

const px = (value: number): number => Math.round(value * 10) / 10

const text = (x: number, y: number, words: string, kind = ''): string =>
  `<text x="${px(x)}" y="${px(y)}" class="${kind}">${words}</text>`

const point = (x: number, y: number): string => `${px(x)},${px(y)}`

const line = (points: string[], kind: string): string =>
  `<polyline points="${points.join(' ')}" class="${kind}"/>`

const across = (from: number, to: number, y: number, kind: string): string =>
  line([point(from, y), point(to, y)], kind)

const down = (x: number, from: number, to: number, kind: string): string =>
  line([point(x, from), point(x, to)], kind)

const band = (left: number, top: number, right: number, bottom: number): string =>
  `<rect x="${px(left)}" y="${px(top)}" width="${px(right - left)}" height="${px(bottom - top)}" class="band"/>`

function learningCurves(arms: ArmSummary[]): string[] {
  const [left, right, top, bottom] = [56, 736, 84, 300]
  const leastTenth = Math.min(9, Math.floor(10 * Math.min(...arms.flatMap(({ rateByRound }) => rateByRound))))
  const tenths = Array.from({ length: 11 - leastTenth }, (_, index) => leastTenth + index)
  const x = (round: number) => left + ((round - 0.5) / rounds.all) * (right - left)
  const y = (rate: number) => top + ((1 - rate) / (1 - leastTenth / 10)) * (bottom - top)
  const period = (name: string, from: number, to: number) => [
    band(from, top, to, bottom),
    text((from + to) / 2, top - 10, name, 'middle'),
  ]
  const change = x(rounds.beforeChange + 0.5)

  return [
    text(20, 22, 'Success rate in each round', 'title'),
    ...period('immediate', left, x(rounds.immediate + 0.5)),
    ...period('delayed', x(rounds.all - rounds.delayed + 0.5), right),
    ...tenths.flatMap((tenth) => [
      across(left, right, y(tenth / 10), 'grid'),
      text(left - 8, y(tenth / 10), (tenth / 10).toFixed(1), 'end'),
    ]),
    ...[1, 10, 20, 30, 40].map((round) => text(x(round), bottom + 14, String(round), 'middle')),
    down(change, top, bottom, 'rule'),
    text(change, top - 10, 'one tool changes', 'middle'),
    ...arms.flatMap(({ arm, rateByRound }, index) => [
      line(
        rateByRound.map((rate, round) => point(x(round + 1), y(rate))),
        `series c${index}`,
      ),
      across(left + 170 * index, left + 170 * index + 24, 48, `series c${index}`),
      text(left + 170 * index + 30, 48, arm),
    ]),
  ]
}

function controlGains(controls: ControlSummary[]): string[] {
  const [left, right, top, rowHeight] = [200, 730, 396, 26]
  const bottom = top + controls.length * rowHeight
  const x = (gain: number) => left + ((Math.max(-1, Math.min(gain, 0.5)) + 1) / 1.5) * (right - left)
  const dot = (cx: number, cy: number, path: string) =>
    `<circle cx="${px(cx)}" cy="${cy}" r="3.5" class="series ${path}"/>`
  const mark = ({ gain }: ControlCell, y: number, path: string) => [
    across(x(gain.low), x(gain.high), y, `series ${path}`),
    dot(x(gain.mean), y, path),
  ]
  const middleOf = (row: number) => top + (row + 0.5) * rowHeight

  return [
    text(20, 354, 'Controls: gain in success rate, with its 95% interval', 'title'),
    dot(left, 380, 'ungated'),
    text(left + 10, 380, 'no gate'),
    dot(left + 100, 380, 'gated'),
    text(left + 110, 380, 'gate'),
    ...controls.flatMap((_, row) =>
      row % 4 === 0 ? [band(20, top + row * rowHeight, right, top + (row + 2) * rowHeight)] : [],
    ),
    ...[-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5].flatMap((gain) => [
      down(x(gain), top, bottom, gain === 0 ? 'rule' : 'grid'),
      text(x(gain), bottom + 14, String(gain), 'middle'),
    ]),
    ...controls.flatMap(({ control, host, ungated, gated }, row) => [
      text(28, middleOf(row), row % 2 === 0 ? control : ''),
      text(left - 10, middleOf(row), host, 'end'),
      ...mark(ungated, middleOf(row) - 5, 'ungated'),
      ...mark(gated, middleOf(row) + 5, 'gated'),
    ]),
  ]
}

export const plotOf = (arms: ArmSummary[], controls: ControlSummary[]): string =>
  [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    '<title>The success rate of each arm by round, and the gain from each control with and without the gate</title>',
    `<style>${style}</style>`,
    `<rect width="${width}" height="${height}" rx="6" class="page"/>`,
    ...learningCurves(arms),
    ...controlGains(controls),
    '</svg>\n',
  ].join('\n')
