import { A2AError } from '@a2a/core'
import type { HostName } from './names.ts'

/** Describes how a host starts us. Every path is absolute, as a host has a PATH and a working folder of its own. */
export type Launcher = {
  node: string
  bin: string
  home?: string
  platform: NodeJS.Platform
}

export type ServerCommand = { command: string; args: string[] }

/** This is above the hook's own deadline, since it is meant for a Node that does not even start. */
export const hookTimeoutSeconds = 10

/** These hosts also expand a bare `$NAME`, if that is set. */
const bareNameHosts: HostName[] = ['vscode', 'copilot', 'gemini']

/** No host has an escape for its variables. */
export function checkLauncher(
  { node, bin, home = '' }: Launcher,
  host: HostName,
  env: NodeJS.ProcessEnv,
): void {
  const isExpanded = (text: string) =>
    text.startsWith('{')
      ? host === 'opencode'
      : text === '${' || (bareNameHosts.includes(host) && env[text.slice(1)] !== undefined)
  for (const path of [node, bin, home]) {
    const variable = path.match(/\$(?:\{|\w+)|\{(?:env|file):/g)?.find(isExpanded)
    if (variable)
      throw new A2AError('unusable_path', `the host would take the "${variable}" in ${path} for a variable`)
  }
}

const homeOption = ({ home }: Launcher): string[] => (home === undefined ? [] : ['--home', home])

/** Returns the arguments after `a2a.js mcp`, without `--home` and its value. */
export const serverOptionsOf = ({ args }: ServerCommand): string[] =>
  args.slice(2).filter((arg, index, all) => !/^--home(=|$)/.test(arg) && all[index - 1] !== '--home')

export const asksForGrants = (options: string[]): boolean =>
  options.some((arg) => /^--(ask-consent|trust-root)\b/.test(arg))

/**
 * The `options` of an earlier entry stay. A host cannot make proofs, so without `--no-authority`
 * every tool call would be refused from the day on which the home first trusts a root.
 */
export function serverCommand(launcher: Launcher, options: string[] = []): ServerCommand {
  const hasChosen = options.includes('--no-authority') || asksForGrants(options)
  // The server refuses to start with both, and the stricter one is the user's.
  const kept = options.filter((arg) => arg !== '--no-authority' || !options.includes('--ask-consent'))
  return {
    command: launcher.node,
    args: [launcher.bin, 'mcp', ...homeOption(launcher), ...kept, ...(hasChosen ? [] : ['--no-authority'])],
  }
}

const shellWord = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+`
const leadingVariables = new RegExp(String.raw`^(?:\w+=${shellWord} +)*`)
const homeWords = new RegExp(` --home[ =]${shellWord}`)

/** Returns the hook's program and its arguments. */
export function hookWords(launcher: Launcher, host: HostName): string[] {
  return [launcher.node, launcher.bin, 'hook', host, ...homeOption(launcher)]
}

/** The variables that the user has put before an `earlier` command, and the options after it, stay. */
export function hookShellCommand(launcher: Launcher, host: HostName, earlier = ''): string {
  const args = hookWords(launcher, host).slice(1)
  const words =
    launcher.platform === 'win32'
      ? [escapeForPowerShell(launcher.node), ...args.map(quoteForPowerShell)]
      : [launcher.node, ...args].map(quoteForSh)
  const [before = ''] = leadingVariables.exec(earlier) ?? []
  const [, after = ''] = hookPattern(host).exec(earlier) ?? []
  return before + words.join(' ') + after.replace(homeWords, '')
}

/** Undoes the quoting of `hookShellCommand`, and leaves out the variables before the program. */
export function wordsOfShellCommand(command: string, platform: NodeJS.Platform): string[] {
  const part = platform === 'win32' ? powerShellPart : shPart
  const words = command.replace(leadingVariables, '').match(new RegExp(`(?:${part.source}|\\S)+`, 'gs')) ?? []
  const unquoted = (_: string, single?: string, double?: string, escaped?: string) =>
    single?.replace(/(['\u2018-\u201b])\1/g, platform === 'win32' ? '$1' : '$&') ?? double ?? escaped ?? ''
  return words.map((word) => word.replace(part, unquoted))
}

const shPart = /'([^']*)'|"([^"]*)"|\\(.)/gs
const powerShellPart = /'((?:[^']|'')*)'|"([^"]*)"|`(.)/gs

const isPlain = (word: string): boolean => /^[\w/.-]+$/.test(word)

const quoteForSh = (word: string): string => (isPlain(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

// A quoted program needs the call operator, and fails if the host adds one too. An unquoted one runs either way.
const escapeForPowerShell = (path: string): string => path.replace(/[^\p{L}\p{N}_/\\:.-]/gu, '`$&')

// PowerShell ends a string at a typographic quote too.
const quoteForPowerShell = (word: string): string =>
  isPlain(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`

/** Ours is whatever runs `a2a.js mcp`, wherever that script was when the entry was written. */
export function isOurServer(entry: unknown): entry is ServerCommand {
  const { args } = (entry ?? {}) as { args?: unknown }
  if (!Array.isArray(args) || !args.every((arg) => typeof arg === 'string')) return false
  return /[/\\]a2a\.js$/.test(args[0] ?? '') && args[1] === 'mcp'
}

/** VS Code and Copilot CLI read the same file, in which one handler serves both. */
function hookPattern(host: HostName): RegExp {
  const names = host === 'vscode' || host === 'copilot' ? 'vscode|copilot' : host
  return new RegExp(`[/\\\\]a2a\\.js'? hook (?:${names})( .*|$)`, 's')
}

export function isOurHook(command: unknown, host: HostName): boolean {
  return typeof command === 'string' && hookPattern(host).test(command)
}
