export const hostNames = [
  'claude-code',
  'cursor',
  'codex',
  'vscode',
  'copilot',
  'gemini',
  'opencode',
] as const

export type HostName = (typeof hostNames)[number]

/** `user` is every project of this user, and `project` the one that the working folder belongs to. */
export type InstallScope = 'user' | 'project'

const aliases = new Map<string | undefined, HostName>([
  ['claude', 'claude-code'],
  ['codex-cli', 'codex'],
  ['copilot-cli', 'copilot'],
  ['github-copilot', 'copilot'],
  ['gemini-cli', 'gemini'],
])

export function hostNamed(name: string | undefined): HostName | undefined {
  return aliases.get(name) ?? hostNames.find((host) => host === name)
}
