import { homedir } from 'node:os'
import { join, resolve, sep } from 'node:path'
import envPaths from 'env-paths'
import { checkoutOf } from '../project.ts'
import { chooseServers, distinctSlots, type ServerChoice } from './choose-slots.ts'
import { type Entry, hookEntry, serverEntry } from './entries.ts'
import { asksForGrants, checkLauncher, hookShellCommand, type Launcher, serverCommand } from './launcher.ts'
import { layoutOf, mainCheckoutOf } from './layouts.ts'
import type { HostName, Scope } from './names.ts'
import { applyStep, type Change, type Operation, planStep, type Step } from './plan.ts'
import { commonGitDirOf } from './worktree.ts'

export type SetupRequest = {
  operation: Operation
  host: HostName
  scope: Scope
  dryRun: boolean
  bin: string
  home: string | undefined
}

export type SetupReport = {
  host: HostName
  scope: Scope
  dry_run: boolean
  changes: (Change & { runs?: string })[]
  warnings: string[]
  next_step?: string
}

export function setUp({ operation, host, scope, dryRun, bin, home }: SetupRequest): SetupReport {
  const { platform, env, execPath } = process
  const isInstall = operation === 'install'
  const projectFolder = checkoutOf(process.cwd()) ?? process.cwd()
  const commonGitDir = scope === 'project' ? commonGitDirOf(projectFolder) : undefined
  const machine = { platform, env, userFolder: homedir(), projectFolder, commonGitDir }
  const layout = layoutOf(host, scope, machine)

  // A host need not pass on the variable that has moved the default.
  const defaultHome = envPaths('a2a', { suffix: '' }).data
  const isDefaultHome = home === defaultHome && !env.XDG_DATA_HOME
  const launcher: Launcher = { node: execPath, bin, home: isDefaultHome ? undefined : home, platform }
  if (isInstall) checkLauncher(launcher, host, env)

  const checkouts = scope === 'project' ? [projectFolder, mainCheckoutOf(machine) ?? projectFolder] : []
  const isInProject = (file: string) => checkouts.some((folder) => file.startsWith(join(folder, sep)))
  // In a project, a copy would escape the rule that keeps the file itself out of version control.
  const backupName = (file: string) =>
    isInProject(file)
      ? join(home ?? defaultHome, 'backups', resolve(file).replaceAll(':', ''))
      : `${file}.a2a-backup`

  // An obsolete place is only worth a word if something of ours was in it.
  const plan = (entry: Entry, isObsolete = false): Step[] => {
    const step = planStep(isObsolete ? 'uninstall' : operation, entry, backupName(entry.file))
    return isObsolete && step.change.action === 'none' ? [] : [step]
  }
  const serverSlots = distinctSlots(layout.servers)
  const { chosen, skipped } = isInstall
    ? chooseServers(serverSlots)
    : { chosen: serverSlots.map((slot) => ({ slot, additions: [] })), skipped: [] }
  const serverSteps = chosen.flatMap(({ slot }) => plan(serverEntry(slot, launcher), slot.isObsolete))
  const hookSteps = distinctSlots(layout.hooks).flatMap((slot) =>
    plan(hookEntry(slot, launcher, host), slot.isObsolete),
  )
  const steps = [...serverSteps, ...hookSteps]
  if (!dryRun) applyStep(steps)

  const changes = steps.map(({ change }) => change)
  const report = { host, scope, dry_run: dryRun, changes, warnings: [] }
  if (!isInstall) return report

  // The user's own options are left out, since they may hold secrets.
  const runs = ({ kind, file }: Change): string => {
    if (kind === 'hook') return hookShellCommand(launcher, host)
    const { command, args } = serverCommand(launcher)
    const isGuarded = chosen.some(({ slot, additions }) => slot.file === file && asksForGrants(additions))
    return [command, ...args.filter((arg) => !isGuarded || arg !== '--no-authority')].join(' ')
  }
  return {
    ...report,
    changes: changes.map((change) =>
      change.action === 'remove' ? change : { ...change, runs: runs(change) },
    ),
    warnings: [
      ...changes
        .filter(({ file, action }) => action !== 'remove' && isInProject(file))
        .map(({ file }) => `${file} names paths of this machine, so keep it out of version control.`),
      ...skipped.map(
        ({ file }) =>
          `${file} got no server, because your other entry has settings of your own. Copy them there if you need it.`,
      ),
      ...chosen.flatMap((server) => serverOnlyWarnings(server, hookSteps)),
    ],
    ...(!dryRun && changes.some(({ action }) => action !== 'none') && { next_step: layout.nextStep }),
  }
}

const storeOrProject =
  /^(?:--(?:database-url(?:-file)?|project)(?==|$)|(?:A2A_(?:HOME|DATABASE_URL|PROJECT)|XDG_DATA_HOME|PG[A-Z_]+|envFile)$)/

function serverOnlyWarnings({ slot, additions }: ServerChoice, hookSteps: Step[]): string[] {
  return additions
    .flatMap((addition) => storeOrProject.exec(addition) ?? [])
    .filter((name) => !hookSteps.some(({ text }) => text?.includes(name)))
    .map(
      (name) =>
        `${slot.file} gives ${name} to the MCP server alone, so the hook may use another store or project. Set it in the agent's environment or the home's config.json.`,
    )
}
