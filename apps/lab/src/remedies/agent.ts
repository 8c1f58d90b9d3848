import type { Peer } from '@a2a/peer'
import { bySignature } from '../failures/rules.ts'
import { withTask } from './failures/all.ts'
import type { Failure } from './failures/failure.ts'
import { type Remedy, remedies } from './remedies.ts'
import type { Argv } from './sandbox/scratch.ts'
import { shuffled } from './sandbox/seeded.ts'

/** Puts the agent's remedies, which come in a seeded order, in the order in which to try them. */
export type RemedyChooser = (error: string, own: Remedy[]) => Remedy[] | Promise<Remedy[]>

export type Outcome = {
  isDone: boolean
  /** Only the agent's own commands count, not those that stage and check the task. */
  commands: number
  error: string
}

const remediesPerTask = 2

/** The agent stops at the first exit status of 0. It never sees the check, and undoes nothing between remedies. */
export function attempt(failure: Failure, key: string, choose: RemedyChooser): Promise<Outcome> {
  return withTask(failure, key, async ({ folder, command, isDone }) => {
    let commands = 0
    const run = (...argv: Argv) => {
      commands++
      return folder.run(argv)
    }

    const { isOk, stderr: error } = await run(...command)
    if (isOk) throw new Error(`${failure.name} does not fail with this version of ${failure.tool}`)

    const chosen = await choose(error, shuffled(remedies[failure.tool], `${key}/order`))
    for (const { prepare, rewrite } of chosen.slice(0, remediesPerTask)) {
      await prepare?.({ folder, command, run })
      if ((await run(...(rewrite?.(command) ?? command))).isOk) break
    }
    return { isDone: await isDone(), commands, error }
  })
}

export const chooseBlindly: RemedyChooser = (_, own) => own

/** Words under four letters are mostly "the" and "to". */
const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[a-z]{4,}/g))

export const chooseByDescription: RemedyChooser = (error, own) => {
  const said = wordsOf(error)
  const shared = ({ description }: Remedy) =>
    [...wordsOf(description)].filter((word) => said.has(word)).length
  return own.toSorted((a, b) => shared(b) - shared(a))
}

/**
 * By default it searches as the hook does. A lesson's `remedy` is only compared with the agent's own ids, so one that
 * matches none changes nothing.
 */
export const chooseByLessons =
  (peer: Peer, { options } = bySignature): RemedyChooser =>
  async (error, own) => {
    const { items } = await peer.search(error, options)
    const advised = items.flatMap(({ content }) => own.filter(({ id }) => id === content.remedy))
    return [...new Set([...advised, ...own])]
  }
