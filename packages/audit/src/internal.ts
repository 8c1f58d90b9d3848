// For the other @a2a packages only. Any release may change or remove these.

export { isBroken, isPromise } from './commitments.ts'
export { openTree } from './merkle/tree.ts'
export { startSealing } from './record/seal.ts'
