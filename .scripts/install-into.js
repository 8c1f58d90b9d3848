// Installs packages and the siblings that they need into an npm project: install-into.js PROJECT [PACKAGE...]
// The @a2a scope is not ours. So each is a tarball inside the project, and npm never has to look one up.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { checkProject, dependenciesOf, environmentFor, withTarballs } from './npm-project.js'
import { pack, Refusal, run, runScript, shipped, userPath } from './workspace.js'

const vendor = 'vendor/a2a'
const packages = shipped()
const shortName = (name) => name.replace('@a2a/', '')
const choices = `Choose from: ${[...packages.keys()].map(shortName).join(', ')}`
const usage = `usage: pnpm install-into PROJECT [PACKAGE...]\n${choices}`

function fullName(word) {
  const name = `@a2a/${shortName(word)}`
  if (!packages.has(name)) throw new Refusal(`there is no package "${word}". ${choices}`, 2)
  return name
}

function withSiblings(names) {
  const needed = new Set(names)
  for (const name of needed) {
    const { dependencies, peerDependencies, peerDependenciesMeta, publishConfig } = packages.get(name)
    // What is packed from a folder of its own is a bundle, with its siblings inside.
    if (publishConfig?.directory) continue
    for (const other of Object.keys({ ...dependencies, ...peerDependencies }))
      if (packages.has(other) && !peerDependenciesMeta?.[other]?.optional) needed.add(other)
  }
  return [...needed].sort()
}

/** The tarballs that the project has from us, as paths within it. */
const vendored = (project) =>
  dependenciesOf(project).flatMap(
    ([, from]) => /^file:(vendor\/a2a\/a2a-[\w.+-]+\.tgz)$/.exec(from)?.[1] ?? [],
  )

/** npm would keep its copy of a tarball whose name has not changed, so the name follows the content. */
function pathFor(tarball) {
  const digest = createHash('sha256').update(readFileSync(tarball)).digest('hex').slice(0, 8)
  return `${vendor}/${basename(tarball, '.tgz')}-${digest}.tgz`
}

/** Returns a function that puts the files back as they are now. */
function remember(files) {
  const contents = files.map((file) => [file, existsSync(file) && readFileSync(file)])
  return () => {
    for (const [file, content] of contents)
      if (content) writeFileSync(file, content)
      else rmSync(file, { force: true })
  }
}

/** `tarballs` maps each package's name to its tarball. If npm fails, the project keeps what it had. */
function install(project, tarballs) {
  const paths = new Map([...tarballs].map(([name, tarball]) => [name, pathFor(tarball)]))
  const isNew = (path) => !existsSync(join(project, path))
  const ours = [...vendored(project), ...[...paths.values()].filter(isNew)]
  const manifestFile = join(project, 'package.json')
  const restore = remember([manifestFile, join(project, 'package-lock.json')])
  try {
    mkdirSync(join(project, vendor), { recursive: true })
    writeFileSync(join(project, vendor, '.gitignore'), '# package.json needs these.\n!*.tgz\n')
    for (const [name, path] of paths) copyFileSync(tarballs.get(name), join(project, path))
    writeFileSync(manifestFile, withTarballs(readFileSync(manifestFile, 'utf8'), paths))
    run('npm', ['install'], { cwd: project, env: environmentFor(project), stdio: ['ignore', 2, 2] })
  } catch (error) {
    restore()
    throw error
  } finally {
    const used = vendored(project)
    for (const path of ours) if (!used.includes(path)) rmSync(join(project, path), { force: true })
  }
  return [...paths.values()]
}

runScript(([folder, ...words]) => {
  if (!folder || folder.startsWith('-')) throw new Refusal(usage, 2)
  const project = userPath(folder)
  const chosen = words.map(fullName)
  checkProject(project)

  // Siblings need each other's exact version, so those of an earlier run move with the new ones.
  const earlier = dependenciesOf(project).flatMap(([name]) => (packages.has(name) ? [name] : []))
  const names = withSiblings([...chosen, ...earlier])
  if (names.length === 0)
    throw new Refusal(`name a package, as ${project} has none to upgrade. ${choices}`, 2)

  const scratch = mkdtempSync(join(tmpdir(), 'a2a-pack-'))
  try {
    const paths = install(project, pack(names, scratch))
    console.log(`Installed ${names.join(', ')} in ${project}.`)
    console.log(`Commit ${vendor} with package.json and its lockfile.`)
    if (spawnSync('git', ['check-ignore', ...paths], { cwd: project }).status === 0)
      console.error(`Warning: git ignores ${vendor}, and no other checkout can install without it.`)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
})
