import { canonicalJson, parseJson } from '@a2a/core'
import { signMessage } from '@a2a/crypto'
import { expect, test } from 'vitest'
import { packet } from './harness.ts'
import { pair, syncAll, team } from './network-harness.ts'

test('a packet that grows past the limit in its canonical form blocks neither a feed nor an outbox', async () => {
  const { network, hub, ann } = await team({ sharing: { relay: [{ from: 'old', to: '*' }] } })
  const cy = await network.server('cy')
  await pair(hub, cy, 'cy')
  await hub.updatePeer('cy', { url: 'http://cy' })
  await hub.addPeer('old', { signKey: 'key', trust: 'absorb' })
  const signed = signMessage(packet('big', { numbers: Array(200_000).fill(parseJson('1e15')) }), 'key')
  const text = canonicalJson(signed).replaceAll('1000000000000000.0', '1e15')
  expect(canonicalJson(signed).length).toBeGreaterThan(3.5 * text.length)
  expect((await hub.deliverRaw(text)).status).toBe('absorbed')
  await hub.deliverRaw(signMessage(packet('small'), 'key'))

  const replyBytes = []
  network.intercept = async (request, deliver) => {
    const reply = await deliver(request)
    replyBytes.push(reply.body.length)
    return reply
  }
  await syncAll(ann, hub)
  expect(Math.max(...replyBytes)).toBeLessThan(4 * 2 ** 20)
  for (const peer of [ann, cy]) expect(await peer.list()).toMatchObject([{ id: 'small' }])
  const said = Object.fromEntries(
    (await hub.show('big')).shares.map(({ peer, verdict }) => [peer, verdict?.said]),
  )
  expect(said).toMatchObject({
    ann: expect.stringMatching(/too.large/),
    cy: expect.stringMatching(/too.large/),
  })
})
