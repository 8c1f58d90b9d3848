import { createHash } from 'node:crypto'

/** Choices that follow from a seed alone. */
export class Random {
  readonly #seed: string
  #draws = 0

  constructor(seed: string) {
    this.#seed = seed
  }

  below(limit: number): number {
    return (
      createHash('sha256')
        .update(`${this.#seed} ${this.#draws++}`)
        .digest()
        .readUInt32BE() % limit
    )
  }

  percent(chance: number): boolean {
    return this.below(100) < chance
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item
  }

  /** Each of the members with the same chance, and the rest left out. */
  some<Item>(chance: number, members: Record<string, Item>): Record<string, Item> {
    return Object.fromEntries(Object.entries(members).filter(() => this.percent(chance)))
  }
}
