import { spawn } from 'node:child_process'
import { binPath } from '../installation.ts'

/**
 * Starts `a2a sync` as a process of its own, which holds none of the host's pipes, so that nobody waits for it. It runs no
 * trial, since that can cost money. If it fails, `a2a peers` and `a2a doctor` say why.
 */
export function startSync(home: string, databaseUrl: string | undefined, peers: string[]): void {
  const args = [binPath, 'sync', '--no-trials', `--home=${home}`, ...peers.map((name) => `--peer=${name}`)]
  // Other users can see a command line, and a database's URL may hold a password.
  const env = { ...process.env, A2A_DATABASE_URL: databaseUrl }
  spawn(process.execPath, args, { env, detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', () => {})
    .unref()
}
