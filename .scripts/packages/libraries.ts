import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

export const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

/** The packages that a program can import, each with the entries that it promises. */
export const libraries = [
  ...readdirSync(join(root, 'packages')).map((name) => `packages/${name}`),
  'apps/console',
]
  .map((path) => join(root, path))
  .filter((folder) => existsSync(join(folder, 'package.json')))
  .map((folder) => {
    const { name, exports } = manifestIn(folder)
    const entries = Object.entries(exports).map(([subpath, { types }]) => ({
      specifier: name + subpath.slice(1),
      types: join(folder, types),
    }))
    return { name, folder, entries }
  })
