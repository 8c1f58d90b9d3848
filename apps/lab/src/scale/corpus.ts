import { hash } from 'node:crypto'
import type { Report } from '../reports.ts'

/** In large corpora, Zipf's law has two regimes: a word's share falls as 1/rank up to here, and as 1/rank² beyond. */
const coreRanks = 10_000
const rankOffset = 2.7

/** This many of the reports' words keep their rank in the corpus. Later ones are spread ever further apart. */
const sharedRanks = 1000

const syllables = [...'bdfghklmnprstvz'].flatMap((consonant) =>
  [...'aeiou'].map((vowel) => consonant + vowel),
)

/** Makes the `n`th synthetic lesson, which is the same on every run: 6 to 12 words of problem and 10 to 40 of fix. */
export function syntheticLessons(reports: Report[]): (n: number) => Report {
  const known = new Map(
    wordsByFrequency(reports).map((word, n) => [
      n < sharedRanks ? n : Math.floor(n ** 2 / sharedRanks),
      word,
    ]),
  )

  return (n) => {
    const random = seededRandom(n)
    const words = (least: number, most: number) =>
      Array.from({ length: least + Math.floor(random() * (most - least + 1)) }, () => {
        const rank = rankAt(random())
        return known.get(rank) ?? inventedWord(rank)
      }).join(' ')
    return { id: hash('sha256', `lesson ${n}`).slice(0, 32), title: words(6, 12), text: words(10, 40) }
  }
}

function wordsByFrequency(reports: Report[]): string[] {
  const counts = new Map<string, number>()
  for (const { title, text } of reports) {
    for (const word of new Set(`${title} ${text}`.toLowerCase().match(/\b[a-z]{1,24}\b/g)))
      counts.set(word, (counts.get(word) ?? 0) + 1)
  }
  return [...counts].sort(([, a], [, b]) => b - a).map(([word]) => word)
}

/** Inverts the cumulative distribution of Zipf's law. The tail is unbounded, and its mass is 1. */
function rankAt(quantile: number): number {
  const coreMass = Math.log(coreRanks / rankOffset)
  const mass = quantile * (coreMass + 1)
  const place = mass < coreMass ? rankOffset * Math.exp(mass) : coreRanks / (coreMass + 1 - mass)
  return Math.floor(place - rankOffset)
}

/** The last letter keeps a stemmer from taking two of them for one. */
function inventedWord(rank: number): string {
  let word = ''
  for (let rest = rank; rest > 0; rest = Math.floor(rest / syllables.length))
    word += syllables[rest % syllables.length]
  return `${word}k`
}

/** Generates numbers from 0 up to 1 with Marsaglia's xorshift. */
export function seededRandom(seed: number): () => number {
  let state = hash('sha256', String(seed), 'buffer').readInt32BE() | 1
  return () => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) / 2 ** 32
  }
}
