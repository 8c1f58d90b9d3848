import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'

/** Returns the Git directory that a linked worktree shares with its repository, or `undefined` for any other folder. */
export function linkedWorktreeGitDir(checkout: string): string | undefined {
  const marker = join(checkout, '.git')
  const gitDir = pathIn(marker, checkout)
  if (gitDir === undefined) return undefined
  // Unless the repository points back, a copied or unpacked folder could send our files into somebody else's.
  if (pathIn(join(gitDir, 'gitdir'), gitDir) !== realpathSync(marker)) return undefined
  return pathIn(join(gitDir, 'commondir'), gitDir)
}

/** Returns the existing path that one of Git's pointer files names. See gitrepository-layout(5). */
function pathIn(file: string, base: string): string | undefined {
  if (!existsSync(file) || !statSync(file).isFile()) return undefined
  const path = resolve(base, readFileSync(file, 'utf8').replace(/^gitdir: |[\r\n]+$/g, ''))
  return existsSync(path) ? realpathSync(path) : undefined
}
