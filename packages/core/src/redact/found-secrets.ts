import { looksGenerated } from './placeholders.ts'
import { notAfter, type Rule, tail } from './rule.ts'

/** Each secret adds to the cost of the search, so only this many are looked for again. */
const maxRepeatedSecrets = 64

/** A program often prints the password that it was given, with no name beside it. */
export class FoundSecrets {
  readonly #kinds = new Map<string, string>()

  /** A short or plain secret, such as `postgres`, is also an ordinary word, so it is not looked for. */
  add(kind: string, secret = ''): void {
    if (this.#kinds.size >= maxRepeatedSecrets || secret.length < 8 || secret.length > 256) return
    if (looksGenerated(secret) && !/\s|\[redacted:/.test(secret)) this.#kinds.set(secret, kind)
  }

  /** Finds the secrets again, if there are any. */
  rule(): Rule | undefined {
    if (this.#kinds.size === 0) return undefined
    const literals = [...this.#kinds.keys()]
      .sort((a, b) => b.length - a.length)
      .map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    return {
      pattern: new RegExp(`${notAfter('A-Za-z0-9')}(?:${literals.join('|')})(?![A-Za-z0-9])`, 'g'),
      judge: (match) => tail(match, this.#kinds.get(match[0]) ?? 'secret'),
    }
  }
}
