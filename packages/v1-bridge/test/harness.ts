import { randomUUID } from 'node:crypto'
import { canonicalJson, parseJson } from '@a2a/core'
import { createPeer } from '@a2a/peer'
import { Message, SendMessageRequest } from '@a2a-js/sdk'
import { ClientFactory } from '@a2a-js/sdk/client'
import { expect, onTestFinished } from 'vitest'
import { rpcPath } from '../src/card.ts'
import { v1Routes } from '../src/index.ts'

export const key = 'shared-test-key'

export const packet = (id, content = { tip: `advice ${id}` }) => ({
  id,
  type: 'other',
  content,
  absorption: { method: 'retrieval' },
})

export const paramsFor = (data, changes = {}) => ({
  message: {
    messageId: randomUUID(),
    role: 'ROLE_USER',
    parts: [{ data, mediaType: 'application/json' }],
    ...changes,
  },
})

export const callFor = (data, changes) => ({
  jsonrpc: '2.0',
  id: 7,
  method: 'SendMessage',
  params: paramsFor(data, changes),
})

export async function openPeer(options = {}) {
  const peer = await createPeer(options)
  onTestFinished(() => peer.close())
  return peer
}

/** A real peer behind the bridge. `send` uses the official client, and `post` writes the request itself. */
export async function serve(options = {}, address = {}) {
  const peer = await openPeer(options)
  const routes = (receiver) => v1Routes(receiver, { publicUrl: options.publicUrl })
  const { url } = await peer.listen({ port: 0, routes, ...address })
  const connect = () => new ClientFactory().createFromUrl(url)

  async function send(data, changes) {
    const request = SendMessageRequest.fromJSON(paramsFor(data, changes))
    const message = Message.toJSON(await (await connect()).sendMessage(request))
    expect(message.parts).toHaveLength(1)
    return { message, data: message.parts[0].data }
  }

  async function post(call, headers = { 'A2A-Version': '1.0' }) {
    const body = typeof call === 'string' ? call : canonicalJson(call)
    const response = await fetch(url + rpcPath, { method: 'POST', headers, body })
    expect(response.status).toBe(200)
    const reply = parseJson(await response.text())
    return { ...reply, headers: response.headers, data: reply.result?.message?.parts[0].data }
  }

  return { peer, url, connect, send, post }
}
