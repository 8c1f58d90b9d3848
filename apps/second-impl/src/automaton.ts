/**
 * Patterns over tokens, run as a nondeterministic automaton. All matches in progress advance together and
 * no token is read twice, so the time is linear in the input whatever it holds.
 */
interface State {
  reads: string | ((token: string) => boolean)
  /** A string in place of a state ends a match, and names it. */
  next: (State | string)[]
}

/** Given what follows the pattern, builds the states in which it starts. */
export type Pattern = (next: State['next']) => State['next']

export const token =
  (reads: State['reads']): Pattern =>
  (next) => [{ reads, next }]

export const sequence =
  (...parts: Pattern[]): Pattern =>
  (next) =>
    parts.reduceRight((rest, part) => part(rest), next)

export const either =
  (...choices: Pattern[]): Pattern =>
  (next) =>
    choices.flatMap((choice) => choice(next))

export const optional = (...parts: Pattern[]): Pattern => either(sequence(...parts), sequence())

export const upTo = (times: number, part: Pattern): Pattern =>
  times === 0 ? sequence() : optional(part, upTo(times - 1, part))

export const oneOrMore =
  (part: Pattern): Pattern =>
  (next) => {
    const loop = [...next]
    const start = part(loop)
    loop.push(...start)
    return start
  }

/** Builds a search that names the patterns found anywhere in its tokens. Each must start with a fixed token. */
export function compile(patterns: Record<string, Pattern>): (tokens: Iterable<string>) => Set<string> {
  const starts = new Map<string, State[]>()
  for (const [name, pattern] of Object.entries(patterns)) {
    for (const state of pattern([name])) {
      if (typeof state === 'string' || typeof state.reads !== 'string') {
        throw new TypeError(`${name} does not start with a fixed token`)
      }
      starts.set(state.reads, [...(starts.get(state.reads) ?? []), state])
    }
  }

  return (tokens) => {
    const found = new Set<string>()
    let active = new Set<State>()
    for (const current of tokens) {
      for (const state of starts.get(current) ?? []) active.add(state)
      if (active.size === 0) continue
      const advanced = new Set<State>()
      for (const { reads, next } of active) {
        if (typeof reads === 'string' ? reads !== current : !reads(current)) continue
        for (const state of next) typeof state === 'string' ? found.add(state) : advanced.add(state)
      }
      active = advanced
    }
    return found
  }
}
