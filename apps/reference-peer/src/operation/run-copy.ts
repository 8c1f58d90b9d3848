import { A2AError, isA2AError } from '@a2a/core'
import { backUpHome, type CopyReport, type HomeOptions, moveHome, restoreHome } from '@a2a/peer'
import type { Invocation } from '../invocation.ts'
import { counted } from '../output.ts'
import { stopRequested } from '../signals.ts'

export type BackupFlags = { force?: boolean }
export type RestoreFlags = { force?: boolean; stoppedFor?: number }
export type MoveFlags = { to?: string }

export async function runBackup(call: Invocation, { force }: BackupFlags, file: string): Promise<void> {
  // Elsewhere it means standard output, and here it would leave the key in a file that nobody expects.
  if (file === '-' || file === '') throw new A2AError('usage', 'name a file: a backup cannot be piped')
  const options = { overwrite: force, signal: untilStopped() }
  const copied = await backUpHome(await homeOf(call), file, options).catch(suggestForce('file_exists'))
  call.print({ file, ...copied }, () => [`Backed up ${contents(copied)} to ${file}`])
}

export async function runRestore(call: Invocation, flags: RestoreFlags, file: string): Promise<void> {
  const { force, stoppedFor = 0 } = flags
  const options = { overwrite: force, stoppedForMs: stoppedFor * 1000, signal: untilStopped() }
  const restored = await restoreHome(await homeOf(call), file, options).catch(suggestForce('store_in_use'))
  const until = restored.refuses_stamps_until
  call.print(restored, () => [
    `Restored ${contents(restored)}. The log goes on in a new epoch.`,
    ...(Date.parse(until) > Date.now()
      ? [`Until ${until}, signed messages are refused, as they could be replays. Paired peers try again.`]
      : []),
  ])
}

export async function runMove(call: Invocation, { to }: MoveFlags): Promise<void> {
  const { home, databaseUrl } = await homeOf(call)
  const url = to ?? databaseUrl
  if (url === undefined) throw new A2AError('usage', 'give --to URL')
  const { rows, ...moved } = await moveHome(home, url, { signal: untilStopped() })
  call.print({ ...moved, rows }, () => [
    `Moved ${rows ? contents({ rows }) : 'the store'} to ${moved.to}`,
    'From now on, give that URL as A2A_DATABASE_URL, --database-url or "databaseUrl" in the config.',
  ])
}

async function homeOf(call: Invocation): Promise<HomeOptions> {
  if (call.home === undefined) throw new A2AError('usage', 'a throwaway home cannot be copied')
  const { replayWindowSeconds } = await call.config()
  return { home: call.home, databaseUrl: await call.databaseUrl(), replayWindowSeconds }
}

const contents = ({ rows }: Pick<CopyReport, 'rows'>): string =>
  `${counted(rows.lessons, 'lesson')}, ${counted(rows.events, 'record')} and the key`

function untilStopped(): AbortSignal {
  const stopping = new AbortController()
  stopRequested().then(() => stopping.abort(new A2AError('interrupted', 'stopped, with nothing changed')))
  return stopping.signal
}

function suggestForce(code: string): (cause: unknown) => never {
  return (cause) => {
    throw isA2AError(cause, code)
      ? new A2AError(code, `${cause.message}; --force replaces it`, { cause })
      : cause
  }
}
