import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync } from 'node:fs'
import { get } from 'node:https'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { packet, sandbox } from './harness.ts'

const cardPath = '/.well-known/agent-card.json'
const endpointOf = async (url) => (await (await fetch(url + cardPath)).json()).supportedInterfaces[0].url

test('A2A 1.0 is off unless it is asked for', async () => {
  const { url } = await sandbox().serve()
  expect((await fetch(url + cardPath)).status).toBe(404)
  expect((await fetch(`${url}/a2a/v1`, { method: 'POST', body: '{}' })).status).toBe(404)
})

test('--a2a-v1 takes a packet at the address on its card', async () => {
  const box = sandbox()
  const { url } = await box.serve('--a2a-v1')
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ data: packet('p') }] }
  await fetch(await endpointOf(url), {
    method: 'POST',
    headers: { 'A2A-Version': '1.0' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } }),
  })
  expect(await box.json('list')).toMatchObject([{ id: 'p', status: 'isolated' }])
})

test('the config turns it on, and gives the card its public URL', async () => {
  const box = sandbox()
  mkdirSync(box.home)
  box.file('home/config.json', { a2aV1: true, publicUrl: 'https://peer.example/team' })
  expect(await endpointOf((await box.serve()).url)).toBe('https://peer.example/team/a2a/v1')
})

test('with a certificate, the card names an HTTPS address', async ({ skip }) => {
  const box = sandbox()
  const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key -out cert'
  const names = ['-addext', 'subjectAltName=IP:127.0.0.1']
  const { error } = spawnSync('openssl', [...request.split(' '), ...names], { cwd: box.folder })
  skip(error?.code === 'ENOENT', 'openssl is not installed, so there is no certificate')

  const { url } = await box.serve('--a2a-v1', '--tls-cert', 'cert', '--tls-key', 'key')
  const ca = readFileSync(join(box.folder, 'cert'))
  const reply = await new Promise((resolve, reject) =>
    get(url + cardPath, { ca }, resolve).on('error', reject),
  )
  expect((await json(reply)).supportedInterfaces[0].url).toBe(`${url}/a2a/v1`)
})
