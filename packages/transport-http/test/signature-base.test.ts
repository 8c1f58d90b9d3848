// Every signature base here is written out by RFC 9421's rules, with nothing from the code under test.
import { createHash, createPublicKey, sign, verify } from 'node:crypto'
import { expect, test } from 'vitest'
import { exchange, isolated, packet, request } from './fixtures.ts'
import { pairedPeers, quickClient, reverseProxy } from './paired.ts'

const digestOf = (body) => `sha-256=:${createHash('sha256').update(body).digest('base64')}:`

function verifies(lines, header, { privateKey }) {
  const signature = Buffer.from(/^a2a=:(.{88}):$/.exec(header)[1], 'base64')
  return verify(null, Buffer.from(lines.join('\n')), createPublicKey(privateKey), signature)
}

test('our request and our reply verify against bases that are written out', async () => {
  const { server, keys, pairing, receive } = await pairedPeers()
  const proxy = (await reverseProxy()).forwardTo(server)
  const client = quickClient({ now: () => 1_900_000_000_999 })
  await client.send(proxy.url, packet, { pairing, context: { b: 1, a: 2 } })
  const [{ request: sent, reply }] = proxy.seen

  const sentInput =
    '("@method" "@target-uri" "content-digest" "a2a-key" "a2a-audience" "a2a-context");created=1900000000' +
    `;nonce="${receive.mock.lastCall[0].caller.nonce}";keyid="${keys.client.current.id}";alg="ed25519";tag="a2a"`
  const sentBase = [
    '"@method": POST',
    `"@target-uri": ${proxy.url}/a2a/message`,
    `"content-digest": ${digestOf(sent.body)}`,
    `"a2a-key": ${keys.client.text}`,
    `"a2a-audience": ${keys.server.fingerprint}`,
    '"a2a-context": eyJhIjoyLCJiIjoxfQ',
    `"@signature-params": ${sentInput}`,
  ]
  expect(sent.headers['signature-input']).toBe(`a2a=${sentInput}`)
  expect(verifies(sentBase, sent.headers.signature, keys.client)).toBe(true)

  const replyInput =
    '("@status" "content-digest" "a2a-key" "content-digest";req "signature-input";req)' +
    `;keyid="${keys.server.current.id}";alg="ed25519";tag="a2a"`
  const replyBase = [
    '"@status": 200',
    `"content-digest": ${digestOf(reply.body)}`,
    `"a2a-key": ${keys.server.text}`,
    `"content-digest";req: ${digestOf(sent.body)}`,
    `"signature-input";req: a2a=${sentInput}`,
    `"@signature-params": ${replyInput}`,
  ]
  expect(reply.headers['signature-input']).toBe(`a2a=${replyInput}`)
  expect(verifies(replyBase, reply.headers.signature, keys.server)).toBe(true)
})

/** Signs as another implementation might: in its own order, and beside a signature that is not ours. */
async function sendForeign({ without, headers = {}, parameters = {}, extra = [] } = {}) {
  const { server, keys, receive } = await pairedPeers()
  const body = JSON.stringify(packet)
  const fields = {
    'a2a-audience': keys.server.fingerprint,
    'a2a-key': keys.client.text,
    'content-digest': `md5=:AAAA:, ${digestOf(body)}`,
    ...headers,
  }
  const all = { ...fields, '@target-uri': 'http://peer/a2a/message', '@method': 'POST' }
  const covered = [...Object.entries(all).filter(([name]) => name !== without), ...extra]
  const usual = {
    tag: '"a2a"',
    alg: '"ed25519"',
    keyid: `"${keys.client.current.id}"`,
    nonce: '"n"',
    created: 7,
  }
  const given = Object.entries({ ...usual, ...parameters }).filter(([name]) => name !== without)
  const input = `(${covered.map(([name]) => `"${name}"`).join(' ')});${given.map((pair) => pair.join('=')).join(';')}`
  const base = [...covered, ['@signature-params', input]].map(([name, value]) => `"${name}": ${value}`)
  const signature = sign(null, Buffer.from(base.join('\n')), keys.client.privateKey).toString('base64')
  const lines = [
    ...Object.entries(fields).map((pair) => pair.join(': ')),
    ...[`Signature-Input: a2a=${input}`, 'Signature-Input: proxy=("@method")'],
    ...[`Signature: a2a=:${signature}:`, 'Signature: proxy=:AAAA:', 'Set-Cookie: a=1'],
  ]
  return { reply: JSON.parse((await exchange(server, request(body, ...lines))).text), receive }
}

test('a request that is signed from a written-out base is accepted', async () => {
  const { reply, receive } = await sendForeign({ headers: { 'x-trace': 'abc' } })
  expect(reply).toMatchObject(isolated())
  expect(receive.mock.lastCall[0].caller).toMatchObject({ nonce: 'n', timestamp: 7 })
})

const required = ['@method', '@target-uri', 'content-digest', 'a2a-key', 'a2a-audience']
const context = (text) => ({ headers: { 'a2a-context': text } })

test.each([
  ...required.map((without) => [`does not cover "${without}"`, { without }]),
  ...['created', 'nonce', 'keyid', 'alg', 'tag'].map((without) => [`${without} is not`, { without }]),
  ['alg is not', { parameters: { alg: '"hmac-sha256"' } }],
  ['created is not', { parameters: { created: 1.5 } }],
  ['nonce is not', { parameters: { nonce: `"${'n'.repeat(129)}"` } }],
  ['a component twice', { extra: [['@method', 'POST']] }],
  ['over 32 components', { extra: Array.from({ length: 28 }, (_, index) => [`x${index}`, '']) }],
  ['no readable sha-256', { headers: { 'content-digest': 'md5=:AAAA:' } }],
  ['A2A-Context is not', context('W10')],
  ['A2A-Context is not', context('e3!0')],
  ['A2A-Context exceeds', context('e'.repeat(8001))],
])('a genuine signature is not enough: %s', async (cause, options) => {
  const { reply, receive } = await sendForeign(options)
  expect(reply.reason).toContain(cause)
  expect(receive).not.toHaveBeenCalled()
})
