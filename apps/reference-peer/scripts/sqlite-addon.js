// In the lookups, this takes the place of the store's `sqlite/addon.ts`. It loads the addon as its package does, but without
// resolving that package's exports and compiling its JavaScript, which take several times as long as the addon itself.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import loadPrebuild from 'node-gyp-build'

const name = '@photostructure/sqlite'
let addon

export function loadAddon() {
  if (addon) return addon
  const folders = createRequire(import.meta.url).resolve.paths(name)
  const folder = folders.map((modules) => join(modules, name)).find(existsSync)
  if (folder === undefined) throw new Error(`${name} is not installed`)
  addon = loadPrebuild(folder)
  return addon
}
