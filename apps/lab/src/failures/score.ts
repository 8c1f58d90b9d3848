import type { Peer, SearchOptions } from '@a2a/peer'
import type { Figure } from '../figures.ts'
import type { FailureSet, LabelledFailure } from './failure-set.ts'

/** `id` is the lesson's id in its set, or else a distractor's own. `why` is the matcher's reason, if it gave one. */
export type Candidate = { id: string; problem: string; isDistractor: boolean; why?: string; line?: string }

export type Answer = {
  failure: LabelledFailure
  /** The best comes first, and tolerated lessons are left out. */
  served: Candidate[]
  /** This is the lesson that should have been served, if there is one and it was not. */
  missed?: Candidate
  signature: string[]
}

/** Teaches the peer a set's lessons, and then searches with each of its failures. */
export async function answerFailures(peer: Peer, set: FailureSet, options: SearchOptions): Promise<Answer[]> {
  const taught = new Map<string, { id: string; problem: string }>()
  for (const { id, problem, fix } of set.lessons)
    taught.set((await peer.learn({ problem, fix })).id, { id, problem })

  const answers: Answer[] = []
  for (const failure of set.failures) {
    const { items, explanation } = await peer.search(failure.output.trim(), { ...options, explain: true })
    const candidate = (storedId: string, problem: unknown = ''): Candidate => {
      const { why, line } = explanation?.candidates.find(({ id }) => id === storedId) ?? {}
      const lesson = taught.get(storedId)
      return { id: storedId, problem: String(problem), ...lesson, isDistractor: !lesson, why, line }
    }
    const served = items
      .map(({ id, content }) => candidate(id, content.problem))
      .filter(({ id }) => !failure.tolerated.includes(id))
    const [expectedId] = [...taught].find(([, { id }]) => id === failure.expect) ?? []
    const missed =
      expectedId && items.every(({ id }) => id !== expectedId) ? candidate(expectedId) : undefined
    answers.push({ failure, served, missed, signature: explanation?.signature ?? [] })
  }
  return answers
}

const isRightFirst = ({ failure, served }: Answer): boolean => served[0]?.id === failure.expect
const hasWrongLesson = ({ failure, served }: Answer): boolean =>
  served.some(({ id }) => id !== failure.expect)

export const isFaulty = (answer: Answer): boolean => answer.missed !== undefined || hasWrongLesson(answer)

/** Gives the figures with their targets. A share of no failures at all is left out. */
export function figuresOf(answers: Answer[]): Figure[] {
  const repeats = answers.filter(({ failure }) => failure.expect !== null)
  const nearMisses = answers.filter(({ failure }) => failure.expect === null)
  const servedRight = repeats.filter(({ missed }) => !missed)
  const withDistractor = answers.filter(({ served }) => served.some(({ isDistractor }) => isDistractor))
  return [
    { ...percentage('Right lesson first', repeats, isRightFirst), atLeast: 90 },
    { ...percentage('Near misses served', nearMisses, hasWrongLesson), atMost: 5 },
    { ...percentage('Wrong beside right', servedRight, hasWrongLesson), atMost: 5 },
    { name: '  Failures that were served a distractor', value: withDistractor.length },
  ].filter(({ value }) => !Number.isNaN(value))
}

function percentage(name: string, answers: Answer[], counts: (answer: Answer) => boolean): Figure {
  const count = answers.filter(counts).length
  return { name: `  ${name} (${count} of ${answers.length}), %`, value: (100 * count) / answers.length }
}
