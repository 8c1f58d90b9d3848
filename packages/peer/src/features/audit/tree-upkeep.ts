import { setTimeout as sleep } from 'node:timers/promises'
import { type LogStorage, openMerkleTree } from '@a2a/audit'
import type { Uses } from '../../context/services.ts'

/** Hashes new records into the log's tree until `signal` aborts, so that no checkpoint or proof meets a backlog. */
export async function keepMerkleTreeCurrent(
  { store, log }: Uses<'store' | 'log'>,
  signal: AbortSignal,
  pauseMs = 10_000,
): Promise<void> {
  const storage: LogStorage = {
    ...store.log,
    records(...range) {
      // A long backlog must not hold up closing.
      signal.throwIfAborted()
      return store.log.records(...range)
    },
  }

  let hashed: { epoch: string; size: number } | undefined
  while (await sleep(pauseMs, true, { signal, ref: false }).catch(() => false)) {
    try {
      const latest = (await storage.epochs()).at(-1)
      if (latest && (latest.epoch !== hashed?.epoch || latest.size !== hashed.size))
        await openMerkleTree(storage, latest).root()
      hashed = latest
    } catch (err) {
      if (!signal.aborted) log.warn({ err }, "could not bring the log's tree up to date")
    }
  }
}
