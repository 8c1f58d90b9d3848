import { A2AError } from '@a2a/core'
import type { HostName } from './names.ts'

/** How a host starts us. Every path is absolute, as a host has a PATH and a working folder of its own. */
export type Launcher = {
  node: string
  bin: string
  home?: string
  platform: NodeJS.Platform
  /** True if the home trusts a root. A host cannot make proofs, so every tool call would be refused. */
  needsGrants?: boolean
}

export type ServerCommand = { command: string; args: string[] }

export function checkLauncher({ node, bin, home = '' }: Launcher): void {
  const path = [node, bin, home].find((candidate) => candidate.includes('${'))
  if (path) throw new A2AError('unusable_path', `a host would take the "\${" in ${path} for a variable`)
}

const homeOption = ({ home }: Launcher): string[] => (home === undefined ? [] : ['--home', home])

/** Options that the user has added to an `earlier` command of ours stay. */
export function serverCommand(launcher: Launcher, earlier?: ServerCommand): ServerCommand {
  const added = (earlier?.args.slice(2) ?? []).filter(
    (arg, index, args) => !/^--home(=|$)/.test(arg) && args[index - 1] !== '--home',
  )
  const hasChosen = added.some((arg) => /^--(no-authority|ask-consent|trust-root)\b/.test(arg))
  if (launcher.needsGrants && !hasChosen) added.push('--no-authority')
  return { command: launcher.node, args: [launcher.bin, 'mcp', ...homeOption(launcher), ...added] }
}

export function hookCommand(launcher: Launcher, host: HostName): string {
  const words = [launcher.node, launcher.bin, 'hook', host, ...homeOption(launcher)]
  // Without the call operator, PowerShell takes a quoted program for a string to print.
  return launcher.platform === 'win32'
    ? `& ${words.map(quoteForPowerShell).join(' ')}`
    : words.map(quoteForSh).join(' ')
}

const isPlain = (word: string): boolean => /^[\w/.-]+$/.test(word)

const quoteForSh = (word: string): string => (isPlain(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

// PowerShell ends a string at a typographic quote too.
const quoteForPowerShell = (word: string): string =>
  isPlain(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`

/** Ours is whatever runs `a2a.js mcp`, wherever that script was when the entry was written. */
export function isOurServer(entry: unknown): entry is ServerCommand {
  const { args } = (entry ?? {}) as { args?: unknown }
  if (!Array.isArray(args) || !args.every((arg) => typeof arg === 'string')) return false
  return /[/\\]a2a\.js$/.test(args[0] ?? '') && args[1] === 'mcp'
}

export function isOurHook(command: unknown, host: HostName): boolean {
  return typeof command === 'string' && new RegExp(`[/\\\\]a2a\\.js'? hook ${host}( |$)`).test(command)
}
