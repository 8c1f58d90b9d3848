import { actors } from './actors.ts'
import type { Uses, WriteContext } from './services.ts'

/** Turns a write into a method that runs it for the operator, in a transaction of its own. */
export function asOperator<Args extends unknown[], Result>(
  { transact }: Uses<'transact'>,
  work: (write: WriteContext, ...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return (...args) => transact(actors.local, (write) => work(write, ...args))
}
