import { posix, win32 } from 'node:path'
import type { JsonObject } from '@a2a/core'
import type { HostName, Scope } from './names.ts'

/** All that decides where a host keeps its settings. */
export type Machine = {
  platform: NodeJS.Platform
  env: NodeJS.ProcessEnv
  userFolder: string
  projectFolder: string
}

export type ServerSlot = {
  file: string
  /** The keys that lead to the servers by name. */
  parent: string[]
  /** Members of the entry besides `command` and `args`. */
  fields: JsonObject
}

export type HookSlot = {
  file: string
  event: string
  /** Set where handlers stand in groups, as `{ matcher, hooks: [handler] }`. */
  groupMatcher?: string
  /** Members of the handler besides `command` and `timeout`. */
  fields: JsonObject
  /** The format's version, where the file has to state one. */
  version?: number
}

export type Layout = { server: ServerSlot; hook: HookSlot; nextStep: string }

type Place = Machine & { isUser: boolean; join(...parts: string[]): string }

const stdio = { type: 'stdio' }

function claudeCode({ platform, env, userFolder, projectFolder, isUser, join }: Place): Layout {
  const isWindows = platform === 'win32'
  const projectKey = isWindows ? projectFolder.replaceAll('\\', '/') : projectFolder
  return {
    // For one project this is the host's "local" scope, since its `.mcp.json` is meant to be committed.
    server: {
      file: join(env.CLAUDE_CONFIG_DIR || userFolder, '.claude.json'),
      parent: isUser ? ['mcpServers'] : ['projects', projectKey, 'mcpServers'],
      fields: stdio,
    },
    hook: {
      file: isUser
        ? join(env.CLAUDE_CONFIG_DIR || join(userFolder, '.claude'), 'settings.json')
        : join(projectFolder, '.claude', 'settings.local.json'),
      event: 'PostToolUseFailure',
      groupMatcher: 'Bash|PowerShell',
      // Else the shell would depend on whether Git Bash is installed.
      fields: { type: 'command', ...(isWindows && { shell: 'powershell' }) },
    },
    nextStep: 'Restart Claude Code; /mcp and /hooks show the entries.',
  }
}

function cursor({ userFolder, projectFolder, isUser, join }: Place): Layout {
  const folder = join(isUser ? userFolder : projectFolder, '.cursor')
  return {
    server: { file: join(folder, 'mcp.json'), parent: ['mcpServers'], fields: stdio },
    hook: {
      file: join(folder, 'hooks.json'),
      event: 'postToolUseFailure',
      fields: { matcher: 'Shell' },
      version: 1,
    },
    nextStep: 'Restart Cursor.',
  }
}

function codex({ env, userFolder, projectFolder, isUser, join }: Place): Layout {
  const folder = isUser ? env.CODEX_HOME || join(userFolder, '.codex') : join(projectFolder, '.codex')
  return {
    server: { file: join(folder, 'config.toml'), parent: ['mcp_servers'], fields: {} },
    hook: {
      file: join(folder, 'hooks.json'),
      event: 'PostToolUse',
      groupMatcher: 'Bash',
      fields: { type: 'command' },
    },
    nextStep: `Restart Codex${isUser ? '' : ', trust this project,'} and approve the hook under /hooks.`,
  }
}

function vscode(place: Place): Layout {
  const { userFolder, projectFolder, isUser, join } = place
  const settings = isUser ? join(vscodeData(place), 'User') : join(projectFolder, '.vscode')
  const copilot = isUser ? join(userFolder, '.copilot') : join(projectFolder, '.github')
  return {
    server: { file: join(settings, 'mcp.json'), parent: ['servers'], fields: stdio },
    hook: {
      file: join(copilot, 'hooks', 'a2a.json'),
      event: 'PostToolUse',
      fields: { type: 'command' },
      version: 1,
    },
    nextStep: 'Reload VS Code, and trust the server when it asks.',
  }
}

function vscodeData({ platform, env, userFolder, join }: Place): string {
  if (env.VSCODE_PORTABLE) return join(env.VSCODE_PORTABLE, 'user-data')
  if (env.VSCODE_APPDATA) return join(env.VSCODE_APPDATA, 'Code')
  if (platform === 'win32') return join(env.APPDATA || join(userFolder, 'AppData', 'Roaming'), 'Code')
  if (platform === 'darwin') return join(userFolder, 'Library', 'Application Support', 'Code')
  return join(env.XDG_CONFIG_HOME || join(userFolder, '.config'), 'Code')
}

const layouts = { 'claude-code': claudeCode, cursor, codex, vscode }

export function layoutOf(host: HostName, scope: Scope, machine: Machine): Layout {
  const { join } = machine.platform === 'win32' ? win32 : posix
  return layouts[host]({ ...machine, isUser: scope === 'user', join })
}
