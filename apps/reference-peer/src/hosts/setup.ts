import { homedir } from 'node:os'
import { dirname, join, resolve, sep } from 'node:path'
import envPaths from 'env-paths'
import { checkoutOf } from '../project.ts'
import { hookEntry, serverEntry } from './entries.ts'
import { checkLauncher, hookCommand, type Launcher, serverCommand } from './launcher.ts'
import { layoutOf } from './layouts.ts'
import type { HostName, Scope } from './names.ts'
import { type Change, carryOut, type Operation, planStep } from './plan.ts'

export type SetupRequest = {
  operation: Operation
  host: HostName
  scope: Scope
  dryRun: boolean
  bin: string
  home: string | undefined
  needsGrants: boolean
}

export type SetupReport = {
  host: HostName
  scope: Scope
  dry_run: boolean
  changes: (Change & { runs?: string })[]
  warnings: string[]
  next_step?: string
}

export function setUp({ operation, host, scope, dryRun, bin, home, needsGrants }: SetupRequest): SetupReport {
  const { platform, env, execPath } = process
  const isInstall = operation === 'install'
  const projectFolder = checkoutOf(process.cwd()) ?? process.cwd()
  const layout = layoutOf(host, scope, { platform, env, userFolder: homedir(), projectFolder })

  // A host need not pass on the variable that has moved the default.
  const defaultHome = envPaths('a2a', { suffix: '' }).data
  const isDefaultHome = home === defaultHome && !env.XDG_DATA_HOME
  const launcher: Launcher = {
    node: execPath,
    bin,
    home: isDefaultHome ? undefined : home,
    platform,
    needsGrants,
  }
  if (isInstall) checkLauncher(launcher)

  const isInProject = (file: string) =>
    scope === 'project' && dirname(file).startsWith(join(projectFolder, sep))
  // In a project, a copy would escape the rule that keeps the file itself out of version control.
  const backupName = (file: string) =>
    isInProject(file)
      ? join(home ?? defaultHome, 'backups', resolve(file).replaceAll(':', ''))
      : `${file}.a2a-backup`

  const entries = [serverEntry(layout.server, launcher), hookEntry(layout.hook, launcher, host)]
  const steps = entries.map((entry) => planStep(operation, entry, backupName(entry.file)))
  if (!dryRun) carryOut(steps)

  const changes = steps.map(({ change }) => change)
  const report = { host, scope, dry_run: dryRun, changes, warnings: [] }
  if (!isInstall) return report

  const { command, args } = serverCommand(launcher)
  const runs = { server: [command, ...args].join(' '), hook: hookCommand(launcher, host) }
  return {
    ...report,
    changes: changes.map((change) => ({ ...change, runs: runs[change.kind] })),
    warnings: entries
      .filter(({ file }) => isInProject(file))
      .map(({ file }) => `${file} names paths of this machine, so keep it out of version control.`),
    ...(!dryRun && changes.some(({ action }) => action !== 'none') && { next_step: layout.nextStep }),
  }
}
