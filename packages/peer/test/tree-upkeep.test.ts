import { expect, onTestFinished, test, vi } from 'vitest'
import { openHomeStore } from '../src/context/home.ts'
import { keepMerkleTreeCurrent } from '../src/features/audit/tree-upkeep.ts'

test('the tree grows with the log though nobody asks for a checkpoint', async () => {
  const store = await openHomeStore({})
  onTestFinished(() => store.close())
  const stopping = new AbortController()
  const log = { warn: vi.fn() }
  const upkeep = keepMerkleTreeCurrent({ store, log }, stopping.signal, 1)

  for (const tiles of [1, 2]) {
    await store.write(async (tx) => {
      for (let n = 0; n < 256; n++) await tx.events.append({ kind: 'noted', actor: 'local', atMs: 1 })
    })
    const [{ epoch }] = await store.log.epochs()
    await vi.waitFor(
      async () => expect(await store.log.subtrees(epoch, 8, 0, 256)).toHaveLength(tiles),
      10_000,
    )
  }
  stopping.abort()
  await upkeep
  expect(log.warn).not.toHaveBeenCalled()
})
