import { setTimeout as sleep } from 'node:timers/promises'

/** The limit is generous, since it only ends a run that is stuck and measures nothing. */
export const patienceMs = 60_000

/** Polls until `look` finds something, and returns `undefined` if the time runs out first. */
export async function poll<T>(look: () => T | Promise<T>): Promise<T | undefined> {
  for (const endMs = performance.now() + patienceMs; performance.now() < endMs; await sleep(25)) {
    const found = await look()
    if (found) return found
  }
  return undefined
}

export async function until<T>(what: string, look: () => T | Promise<T>): Promise<NonNullable<T>> {
  const found = await poll(look)
  if (found) return found
  throw new Error(`waited ${patienceMs / 1000} s in vain until ${what}`)
}
