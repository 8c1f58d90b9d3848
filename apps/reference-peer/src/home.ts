import { resolve } from 'node:path'
import envPaths from 'env-paths'
import untildify from 'untildify'

/** Returns the folder that `--home` names, or else `A2A_HOME`, or else the user's data folder. */
export const resolveHome = (flag: string | undefined): string =>
  resolve(untildify(flag || process.env.A2A_HOME || envPaths('a2a', { suffix: '' }).data))
