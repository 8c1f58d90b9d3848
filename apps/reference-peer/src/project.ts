import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { formatProject } from '@a2a/core'
import { commonGitDir, repositoryIds } from './repository/identity.ts'

/** Returns the project that work in `folder` belongs to: `A2A_PROJECT`, else its repository, else the folder itself. */
export function currentProject(
  folder = process.cwd(),
  idsOf: (checkout: string) => string[] = repositoryIds,
): string {
  if (process.env.A2A_PROJECT) return process.env.A2A_PROJECT
  const start = resolve(folder)
  const checkout = checkoutOf(start)
  if (checkout === undefined) return formatProject({ names: [basename(start)], ids: [] })
  return formatProject({ names: namesOf(checkout), ids: idsOf(checkout) })
}

/** Returns the project of an MCP client that has these folders open. A server that was started inside one of them stays there. */
export function projectOfRoots(roots: string[]): string {
  const isInside = roots.some((root) => join(process.cwd(), sep).startsWith(join(root, sep)))
  return currentProject(isInside ? undefined : roots[0])
}

/** Returns the root of the Git checkout or worktree that holds `folder`. */
export function checkoutOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder))
}

/** Returns the plain names under which lessons are served in a checkout. A worktree has that of its repository. */
function namesOf(checkout: string): string[] {
  const gitDir = commonGitDir(checkout)
  const [own, parent, name] = [basename(checkout), basename(dirname(gitDir)), basename(gitDir)]
  if (name === '.git') return [existsSync(join(checkout, '.git', 'HEAD')) ? own : parent]
  // Lessons that were stored in a submodule, or in a worktree of a bare clone, may have that folder's name.
  return [name.startsWith('.') ? parent : basename(name, '.git'), own]
}
