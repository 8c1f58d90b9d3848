import type { Transaction } from '@a2a/absorption-store'
import { sha256 } from '@a2a/audit'
import type { Uses } from '../../context/services.ts'

/** An agent needs its answer more than we need the tally, so this neither fails nor waits for another writer. */
export async function countServings(
  { store, now, log }: Uses<'store' | 'log' | 'now'>,
  served: { delta_id: string; signature?: string | null }[],
  { times = 1 } = {},
): Promise<void> {
  if (served.length === 0) return
  const atMs = now()
  const count = async (tx: Transaction) => {
    for (const { delta_id, signature } of served)
      await tx.usage.served(delta_id, atMs, signature && sha256(signature), times)
  }
  await new Promise<void>((goOn) => {
    store
      .write(count, { isRepeatable: true, onDeferred: goOn })
      .catch((err: unknown) => log.warn({ err }, 'could not note that lessons were served'))
      .then(() => goOn(), goOn)
  })
}
