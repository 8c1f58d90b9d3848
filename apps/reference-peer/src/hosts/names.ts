export const hostNames = ['claude-code', 'cursor', 'codex', 'vscode'] as const

export type HostName = (typeof hostNames)[number]

/** `user` is every project of this user, and `project` the one that the working folder belongs to. */
export type InstallScope = 'user' | 'project'

export function hostNamed(name: string | undefined): HostName | undefined {
  return name === 'claude' ? 'claude-code' : hostNames.find((host) => host === name)
}
