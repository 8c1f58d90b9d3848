// This is a process of its own, because the driver keeps a store open until its statements are garbage collected. While
// anybody has it open, a hook is spared creating the write-ahead log and folding it in.
import { createSearcher } from '@a2a/peer'
import { seededRandom } from '../scale/corpus.ts'
import { type FailedCommand, readFailuresAndLessons } from './failures.ts'
import { fillHome } from './fill.ts'

export type Pair = { known: FailedCommand; unknown: FailedCommand }

/** Draws a seeded sample of the failures that the store has a lesson for, and of those that it has none for. */
async function pickFailures(home: string, rounds: number): Promise<Pair[]> {
  const random = seededRandom(2)
  const { failures } = readFailuresAndLessons()
  const searcher = await createSearcher({ home })
  async function draw(hasLesson: boolean): Promise<FailedCommand> {
    for (;;) {
      const [failure] = failures.splice(Math.floor(random() * failures.length), 1)
      if (failure === undefined) throw new Error('there are too few failures for so many rounds')
      const { items } = await searcher.search(failure.output.trim(), { isFailure: true, isServing: false })
      if (items.length > 0 === hasLesson) return failure
    }
  }
  const pairs: Pair[] = []
  while (pairs.length < rounds) pairs.push({ known: await draw(true), unknown: await draw(false) })
  await searcher.close()
  return pairs
}

const [home = '', size, rounds] = process.argv.slice(2)
await fillHome(home, Number(size))
console.log(JSON.stringify(await pickFailures(home, Number(rounds))))
