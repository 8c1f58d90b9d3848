import { Agent, request } from 'node:http'
import { json } from 'node:stream/consumers'
import { signMessage, stampMessage } from '@a2a/crypto'
import { createPeer } from '@a2a/peer'
import { expect, onTestFinished } from 'vitest'
import { packet, post, sandbox } from './harness.ts'

const flags = ['--sign-key', 'key', '--replay-window', '600', '--unmetered', '--log-level', 'warn']
const sealed = (id) => JSON.stringify(signMessage(stampMessage(packet(id), Date.now()), 'key'))

/** Floods a server with `count` nonces, kills it while more are in flight, and checks what the next one knows. */
export async function floodAndKill(count) {
  const box = sandbox()
  const server = await box.serve(...flags)
  const agent = new Agent({ keepAlive: true })
  onTestFinished(() => agent.destroy())
  const send = (body) =>
    new Promise((resolve, reject) => {
      request(`${server.url}/a2a/message`, { method: 'POST', agent }, (reply) => resolve(json(reply)))
        .on('error', reject)
        .end(body)
    })

  const captured = sealed('captured')
  const answered = new Map([[(await send(captured)).packet_ref, captured]])
  let killed = false
  let next = 0
  const flood = async () => {
    while (next < 2 * count) {
      const body = sealed(`p${next++}`)
      const reply = await send(body).catch((error) => (killed ? undefined : Promise.reject(error)))
      if (reply === undefined) return
      expect(reply.status).toBe('isolated')
      answered.set(reply.packet_ref, body)
      if (answered.size !== count + 1) continue
      expect((await send(captured)).reason).toBe('replay_or_stale: duplicate nonce')
      killed = true
      await server.stop('SIGKILL')
    }
  }
  await Promise.all(Array.from({ length: 32 }, flood))
  expect(killed).toBe(true)

  const restarted = await box.serve(...flags)
  for (const body of [captured, ...[...answered.values()].slice(-64)]) {
    expect((await post(restarted.url, body)).reason).toBe('replay_or_stale: duplicate nonce')
  }
  const peer = await createPeer({ home: box.home })
  for await (const { id } of peer.lessons()) answered.delete(id)
  await peer.close()
  expect([...answered.keys()]).toEqual([])
}
