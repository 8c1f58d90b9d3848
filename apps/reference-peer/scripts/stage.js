// Lays out the folder that pnpm packs. Its manifest leaves out the dependencies that are inside the bundle.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { unbundled } from './unbundled.js'

const { scripts, devDependencies, publishConfig, ...manifest } = JSON.parse(
  readFileSync('package.json', 'utf8'),
)
const folder = publishConfig.directory
const dependencies = Object.fromEntries(unbundled.map((name) => [name, manifest.dependencies[name]]))

rmSync(folder, { recursive: true, force: true })
mkdirSync(folder)
for (const path of [...manifest.files, 'README.md'].filter(existsSync))
  cpSync(path, join(folder, path), { recursive: true })
cpSync('../../LICENSE', join(folder, 'LICENSE'))
writeFileSync(join(folder, 'package.json'), `${JSON.stringify({ ...manifest, dependencies }, null, 2)}\n`)
