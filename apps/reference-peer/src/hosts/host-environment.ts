import { homedir } from 'node:os'
import { checkoutOf } from '../project.ts'
import type { HostEnvironment } from './layouts.ts'
import type { InstallScope } from './names.ts'
import { linkedWorktreeGitDir } from './worktree.ts'

export function currentHostEnvironment(scope: InstallScope): HostEnvironment {
  const { platform, env } = process
  const projectFolder = checkoutOf(process.cwd()) ?? process.cwd()
  const commonGitDir = scope === 'project' ? linkedWorktreeGitDir(projectFolder) : undefined
  return { platform, env, userFolder: homedir(), projectFolder, commonGitDir }
}
