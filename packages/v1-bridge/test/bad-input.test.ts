import { maxNestingDepth } from '@a2a/core'
import { ContentTypeNotSupportedError } from '@a2a-js/sdk/errors'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { callFor, packet, serve } from './harness.ts'

const data = packet('p')
const call = callFor(data)
const withParts = (parts) => callFor(data, { parts })
const nested = (depth) => (depth === 0 ? 'core' : { inner: nested(depth - 1) })

test.each([
  ['junk', '{"jsonrpc":', -32700, null, 'invalid json'],
  ['endless nesting', '['.repeat(500_000), -32700, null, 'nesting deeper'],
  ['a batch', [call], -32600, null, 'one JSON object'],
  ['a notification', { ...call, id: undefined }, -32600, null, 'id'],
  ['NaN as an id', { ...call, id: Number.NaN }, -32600, null, 'id'],
  ['another JSON-RPC', { ...call, jsonrpc: '1.0' }, -32600, 7, 'jsonrpc'],
  ['no method', { ...call, method: 1 }, -32600, 7, 'method'],
  ['an unknown method', { ...call, method: 'constructor' }, -32601, 7, "'constructor'"],
  ['no params', { ...call, params: undefined }, -32602, 7, 'params.message'],
  ['no part', withParts([]), -32602, 7, '0 parts'],
  ['two data parts', withParts([{ data }, { data }]), -32602, 7, '2 parts'],
  ['text beside data', withParts([{ text: 'hi' }, { data }]), -32602, 7, '2 parts'],
  ['null as a part', withParts([null]), -32602, 7, 'no object'],
  ['an empty part', withParts([{ data: null }]), -32602, 7, 'no data'],
  ['text only', withParts([{ text: 'hi' }]), -32005, 7, 'text part'],
  ['another media type', withParts([{ data, mediaType: 'text/csv' }]), -32005, 7, 'text/csv'],
  ['no messageId', callFor(data, { messageId: '' }), -32602, 7, 'messageId'],
  ['an unreadable messageId', callFor(data, { messageId: { toString: 1 } }), -32602, 7, 'wrong type'],
  ["an agent's message", callFor(data, { role: 'ROLE_AGENT' }), -32602, 7, 'ROLE_USER'],
  ['a task to continue', callFor(data, { taskId: 't' }), -32001, 7, 'no tasks'],
  ['GetTask', { ...call, method: 'GetTask' }, -32001, 7, 'no tasks'],
  ['streaming', { ...call, method: 'SendStreamingMessage' }, -32004, 7, 'use SendMessage'],
  ['push', { ...call, method: 'CreateTaskPushNotificationConfig' }, -32003, 7, 'not supported'],
])('%s gets its error and stores nothing', async (_, request, code, id, cause) => {
  const { peer, post } = await serve()
  expect(await post(request)).toMatchObject({ id, error: { code, message: expect.stringContaining(cause) } })
  expect(await peer.list()).toEqual([])
})

test.each([
  [{}, 'missing'],
  [{ 'A2A-Version': '1.1' }, "'1.1'"],
])('the version in %o is not supported', async (headers, cause) => {
  const { post } = await serve()
  expect((await post(call, headers)).error).toMatchObject({
    code: -32009,
    message: expect.stringContaining(cause),
  })
})

test('the official client throws the matching error', async () => {
  const { send } = await serve()
  await expect(send(data, { parts: [{ text: 'hi' }] })).rejects.toBeInstanceOf(ContentTypeNotSupportedError)
})

test('a packet may nest as deeply as on the main path, and no deeper', async () => {
  const { send } = await serve()
  expect((await send(packet('p', nested(maxNestingDepth - 1)))).data.status).toBe('isolated')
  await expect(send(packet('q', nested(maxNestingDepth)))).rejects.toThrow('nesting deeper')
})

test('any JSON in any field gets a result or an error of the caller', async () => {
  const { post } = await serve()
  const fields = ['messageId', 'contextId', 'taskId', 'role', 'parts', 'metadata', 'extensions']
  const inField = (names) =>
    fc.dictionary(fc.constantFrom(...names), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 })
  const requests = fc.oneof(
    inField(Object.keys(call)).map((changes) => ({ ...call, ...changes })),
    inField(fields).map((changes) => callFor(data, changes)),
    inField(['data', 'text', 'raw', 'url', 'mediaType']).map((part) => withParts([{ data, ...part }])),
  )
  const isAnswered = async (request) => {
    const { data, error } = await post(request)
    expect(data?.status ?? error.code).toBeOneOf([
      'isolated',
      'rejected',
      -32600,
      -32601,
      -32602,
      -32001,
      -32005,
    ])
  }
  await fc.assert(fc.asyncProperty(requests, isAnswered), { seed: 1, numRuns: 200 })
})
