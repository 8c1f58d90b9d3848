// These exports are only for the other @a2a packages. Any release may change or remove them.

export type { Copied } from '@a2a/absorption-store/internal'
export { backUpHome, moveHome, restoreHome } from './backup.ts'
export { defaultLimits } from './context/limits.ts'
export { rateLimited } from './context/log-rate.ts'
export { checkPeerOptions } from './context/settings.ts'
export { createSearcher, type Searcher } from './searcher.ts'
