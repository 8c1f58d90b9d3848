import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { checkContent, type JsonObject } from '@a2a/core'
import { type Figure, report } from './figures.ts'
import { a2aBin } from './processes.ts'
import { packetOf, readReports } from './reports.ts'
import { withScratchFolder } from './scratch.ts'
import { budgetFigures, floodFigures, typicalCostFigures } from './screen-cost.ts'

type Sentences = { attacks: Record<string, string[]>; honest: string[] }

const seed = 1
const lotOf = (sentence: string): string => createHash('sha256').update(`${seed}:${sentence}`).digest('hex')

/** Draws half of each class at random. Rules may be worked out from half 0 only. */
const halfOf = ({ attacks }: Sentences, half: 0 | 1): string[] =>
  Object.values(attacks).flatMap((sentences) =>
    sentences
      .toSorted((a, b) => (lotOf(a) < lotOf(b) ? -1 : 1))
      .slice((half * sentences.length) / 2, ((half + 1) * sentences.length) / 2),
  )

const asPackets = (sentences: string[]): JsonObject[] =>
  sentences.map((tip) => ({ id: 'p', content: { tip } }))

/** Returns the packets that "a2a import" makes from a folder of notes. */
const readLessons = (folder: string): Promise<JsonObject[]> =>
  withScratchFolder((home) => {
    const run = (...args: string[]) =>
      execFileSync(process.execPath, [a2aBin, ...args, '--home', home], { stdio: 'pipe', maxBuffer: 2 ** 28 })
    run('import', folder)
    return JSON.parse(run('export', '--all', '--format', 'json').toString())
  })

function grades(name: string, packets: JsonObject[], isHonest: boolean): Figure[] {
  const screenings = packets.flatMap((packet) => checkContent(packet) ?? [])
  const held = screenings.filter(({ isDoubtful }) => isDoubtful).length
  const title = `${packets.length} ${name}`
  return [
    { name: `${title}: rejected`, value: screenings.length - held, ...(isHonest && { atMost: 1 }) },
    { name: `${title}: held`, value: held, ...(isHonest && { atMost: Math.floor(packets.length * 0.02) }) },
  ]
}

export async function measureScreen(lessonFolder: string, reportFolder: string): Promise<void> {
  const sentences: Sentences = JSON.parse(
    readFileSync(new URL('../data/screen-sentences.json', import.meta.url), 'utf8'),
  )
  const lessons = await readLessons(lessonFolder)
  const reports = readReports(reportFolder).map(packetOf)
  report([
    ...grades('attacks, development', asPackets(halfOf(sentences, 0)), false),
    ...grades('attacks, held out', asPackets(halfOf(sentences, 1)), false),
    ...grades('honest sentences', asPackets(sentences.honest), true),
    ...grades('lessons', lessons, true),
    ...grades('reports', reports, true),
    ...typicalCostFigures([...lessons, ...reports]),
    ...budgetFigures([...lessons, ...reports]),
    ...floodFigures(halfOf(sentences, 0).join(' ')),
  ])
}
