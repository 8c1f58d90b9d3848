import { get } from 'node:http'
import { json } from 'node:stream/consumers'
import { canonicalJson, parseJson } from '@a2a/core'
import { ListTasksRequest } from '@a2a-js/sdk'
import { expect, test } from 'vitest'
import { cardPath, extensionUri } from '../src/card.ts'
import { v1Routes } from '../src/index.ts'
import { callFor, packet, serve } from './harness.ts'

const fetchCard = (url, headers = {}) =>
  new Promise((resolve, reject) => get(url + cardPath, { headers }, resolve).on('error', reject)).then(json)

test('the card names the bound port, and the extension as optional', async () => {
  const { url } = await serve()
  expect(await fetchCard(url)).toMatchObject({
    supportedInterfaces: [{ url: `${url}/a2a/v1`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: false, extensions: [{ uri: extensionUri, required: false }] },
  })
})

test.each([
  [{}, '[::1]:81', 'http://[::1]:81/a2a/v1'],
  [{ isTls: true }, 'peer.example:443', 'https://peer.example/a2a/v1'],
  [{ publicUrl: 'https://proxy.example/team/' }, 'inner:8002', 'https://proxy.example/team/a2a/v1'],
])('with %o, the card for the host %s names %s', async (options, host, url) => {
  const [card] = v1Routes({}, options)
  expect((await card.handle({ headers: { host } })).value.supportedInterfaces[0].url).toBe(url)
})

test.each(['a/b', 'user@host', 'host:99999'])('no card is made from the Host header %s', async (host) => {
  const { url } = await serve()
  expect((await fetchCard(url, { host })).reason).toContain('Host header')
})

test('the official client sends a packet and reads its current result, and no task is made', async () => {
  const { peer, send, connect } = await serve()
  const { message, data } = await send(packet('p1'), { contextId: 'talk' })
  expect(message).toMatchObject({ role: 'ROLE_AGENT', contextId: 'talk', extensions: [extensionUri] })
  expect(message).not.toHaveProperty('taskId')
  expect(data).toMatchObject({ packet_ref: 'p1', status: 'isolated' })

  await peer.approve('p1')
  expect((await send(packet('p1'))).data.status).toBe('absorbed')
  expect((await (await connect()).listTasks(ListTasksRequest.fromJSON({}))).tasks).toEqual([])
})

test.each([
  ['a result', { packet_ref: 'p', status: 'rejected', reason: 'no use' }, { ack: true, type: 'result_ack' }],
  ['an invalid packet', { id: 'p' }, { packet_ref: 'p', reason: expect.stringContaining('schema_invalid') }],
  ['a list', [1], { status: 'rejected', reason: 'invalid json: the body is not an object' }],
])("%s gets the pipeline's answer", async (_, data, answer) => {
  const { send } = await serve()
  expect((await send(data)).data).toMatchObject(answer)
})

test('numbers are stored as they were spelled', async () => {
  const { peer, post } = await serve()
  const content = '{"big":9007199254740993,"float":1.0,"integer":1}'
  await post(callFor(packet('p', parseJson(content))))
  const [lesson] = await peer.list()
  expect(canonicalJson(lesson.packet.content)).toBe(content)
})

test('the extension is confirmed only to a caller that asks for it', async () => {
  const { post } = await serve()
  const asking = (uris) => post(callFor(packet('p')), { 'A2A-Version': '1.0.1', 'A2A-Extensions': uris })
  expect((await asking(`urn:other, ${extensionUri}`)).headers.get('A2A-Extensions')).toBe(extensionUri)
  expect((await asking('urn:other')).headers.get('A2A-Extensions')).toBeNull()
})

test('a refusal says whether to try again, and when', async () => {
  const { send, post } = await serve({ limits: { messagesPerSenderPerMinute: 1 } })
  const final = await send({ id: 'p' })
  expect(final.message.metadata).toEqual({
    [extensionUri]: { refusal: 'schema_invalid', retryable: false, decision: expect.stringMatching(/^eyJ/) },
  })

  const { data, result, headers } = await post(callFor(packet('p')))
  expect(data.reason).toMatch(/^rate_limited/)
  const retryAfterSeconds = Number(headers.get('Retry-After'))
  expect(retryAfterSeconds).toBeGreaterThan(0)
  expect(result.message.metadata[extensionUri]).toEqual({
    decision: expect.stringMatching(/^eyJ/),
    refusal: 'rate_limited',
    retryable: true,
    retryAfterSeconds,
  })
})
