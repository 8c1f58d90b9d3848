import { execFileSync } from 'node:child_process'
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { libraries, manifestIn, root } from './libraries.ts'

/**
 * Packs the libraries and unpacks them in `scratch`, each with links to just what it declares, as a strict installer
 * would leave them. It needs no registry. Optional peers are left out, but for Node's types.
 */
export function unpackInto(scratch) {
  const pnpm = join(root, 'node_modules/pnpm/bin/pnpm.cjs')
  const filters = libraries.map(({ name }) => `--filter=${name}`)
  execFileSync(process.execPath, [pnpm, ...filters, 'pack', '--pack-destination', scratch], { cwd: root })

  const folderOf = (name) => join(scratch, 'unpacked', name)
  const tarballOf = ({ name, folder }) =>
    join(scratch, `${name.slice(1).replace('/', '-')}-${manifestIn(folder).version}.tgz`)

  /** Puts `name` in the node_modules of `folder`. Another maker's package is the copy that `library` is built with. */
  function link(folder, name, library) {
    const target = name.startsWith('@a2a/')
      ? folderOf(name)
      : realpathSync(join(name === '@types/node' ? root : library.folder, 'node_modules', name))
    const path = join(folder, 'node_modules', name)
    mkdirSync(dirname(path), { recursive: true })
    symlinkSync(target, path, 'junction')
  }

  for (const library of libraries) {
    const folder = folderOf(library.name)
    mkdirSync(folder, { recursive: true })
    execFileSync('tar', ['-xzf', tarballOf(library), '-C', folder, '--strip-components=1'])
    const { dependencies = {}, peerDependencies = {} } = manifestIn(folder)
    for (const name of Object.keys(dependencies)) link(folder, name, library)
    if ('@types/node' in peerDependencies) link(folder, '@types/node', library)
  }
  return { folderOf, tarballOf, link }
}
