/** Signs that are read as a letter. `l` is one of them, since `1`, `I` and `|` may each stand for `i` or `l`. */
const standIns = { a: '4@', b: '8', e: '3', g: '9', i: 'lL1!|', o: '0', s: '5$', t: '7' }

/** The words that the rules use, as a trie in which letter case and leetspeak make no difference. */
export class Vocabulary {
  static readonly root = 1

  readonly #symbols = new Uint16Array(0x10000)
  readonly #width: number
  readonly #edges: Uint16Array
  readonly #words: string[] = ['', '']

  constructor(words: ReadonlySet<string>) {
    const letters = Array.from(words).join('')
    const alphabet = Array.from(new Set(letters))
    alphabet.forEach((letter, index) => {
      this.#symbols[letter.charCodeAt(0)] = index + 1
      this.#symbols[letter.toUpperCase().charCodeAt(0)] = index + 1
    })
    for (const [letter, signs] of Object.entries(standIns)) {
      for (const sign of signs) this.#symbols[sign.charCodeAt(0)] = alphabet.indexOf(letter) + 1
    }
    this.#width = alphabet.length + 1
    this.#edges = new Uint16Array((letters.length + 2) * this.#width)
    for (const word of words) this.#add(word)
  }

  /** The node that follows `node` by this UTF-16 unit, or 0. */
  step(node: number, unit: number): number {
    return this.#edges[this.#edge(node, unit)] as number
  }

  /** The word that ends at `node`, or the empty string. */
  wordAt(node: number): string {
    return this.#words[node] as string
  }

  #edge(node: number, unit: number): number {
    return node * this.#width + (this.#symbols[unit] as number)
  }

  #add(word: string): void {
    let node: number = Vocabulary.root
    for (let index = 0; index < word.length; index++) {
      const edge = this.#edge(node, word.charCodeAt(index))
      node = this.#edges[edge] ||= this.#words.push('') - 1
    }
    this.#words[node] = word
  }
}
