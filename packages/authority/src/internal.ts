// For the other @a2a packages only. Any release may change or remove these.
export { thumbprintUri } from './keys.ts'
export { describeMissing, findMissing, readMissing } from './scope/missing.ts'
