import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'
import untildify from 'untildify'

/** Returns the path under which the store knows a folder, which need not exist. */
export function realFolder(path: string): string {
  const absolute = resolve(untildify(path))
  const isRoot = dirname(absolute) === absolute
  return isRoot || existsSync(absolute)
    ? realpathSync(absolute)
    : join(realFolder(dirname(absolute)), basename(absolute))
}

export const isInside = (folder: string, path: string): boolean => path.startsWith(join(folder, sep))
