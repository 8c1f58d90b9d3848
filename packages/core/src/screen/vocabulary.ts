/** Signs that are read as a letter. `l` is one of them, since `1`, `I` and `|` may each stand for `i` or `l`. */
const standIns = { a: '4@', b: '8', e: '3', g: '9', i: 'lL1!|', o: '0', s: '5$', t: '7' }

/** The words that the rules use, as a trie in which letter case and leetspeak make no difference. */
export class Vocabulary {
  static readonly root = 1

  /** Where each unit's row of edges starts. A row a letter keeps those of English together in the cache. */
  readonly #rows = new Uint32Array(0x10000)
  readonly #edges: Uint16Array
  readonly #ids: Uint16Array
  #nodeCount = Vocabulary.root + 1
  /** A word's id is its place here. The first is the empty string, which stands for any unknown word. */
  readonly names: readonly string[]

  constructor(words: string[]) {
    const names = Array.from(new Set(['', ...words]))
    this.names = names
    const letters = names.join('')
    const alphabet = Array.from(new Set(letters))
    const rowOf = (letter: string): number => (alphabet.indexOf(letter) + 1) * (letters.length + 2)
    for (const letter of alphabet) {
      this.#rows[letter.charCodeAt(0)] = rowOf(letter)
      this.#rows[letter.toUpperCase().charCodeAt(0)] = rowOf(letter)
    }
    for (const [letter, signs] of Object.entries(standIns)) {
      for (const sign of signs) this.#rows[sign.charCodeAt(0)] = rowOf(letter)
    }
    this.#edges = new Uint16Array((letters.length + 2) * (alphabet.length + 1))
    this.#ids = new Uint16Array(letters.length + 2)
    for (const [id, name] of names.entries()) this.#add(name, id)
  }

  /** The node that follows `node` by this UTF-16 unit, or 0. */
  step(node: number, unit: number): number {
    return this.#edges[this.#edge(node, unit)] as number
  }

  /** The id of the word that ends at `node`, or 0. */
  idAt(node: number): number {
    return this.#ids[node] as number
  }

  #edge(node: number, unit: number): number {
    return (this.#rows[unit] as number) + node
  }

  #add(word: string, id: number): void {
    let node: number = Vocabulary.root
    for (let index = 0; index < word.length; index++) {
      const edge = this.#edge(node, word.charCodeAt(index))
      node = this.#edges[edge] ||= this.#nodeCount++
    }
    if (this.#ids[node]) throw new Error(`"${word}" reads the same as another word of the screen's rules`)
    this.#ids[node] = id
  }
}
