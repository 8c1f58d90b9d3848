import { existsSync, statSync } from 'node:fs'
import { posix, win32 } from 'node:path'
import type { JsonObject } from '@a2a/core'
import { envReference, nodeVariables, serverVariables } from './environment.ts'
import { hookTimeoutSeconds } from './launcher.ts'
import type { HostName, InstallScope } from './names.ts'

/** This is everything that decides where a host keeps its settings. */
export type HostEnvironment = {
  platform: NodeJS.Platform
  env: NodeJS.ProcessEnv
  userFolder: string
  projectFolder: string
  /** This is set if the project's folder is a linked worktree. */
  commonGitDir?: string
}

type Location = {
  file: string
  /** This marks a place that an earlier release wrote to. `install` takes our entry out of it. */
  isObsolete?: boolean
}

export type ServerLocation = Location & {
  /** These keys lead to the object that lists the servers by name. */
  parent: string[]
  /** An earlier release put the entry under these keys of the same file. */
  obsoleteParent?: string[]
  /** The entry has these members besides `command` and `args`. */
  fields: JsonObject
  /** This is set where `command` is one list, of the program and its arguments. */
  hasCommandList?: boolean
  /** This is set for a host that gives its hooks the whole environment, but its servers only the variables that they name. */
  forward?:
    | { key: 'env_vars'; names: string[] }
    | { key: 'env'; names: string[]; reference(name: string): string }
}

/** This is a file of settings that lists a handler for each event. */
export type HandlersLocation = Location & {
  /** These events follow a tool call, and `matcher` narrows them to the shell. */
  commandEvents: string[]
  matcher: string
  /** These events start a session, and end a turn or a subagent. */
  runEvents: string[]
  /** This is set where handlers stand in groups, as `{ matcher, hooks: [handler] }`. */
  isGrouped?: boolean
  /** The handler has these members besides `command`. */
  fields: JsonObject
  /** Some files have to state the version of their format. */
  version?: number
}

export type HookLocation = HandlersLocation | (Location & { isPlugin: true })

export type HostLayout = { servers: ServerLocation[]; hooks: HookLocation[]; nextStep: string }

type Place = HostEnvironment & { isUser: boolean; join(...parts: string[]): string }

const stdio = { type: 'stdio' }

const commandHandler = { type: 'command', timeout: hookTimeoutSeconds }

const usualRunEvents = ['SessionStart', 'Stop', 'SubagentStop']

/** Returns the checkout that a linked worktree was made from. A bare repository has none. */
export function mainCheckoutOf({ platform, commonGitDir = '' }: HostEnvironment): string | undefined {
  const { basename, dirname } = platform === 'win32' ? win32 : posix
  return basename(commonGitDir) === '.git' ? dirname(commonGitDir) : undefined
}

function claudeCode(place: Place): HostLayout {
  const { platform, env, userFolder, projectFolder, commonGitDir, isUser, join } = place
  const isWindows = platform === 'win32'
  const configFolder = env.CLAUDE_CONFIG_DIR || join(userFolder, '.claude')
  const mainCheckout = mainCheckoutOf(place)

  // For one project this is the host's "local" scope, since its `.mcp.json` is meant to be committed.
  const serversOf = (folder: string) => [
    'projects',
    isWindows ? folder.replaceAll('\\', '/') : folder,
    'mcpServers',
  ]
  const server = (file: string): ServerLocation => ({
    file,
    parent: isUser ? ['mcpServers'] : serversOf(mainCheckout ?? commonGitDir ?? projectFolder),
    obsoleteParent: !isUser && commonGitDir ? serversOf(projectFolder) : undefined,
    fields: stdio,
  })
  const usual = server(join(env.CLAUDE_CONFIG_DIR || userFolder, '.claude.json'))
  // Where this file of its early versions exists, Claude Code reads no other.
  const early = server(join(configFolder, '.config.json'))

  const hook = (file: string): HookLocation => ({
    file,
    commandEvents: ['PostToolUseFailure', 'PostToolUse'],
    matcher: 'Bash|PowerShell',
    runEvents: usualRunEvents,
    isGrouped: true,
    // Otherwise the shell would depend on whether Git Bash is installed.
    fields: { ...commandHandler, ...(isWindows && { shell: 'powershell' }) },
  })
  const localHook = (folder: string) => hook(join(folder, '.claude', 'settings.local.json'))
  // Worktrees share the main checkout's local settings, unless that is the user's folder or somebody else's, or on Windows.
  const isShared =
    mainCheckout !== undefined &&
    !isWindows &&
    mainCheckout !== userFolder &&
    statSync(mainCheckout).uid === process.getuid?.()
  const projectHooks = isShared
    ? [localHook(mainCheckout), { ...localHook(projectFolder), isObsolete: true }]
    : [localHook(projectFolder)]

  return {
    servers: existsSync(early.file) ? [early, { ...usual, isObsolete: true }] : [usual],
    hooks: isUser ? [hook(join(configFolder, 'settings.json'))] : projectHooks,
    nextStep: 'Restart Claude Code; /mcp and /hooks show the entries.',
  }
}

function cursor({ env, userFolder, projectFolder, isUser, join }: Place): HostLayout {
  const folder = join(isUser ? userFolder : projectFolder, '.cursor')
  // The server can drop a reference that was not filled in, but not before Node has acted on its own variables.
  const names = [...serverVariables, ...nodeVariables.filter((name) => env[name])]
  const forward = { key: 'env', names, reference: envReference } as const
  const hook: HookLocation = {
    file: join(folder, 'hooks.json'),
    commandEvents: ['postToolUseFailure', 'postToolUse'],
    matcher: 'Shell',
    runEvents: ['sessionStart', 'stop', 'subagentStop'],
    fields: { timeout: hookTimeoutSeconds },
    version: 1,
  }
  return {
    servers: [{ file: join(folder, 'mcp.json'), parent: ['mcpServers'], fields: stdio, forward }],
    hooks: [hook],
    nextStep: 'Restart Cursor.',
  }
}

function codex(place: Place): HostLayout {
  const { env, userFolder, projectFolder, isUser, join } = place
  const folder = isUser ? env.CODEX_HOME || join(userFolder, '.codex') : join(projectFolder, '.codex')
  const mainCheckout = isUser ? undefined : mainCheckoutOf(place)
  const hookIn = (parent: string): HookLocation => ({
    file: join(parent, 'hooks.json'),
    commandEvents: ['PostToolUse'],
    matcher: 'Bash',
    runEvents: usualRunEvents,
    isGrouped: true,
    fields: commandHandler,
  })
  const forward: ServerLocation['forward'] = {
    key: 'env_vars',
    names: [...serverVariables, ...nodeVariables],
  }
  return {
    servers: [{ file: join(folder, 'config.toml'), parent: ['mcp_servers'], fields: {}, forward }],
    // In a worktree Codex reads the worktree's own servers, but the main checkout's hooks.
    hooks: mainCheckout
      ? [hookIn(join(mainCheckout, '.codex')), { ...hookIn(folder), isObsolete: true }]
      : [hookIn(folder)],
    nextStep: `Restart Codex${isUser ? '' : ', trust this project,'} and approve the hooks under /hooks.`,
  }
}

const copilotServer = (file: string): ServerLocation => ({ file, parent: ['mcpServers'], fields: stdio })

/** Names in this case make Copilot send the fields that other hosts do, and VS Code knows them too. */
const copilotHook = (file: string): HookLocation => ({
  file,
  commandEvents: ['PostToolUse'],
  matcher: 'Bash|powershell',
  runEvents: usualRunEvents,
  fields: commandHandler,
  version: 1,
})

function copilot({ env, userFolder, projectFolder, isUser, join }: Place): HostLayout {
  const folder = isUser ? env.COPILOT_HOME || join(userFolder, '.copilot') : join(projectFolder, '.github')
  return {
    servers: [copilotServer(isUser ? join(folder, 'mcp-config.json') : join(projectFolder, '.mcp.json'))],
    hooks: [copilotHook(join(folder, 'hooks', 'a2a.json'))],
    nextStep: `Restart Copilot CLI${isUser ? '' : ', and trust this folder'}.`,
  }
}

/** VS Code has two harnesses: its own Local one, and Copilot's, which reads the same files as Copilot CLI. */
function vscode(place: Place): HostLayout {
  const { userFolder, projectFolder, isUser, join } = place
  const editorServer = (file: string): ServerLocation => ({ file, parent: ['servers'], fields: stdio })
  const { servers, hooks } = copilot(place)
  const nextStep = 'Reload VS Code, and trust the server when it asks.'

  if (!isUser) {
    const obsolete = { ...editorServer(join(projectFolder, '.vscode', 'mcp.json')), isObsolete: true }
    return { servers: [...servers, obsolete], hooks, nextStep }
  }
  // The Local harness reads neither Copilot's user servers nor, for hooks, `COPILOT_HOME`.
  return {
    servers: [editorServer(join(vscodeData(place), 'User', 'mcp.json')), ...servers],
    hooks: [...hooks, copilotHook(join(userFolder, '.copilot', 'hooks', 'a2a.json'))],
    nextStep,
  }
}

function vscodeData({ platform, env, userFolder, join }: Place): string {
  if (env.VSCODE_PORTABLE) return join(env.VSCODE_PORTABLE, 'user-data')
  if (env.VSCODE_APPDATA) return join(env.VSCODE_APPDATA, 'Code')
  if (platform === 'win32') return join(env.APPDATA || join(userFolder, 'AppData', 'Roaming'), 'Code')
  if (platform === 'darwin') return join(userFolder, 'Library', 'Application Support', 'Code')
  return join(env.XDG_CONFIG_HOME || join(userFolder, '.config'), 'Code')
}

function gemini({ env, userFolder, projectFolder, isUser, join }: Place): HostLayout {
  const file = join(isUser ? env.GEMINI_CLI_HOME || userFolder : projectFolder, '.gemini', 'settings.json')
  // A server inherits all but the variables that look secret, by their name or by a password in a URL.
  const names = [...serverVariables, ...nodeVariables.filter((name) => env[name])].filter((name) =>
    /PASSWORD|KEY|CERT|HTTPS?_PROXY|PEER_URL/i.test(name),
  )
  const forward = { key: 'env', names, reference: (name: string) => `\${${name}}` } as const
  const hook: HookLocation = {
    file,
    commandEvents: ['AfterTool'],
    matcher: 'run_shell_command',
    runEvents: ['SessionStart', 'AfterAgent'],
    isGrouped: true,
    fields: { name: 'a2a', type: 'command', timeout: hookTimeoutSeconds * 1000 },
  }
  return {
    servers: [{ file, parent: ['mcpServers'], fields: {}, forward }],
    hooks: [hook],
    nextStep: 'Restart Gemini CLI, in a folder that you trust.',
  }
}

function opencode({ env, userFolder, projectFolder, isUser, join }: Place): HostLayout {
  // A project's own `opencode.json`, beside this folder, is meant to be committed.
  const folder = isUser
    ? join(env.XDG_CONFIG_HOME || join(userFolder, '.config'), 'opencode')
    : join(projectFolder, '.opencode')
  const server = (name: string): ServerLocation => ({
    file: join(folder, name),
    parent: ['mcp'],
    fields: { type: 'local' },
    hasCommandList: true,
  })
  // OpenCode reads both files, and the one with comments wins.
  const [usual, commented] = [server('opencode.json'), server('opencode.jsonc')]
  return {
    servers: existsSync(commented.file) ? [commented, { ...usual, isObsolete: true }] : [usual],
    hooks: [{ file: join(folder, 'plugins', 'a2a.js'), isPlugin: true }],
    nextStep: 'Restart OpenCode.',
  }
}

const layouts = { 'claude-code': claudeCode, cursor, codex, vscode, copilot, gemini, opencode }

export function hostLayout(host: HostName, scope: InstallScope, machine: HostEnvironment): HostLayout {
  const { join } = machine.platform === 'win32' ? win32 : posix
  return layouts[host]({ ...machine, isUser: scope === 'user', join })
}
