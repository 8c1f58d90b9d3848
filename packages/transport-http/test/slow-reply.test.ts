import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { createClient, timeoutMsIn } from '../src/index.ts'

/** Fetches a document that comes in fifteen pieces, over one and a half times the client's limit. */
async function getInPieces(bytesEach) {
  const server = createServer(async (_, response) => {
    for (let piece = 0; piece < 15; piece++) {
      response.write(' '.repeat(bytesEach))
      await sleep(100)
    }
    response.end('{"isWhole":true}')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const client = createClient({ timeoutMs: 1000 })
  onTestFinished(async () => {
    await client.close()
    server.close()
  })
  return client.get(`http://127.0.0.1:${server.address().port}`, '/document', { retriesTimeout: false })
}

test('a large reply that keeps coming may outlast the limit', async () => {
  expect(await getInPieces(40_000)).toEqual({ isWhole: true })
})

test('a drip of bytes may not', async () => {
  const error = await getInPieces(1).catch((failure) => failure)
  expect(error.message).toContain('no complete reply within 1 s; gave up after 1 attempt')
  expect(timeoutMsIn(error)).toBe(1000)
})
