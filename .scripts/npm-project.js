// What install-into must know of the user's project.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ownEnvironment, Refusal, readManifest, root } from './workspace.js'

const otherManagers = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock', '.yarnrc.yml'],
  bun: ['bun.lock', 'bun.lockb'],
}

function managerOf(folder) {
  const has = (file) => existsSync(join(folder, file))
  const declared = has('package.json') && readManifest(folder).packageManager
  if (declared) return String(declared).split('@')[0]
  if (has('package-lock.json')) return 'npm'
  return Object.keys(otherManagers).find((name) => otherManagers[name].some(has))
}

const isWorkspace = (folder) =>
  existsSync(join(folder, 'pnpm-workspace.yaml')) ||
  (existsSync(join(folder, 'package.json')) && readManifest(folder).workspaces !== undefined)

function workspaceAbove(folder) {
  const parent = dirname(folder)
  if (parent === folder) return undefined
  return isWorkspace(parent) ? parent : workspaceAbove(parent)
}

/** Only npm lets a tarball in the project stand in for a sibling. The others would ask a registry for it. */
export function checkProject(project) {
  if (!existsSync(join(project, 'package.json')))
    throw new Refusal(
      `${project} has no package.json. Name a project's folder, or run "npm init" there first.`,
    )
  const owner = managerOf(project) ? project : (workspaceAbove(project) ?? project)
  if (owner === root) throw new Refusal(`${project} is part of this clone. Name a project outside it.`)
  const manager = managerOf(owner) ?? 'npm'
  if (manager !== 'npm')
    throw new Refusal(
      `${owner} uses ${manager}, which would ask a registry for the packages' siblings. ` +
        'Nothing was changed. See "Other package managers" in docs/install.md.',
    )
}

/** The project's dependencies of every kind, as `[name, specifier]`. */
export function dependenciesOf(project) {
  const { dependencies, devDependencies, optionalDependencies } = readManifest(project)
  return Object.entries({ ...dependencies, ...devDependencies, ...optionalDependencies })
}

/** pnpm hands us the clone's registry, which would outrank the one that the project names. */
export function environmentFor(project) {
  const env = ownEnvironment()
  const namesRegistry = (folder) =>
    existsSync(join(folder, '.npmrc')) &&
    /^\s*registry\s*=/m.test(readFileSync(join(folder, '.npmrc'), 'utf8'))
  if (namesRegistry(workspaceAbove(project) ?? project)) delete env.npm_config_registry
  return env
}
