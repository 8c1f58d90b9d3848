import { openSqliteStore, storePathIn } from '@a2a/absorption-store'
import { canonicalJson } from '@a2a/core'
import { expect, test } from 'vitest'
import { decisionsOf } from './audit-harness.ts'
import { openPeer, scratchHome } from './harness.ts'

/** Opens a peer whose transactions fail after their work, as at a commit, whenever `fails` says so for their size. */
async function peerWithFaults(options, fails) {
  const store = await openSqliteStore(storePathIn(scratchHome()))
  const faulty = new Map()
  const batchSizes = []
  function writeInBatch(writeAll, item) {
    if (!faulty.has(writeAll)) {
      faulty.set(writeAll, async (tx, items) => {
        const results = await writeAll(tx, items)
        batchSizes.push(items.length)
        if (fails(items.length)) throw new Error('a fault in the batch')
        return results
      })
    }
    return store.writeInBatch(faulty.get(writeAll), item)
  }
  return { peer: await openPeer({ ...options, store: { ...store, writeInBatch } }), batchSizes }
}

async function sendInvalid(peer, count) {
  const receive = () => peer.receive({ body: Buffer.from(canonicalJson(peer.seal({}))) })
  const replies = await Promise.all(Array.from({ length: count }, receive))
  await peer.audit.checkpoint()
  return replies
}

const senders = [
  ['a known sender', { signKey: 'key', limits: { eventsPerSenderPerHour: 2 } }],
  ['a stranger', { limits: { unauthenticatedRefusalsPerHour: 2 } }],
]

test.each(senders)('a batch that is run again counts each refusal of %s once', async (_, options) => {
  const { peer, batchSizes } = await peerWithFaults(options, (size) => size > 1)
  const replies = await sendInvalid(peer, 5)

  expect(batchSizes).toEqual([5, 1, 1, 1, 1, 1])
  expect(replies.filter(({ record }) => record)).toHaveLength(2)
  expect(await decisionsOf(peer, { outcome: 'folded' })).toMatchObject([
    { reason: replies[0].refusal.code, count: 3 },
  ])
})

test.each(senders)('a request of %s that fails alone too counts only as a failure', async (_, options) => {
  const { peer } = await peerWithFaults(options, () => true)
  await sendInvalid(peer, 5)

  expect(await decisionsOf(peer, { outcome: 'folded' })).toMatchObject([
    { reason: 'internal_error', count: 5 },
  ])
})
