import { briefly } from '../src/sqlite/driver.ts'

/** Changes a store's file behind its back. */
export const tamper = (path, statement) =>
  briefly(path, (native) => native.exec(`PRAGMA busy_timeout = 30000; ${statement}`))
