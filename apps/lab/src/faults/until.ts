import { setTimeout as sleep } from 'node:timers/promises'

/** Generous, since it is there to end a run that is stuck and not to measure. */
const patienceMs = 60_000

/** Polls until `holds`, and says whether it came to that. */
export async function eventually(holds: () => unknown, withinMs = patienceMs): Promise<boolean> {
  for (const endMs = performance.now() + withinMs; performance.now() < endMs; await sleep(25))
    if (await holds()) return true
  return false
}

export async function until(what: string, holds: () => unknown): Promise<void> {
  if (!(await eventually(holds))) throw new Error(`waited ${patienceMs / 1000} s in vain until ${what}`)
}
