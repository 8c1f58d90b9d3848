import { hash } from 'node:crypto'

/** Distinct keys give unrelated numbers, so nothing depends on the order in which tasks run. */
const drawn = (key: string): number => Number.parseInt(hash('sha256', key).slice(0, 12), 16)

export const shuffled = <T>(items: readonly T[], key: string): T[] =>
  items
    .map((item, n) => ({ item, rank: drawn(`${key}/${n}`) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item)

const words = `alder badger cedar delta ember falcon garnet harbor indigo juniper kestrel lagoon maple nickel
  orchid pepper quartz raven saffron tundra umber velvet walnut xenon yarrow zephyr`.split(/\s+/)

/** Two tasks of one kind differ only in these names. */
export type TaskNames = Record<'project' | 'branch' | 'file' | 'other' | 'text', string>

export function namesFor(key: string): TaskNames {
  const [project, branch, file, other, text] = shuffled(words, key).map(
    (word) => `${word}${drawn(`${key}/${word}`) % 100}`,
  ) as [string, string, string, string, string]
  return { project, branch, file, other, text }
}
