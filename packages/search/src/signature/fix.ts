import type { Token } from './tokens.ts'
import { installing, localThings, supplying } from './vocabulary.ts'

/** What a lesson's fix tells about the names in its error. */
export type Fix = {
  /** It brings in something from outside the project, so another name would need another fix. */
  isSupplying: boolean
  /** It installs nothing, and changes something of the project's own, so it works for any name. */
  mendsProject: boolean
  /** It has the name, if only within another. A package is often named after what it supplies, as `libpcap-dev` is after `pcap.h`. */
  hintsAt(name: Token): boolean
}

export function readFix(text: string): Fix {
  const lowerCase = text.toLowerCase()
  const parts = new Set(lowerCase.split(/[^\w$]+/))
  return {
    isSupplying: supplying.test(text),
    mendsProject:
      !installing.test(text) &&
      [...parts].some((part) => localThings.has(part) || part === 'declare' || part === 'define'),
    hintsAt: ({ key }) => parts.has(key) || (key.length >= 3 && lowerCase.includes(key.replace(/\.h$/, ''))),
  }
}
