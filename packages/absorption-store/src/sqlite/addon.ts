import { createRequire } from 'node:module'
import type * as Sqlite from '@photostructure/sqlite'

/** Requiring it late starts faster than an import, and a command that opens no file never loads it. */
export const loadAddon = (): Pick<typeof Sqlite, 'DatabaseSync'> =>
  createRequire(import.meta.url)('@photostructure/sqlite')
