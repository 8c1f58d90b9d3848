import { expect, test } from 'vitest'
import { emptyLocation, openAt } from '../harness.ts'

const rules = { windowSeconds: 600, nowMs: 1_000_000, capacity: 5_000_000 }
const batches = Array.from({ length: 100 }, (_, batch) =>
  Array.from({ length: 1000 }, (_, at) => `nonce ${batch} ${at}`),
)

const verdictsOn = (store, nonces) =>
  store.write(async (tx) => {
    const verdicts = new Set()
    await tx.nonces.preload(nonces.map((nonce) => ({ sender: 'alice', nonce })))
    for (const nonce of nonces)
      verdicts.add(await tx.nonces.remember('alice', { nonce, timestamp: 1000 }, rules))
    return [...verdicts]
  })

test('a nonce is still known after 100,000 others and a reopening', async () => {
  const location = emptyLocation()
  const store = await openAt(location)
  for (const nonces of [['captured'], ...batches]) expect(await verdictsOn(store, nonces)).toEqual(['fresh'])
  await store.close()

  const earlier = ['captured', ...batches.map(([first]) => first)]
  expect(await verdictsOn(await openAt(location), earlier)).toEqual(['duplicate'])
})
