import type { Interval } from '../experiment/statistics.ts'
import { sum } from '../figures.ts'
import type { DeliveredLesson } from './exchange.ts'
import { arms, type Results } from './experiment.ts'

function table(rows: (string | number)[][]): string {
  const width = (column: number) => Math.max(...rows.map((row) => String(row[column]).length))
  const cell = (value: string | number, column: number) =>
    column === 0 ? String(value).padEnd(width(column)) : String(value).padStart(width(column))
  return rows.map((row) => row.map(cell).join('  ')).join('\n')
}

const lessonRow = (label: string, lesson: DeliveredLesson) => [
  label,
  lesson.remedy,
  lesson.without.toFixed(2),
  lesson.with.toFixed(2),
  lesson.pairs,
  lesson.verdict,
  lesson.status,
  lesson.gateCommands,
]

const interval = ({ mean, low, high }: Interval): string =>
  `${mean.toFixed(2)} (95% interval ${low.toFixed(2)} to ${high.toFixed(2)})`

export function describeResults(results: Results): string {
  const { lessons, wrongLesson, heldOut, tasksPerKind, gain } = results
  const perTask = (label: string, key: 'done' | 'commands') => [
    label,
    ...arms.map((arm) =>
      (sum(heldOut.map((kind) => kind[arm][key])) / heldOut.length / tasksPerKind).toFixed(2),
    ),
  ]
  return [
    table([
      ['At the gate', 'remedy', 'without', 'with', 'pairs', 'verdict', 'status', 'commands'],
      lessonRow(`${wrongLesson.failure} (wrong)`, wrongLesson),
      ...lessons.map((lesson) => lessonRow(lesson.failure, lesson)),
    ]),
    '',
    table([
      [`Held-out tasks done, of ${tasksPerKind}`, ...arms],
      ...heldOut.map((kind) => [
        kind.isTaught ? kind.failure : `${kind.failure} (untaught)`,
        ...arms.map((arm) => kind[arm].done),
      ]),
      perTask('Success rate', 'done'),
      perTask('Commands a task', 'commands'),
    ]),
    '',
    `Gain over blind: ${interval(gain.overBlind)}`,
    `Gain over descriptions: ${interval(gain.overDescriptions)}`,
    `Gain over words: ${interval(gain.overWords)}`,
    `With the wrong lesson taken on trust: ${wrongLesson.onTrust.done} of ${tasksPerKind} done`,
    `Commands to learn: ${sum(lessons.map(({ learningCommands }) => learningCommands))}`,
    `Commands at the gate: ${sum([wrongLesson, ...lessons].map(({ gateCommands }) => gateCommands))}`,
    `The decision rule is ${results.isRuleMet ? 'met' : 'MISSED'}`,
  ].join('\n')
}
