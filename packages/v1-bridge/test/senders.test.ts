import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { canonicalJson, ExactNumber, mapLeaves } from '@a2a/core'
import { generateIdentity, restoreIdentity, signMessage, stampMessage, verifyMessage } from '@a2a/crypto'
import { createClient } from '@a2a/transport-http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { rpcPath } from '../src/card.ts'
import { v1Routes } from '../src/index.ts'
import { callFor, key, openPeer, packet, serve } from './harness.ts'

const unheard = /^signature verification failed/
const signed = (message, withKey = key) => signMessage(stampMessage(message, Date.now()), withKey)
const asFloats = (value) =>
  mapLeaves(value, (leaf) => (Number.isInteger(leaf) ? new ExactNumber(`${leaf}.0`) : leaf))

test.each([
  ['a key', { signKey: key }],
  ['a public URL', { publicUrl: 'https://peer.example' }],
])('with %s, an anonymous sender is not heard', async (_, options) => {
  const { peer, post } = await serve(options)
  expect((await post(callFor(packet('p')))).data.reason).toMatch(unheard)
  expect(await peer.list()).toEqual([])
})

test('allowAnonymous admits one', async () => {
  const { post } = await serve({ publicUrl: 'https://peer.example' }, { allowAnonymous: true })
  expect((await post(callFor(packet('p')))).data.status).toBe('isolated')
})

test('an HMAC holds both ways through the official client, once', async () => {
  const { send } = await serve({ signKey: key, replayWindowSeconds: 600 })
  const message = signed(packet('p', { retries: 3, ratio: 0.5, tiny: 1e-7 }))
  const { data } = await send(message)
  expect(data.status).toBe('isolated')
  expect(verifyMessage(data, key)).toBe(true)
  expect((await send(message)).data.reason).toBe('replay_or_stale: duplicate nonce')
})

test('a signed 1.0 holds on the wire, and is lost in the official client', async () => {
  const { send, post } = await serve({ signKey: key })
  const message = signed(packet('p', { ratio: new ExactNumber('1.0') }))
  expect((await send(message)).data.reason).toMatch(unheard)
  expect((await post(callFor(message))).data.status).toBe('isolated')
})

test('integers that a client turned into floats are restored, under the right key alone', async () => {
  const { peer, post } = await serve({ signKey: key, replayWindowSeconds: 600 })
  const message = signed(packet('p', { retries: 3 }))
  for (const wrong of [signed(packet('p'), 'other'), { ...message, content: { retries: 4 } }])
    expect((await post(callFor(asFloats(wrong)))).data.reason).toMatch(unheard)

  expect((await post(callFor(asFloats(message)))).data.status).toBe('isolated')
  expect((await peer.list()).map((lesson) => canonicalJson(lesson.packet.content))).toEqual(['{"retries":3}'])
  expect((await post(callFor(message))).data.reason).toBe('replay_or_stale: duplicate nonce')
})

test('a paired key counts until its peer is removed, and a strange one never', async () => {
  const home = mkdtempSync(join(tmpdir(), 'a2a-v1-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const { peer, url } = await serve({ signKey: key })
  const { code } = await peer.invite({ url, name: 'laptop', trust: 'absorb' })
  await (await openPeer({ home })).join(code)
  const laptop = restoreIdentity(JSON.parse(readFileSync(join(home, 'identity.json'), 'utf8')))

  const client = createClient({
    async exchange({ url, method, headers, body }) {
      const response = await fetch(url, { method, body, headers: { ...headers, 'A2A-Version': '1.0' } })
      const bytes = new Uint8Array(await response.arrayBuffer())
      return { status: response.status, headers: Object.fromEntries(response.headers), body: bytes }
    },
  })
  async function sendAs(identity, id) {
    const pairing = { identity: () => identity, audience: peer.identity().fingerprint }
    return (await client.call(url, rpcPath, callFor(packet(id)), { pairing })).result.message.parts[0].data
  }

  expect((await sendAs(laptop, 'p1')).status).toBe('absorbed')
  expect((await sendAs(generateIdentity(), 'p2')).reason).toMatch(unheard)
  expect(await peer.list()).toMatchObject([{ id: 'p1', sender: 'laptop' }])
  await peer.removePeer('laptop')
  expect((await sendAs(laptop, 'p3')).reason).toContain('removed')
})

test('what was signed beside the message reaches the receiver', async () => {
  const receive = vi.fn(async () => ({ message: { ack: true } }))
  const [, rpc] = v1Routes({ receive })
  const sender = { caller: { keys: 'k', nonce: 'n', timestamp: 1 }, context: { envelope: 'e' } }
  const body = Buffer.from(canonicalJson(callFor(packet('p'))))
  await rpc.handle({ ...sender, body, headers: { 'a2a-version': '1.0' } })
  expect(receive.mock.calls).toEqual([[{ ...sender, body: Buffer.from(canonicalJson(packet('p'))) }]])
})
