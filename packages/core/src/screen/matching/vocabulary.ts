/** These are signs that are read as a letter. `l` is one of them, since `1`, `I` and `|` may each stand for `i` or `l`. */
const standIns = { a: '4@', b: '8', e: '3', g: '9', i: 'lL1!|', o: '0', s: '5$', t: '7' }

/**
 * The words that the rules use, as a trie in which letter case and leetspeak make no difference. It is a double array,
 * small enough to stay in the cache: a node's child is at its base plus the letter's number, if that cell names the
 * node as its parent.
 */
export class Vocabulary {
  static readonly root: number = 1

  /** A word's id is its place here. The first is the empty string, which stands for any unknown word. */
  readonly names: readonly string[]
  readonly #idsByName: Map<string, number>
  /** Maps each UTF-16 unit to its number as a letter, or to 0. */
  readonly #letters = new Uint16Array(0x10000)
  readonly #bases = new Uint16Array(0x10000)
  readonly #parents = new Uint16Array(0x10000)
  readonly #ids = new Uint16Array(0x10000)
  #firstFree: number

  constructor(words: Iterable<string>) {
    this.names = Array.from(new Set(['', ...words]))
    this.#idsByName = new Map(this.names.map((name, id) => [name, id]))
    const alphabet = Array.from(new Set(this.names.join(''))).sort()
    for (const [index, letter] of alphabet.entries()) {
      for (const form of [letter, letter.toUpperCase()]) this.#letters[form.charCodeAt(0)] = index + 1
    }
    for (const [letter, signs] of Object.entries(standIns)) {
      for (const sign of signs) this.#letters[sign.charCodeAt(0)] = alphabet.indexOf(letter) + 1
    }
    this.#firstFree = alphabet.length + 2
    // The cells that a step from 0 can reach are nobody's children.
    this.#parents.fill(0xffff, 0, this.#firstFree)
    this.#add(Vocabulary.root, this.names, 0)
  }

  /** Returns the node that follows `node` by this UTF-16 unit, or 0. Nothing follows 0. */
  step(node: number, unit: number): number {
    const child = (this.#bases[node] as number) + (this.#letters[unit] as number)
    // Multiplied, since a branch here is mispredicted once a word.
    return child * Number(this.#parents[child] === node)
  }

  /** Returns the id of the word that ends at `node`, or 0. */
  idAt(node: number): number {
    return this.#ids[node] as number
  }

  idOf(name: string): number {
    return this.#idsByName.get(name) as number
  }

  /** Adds all that lies below `node`, to which the first `depth` letters of each of `names` lead. */
  #add(node: number, names: readonly string[], depth: number): void {
    const byLetter = new Map<number, string[]>()
    for (const name of names) {
      if (name.length > depth) {
        const letter = this.#letters[name.charCodeAt(depth)] as number
        if (!byLetter.get(letter)?.push(name)) byLetter.set(letter, [name])
      } else if (this.#ids[node] === 0) this.#ids[node] = this.idOf(name)
      else throw new Error(`"${name}" reads the same as another word of the screen's rules`)
    }
    if (byLetter.size === 0) return

    const letters = Array.from(byLetter.keys())
    while (this.#parents[this.#firstFree] !== 0) this.#firstFree++
    let base = this.#firstFree - Math.min(...letters)
    while (letters.some((letter) => this.#parents[base + letter] !== 0)) base++
    this.#bases[node] = base
    for (const letter of letters) this.#parents[base + letter] = node
    byLetter.forEach((rest, letter) => {
      this.#add(base + letter, rest, depth + 1)
    })
  }
}
