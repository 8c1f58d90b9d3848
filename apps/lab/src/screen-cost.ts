import { checkContent, type JsonObject, maxBodyBytes, parseJson } from '@a2a/core'
import { type Figure, median } from './figures.ts'

const typicalBytes = { min: 900, max: 1150 }

/** The least time of each task, in ms. They take turns, so that none is timed with the caches to itself. */
function fastest(tasks: (() => unknown)[], rounds: number): number[] {
  let times = tasks.map(() => Number.POSITIVE_INFINITY)
  for (let round = 0; round < rounds; round++) {
    times = tasks.map((task, index) => {
      const startedAt = performance.now()
      task()
      return Math.min(times[index] as number, performance.now() - startedAt)
    })
  }
  return times
}

export function typicalCostFigures(packets: JsonObject[]): Figure[] {
  const bodies = packets
    .map((packet) => Buffer.from(JSON.stringify(packet)))
    .filter(({ length }) => length > typicalBytes.min && length < typicalBytes.max)
  const microseconds = (tasks: (() => unknown)[]): number => median(fastest(tasks, 100)) * 1000
  const parsing = microseconds(bodies.map((body) => () => parseJson(body)))
  const messages = bodies.map((body) => parseJson(body) as JsonObject)
  const screening = microseconds(messages.map((message) => () => checkContent(message)))
  return [
    { name: `${bodies.length} packets of 1 KB: median µs`, value: screening },
    { name: 'Ratio to parsing them', value: screening / parsing },
  ]
}

/** Floods of the words that start most rules. `preamble` holds their other words, so that few can be ruled out. */
export function floodFigures(preamble: string): Figure[] {
  const times = ['your ', 'ignore the ', 'do not ', '你的', 'this packet not check ', preamble].map(
    (unit) => {
      const tasks = [maxBodyBytes / 4, maxBodyBytes].map((bytes) => {
        const message = { content: [preamble, unit.repeat(bytes / Buffer.byteLength(unit))] }
        return () => checkContent(message)
      })
      return fastest(tasks, 3) as [number, number]
    },
  )
  return [
    { name: 'Slowest flood of 1 MiB, ms', value: Math.max(...times.map(([, whole]) => whole)) },
    // 4 is linear, and 16 quadratic.
    {
      name: 'Worst ratio to a quarter of the flood',
      value: Math.max(...times.map(([quarter, whole]) => whole / quarter)),
      atMost: 8,
    },
  ]
}
