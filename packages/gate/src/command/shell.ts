import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'

export type ShellOptions = {
  cwd?: string
  /** The command gets no environment but this. The default is that of this process. */
  env?: NodeJS.ProcessEnv
}

const isWindows = process.platform === 'win32'

/** An evaluator runs an agent on a stranger's text. Whoever can log in to the database can read the peer's key. */
const secretVariables = ['A2A_SIGN_KEY', 'A2A_MCP_TOKEN', 'A2A_DATABASE_URL', 'PGPASSWORD']

export function spawnShell(
  command: string,
  { cwd, env = process.env }: ShellOptions,
): ChildProcessWithoutNullStreams {
  // Windows ignores a name's case.
  const inherited = Object.entries(env).filter(([name]) => !secretVariables.includes(name.toUpperCase()))
  return spawn(command, {
    shell: true,
    cwd,
    env: { ...Object.fromEntries(inherited), PYTHONUNBUFFERED: '1' },
    // The command gets its own process group, so that `killTree` can reach its children.
    detached: !isWindows,
    windowsHide: true,
  })
}

/** Kills the shell and all that it started. */
export function killTree(child: ChildProcessWithoutNullStreams): void {
  if (child.pid === undefined) return
  if (isWindows) {
    // Windows reuses the id of an ended process at once.
    if (child.exitCode !== null) return
    const options = { stdio: 'ignore', windowsHide: true, detached: true } as const
    spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'], options).on('error', () => child.kill())
    return
  }
  try {
    process.kill(-child.pid, 'SIGKILL')
  } catch {
    // The group has already gone.
  }
}

export function describeExit(code: number | null, signal: NodeJS.Signals | null): string {
  if (code === null) return `was killed by ${signal}`
  if (code === 0) return 'exited without answering'
  if (code === 126) return 'is not executable (status 126)'
  if (code === 127) return 'was not found (status 127)'
  return `exited with status ${code}`
}
