import { storeWithOutage } from '@a2a/peer/test/outage-harness.ts'
import { expect, test } from 'vitest'
import { extensionUri } from '../src/card.ts'
import { callFor, packet, serve } from './harness.ts'

test('while the store is down, a message is refused as one to retry', async () => {
  const { store, outage } = await storeWithOutage()
  const { post } = await serve({ store })
  outage.code = 'store_unavailable'
  const { result, headers } = await post(callFor(packet('p')))
  expect(result.message.metadata[extensionUri]).toMatchObject({ refusal: 'overloaded', retryable: true })
  expect(headers.get('retry-after')).toBe('5')

  outage.code = undefined
  expect((await post(callFor(packet('p')))).data.status).toBe('isolated')
})
