import { readFailure } from './signature/failure.ts'
import { statesTrouble } from './signature/statements.ts'
import { masked } from './signature/tokens.ts'

/** `signature` is the line with its paths and numbers masked. `statesError` is false for a line that only comes last. */
export type ErrorLine = { text: string; signature: string; statesError: boolean }

const maxLines = 6
const lastLines = 3

/** Picks the few lines of a failed command's output that say what went wrong, in their order, and each only once. */
export function errorLinesOf(output: string): ErrorLine[] {
  const statements = readFailure(output)
  const troubles = statements.filter(statesTrouble)
  const lines = new Map<string, ErrorLine & { isLabelled: boolean }>()
  for (const { text, tokens, role } of troubles.length > 0 ? troubles : statements.slice(-lastLines)) {
    const signature = masked(tokens)
    const line = {
      text: text.trim(),
      signature,
      statesError: troubles.length > 0,
      isLabelled: role === 'error',
    }
    if (!lines.has(signature)) lines.set(signature, line)
  }
  const all = [...lines.values()]
  const kept = all.toSorted((a, b) => Number(b.isLabelled) - Number(a.isLabelled)).slice(0, maxLines)
  return all.filter((line) => kept.includes(line))
}
