import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'

/** The project that work in `folder` belongs to: `A2A_PROJECT`, else the name of its repository or of the folder itself. */
export function currentProject(folder = process.cwd()): string {
  return process.env.A2A_PROJECT || basename(repositoryOf(resolve(folder)) ?? folder)
}

/** The root of the Git checkout or worktree that holds `folder`. */
export function checkoutOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder))
}

function repositoryOf(start: string): string | undefined {
  const folder = checkoutOf(start)
  if (folder === undefined) return undefined
  const marker = join(folder, '.git')
  if (!statSync(marker).isFile()) return folder
  // A worktree is the same project as the checkout that it was made from.
  const [, checkout] = /^gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]/.exec(readFileSync(marker, 'utf8')) ?? []
  return checkout === undefined ? folder : resolve(folder, checkout)
}
