import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { basename } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { bin, packet, sandbox } from './harness.ts'
import { overHttp, overStdio, sdks } from './mcp-clients.ts'

async function start(box, args, input = '') {
  const child = spawn(process.execPath, [bin, 'mcp', ...args], { cwd: box.folder, env: box.env })
  const exited = once(child, 'exit')
  onTestFinished(() => child.kill('SIGKILL'))
  child.stdin.write(input)
  const [line] = await once(createInterface(child.stdout), 'line')
  return { line, stop: async (signal) => child.kill(signal) && (await exited)[0] }
}

async function useEveryTool({ client, call, faults }, { era }, id) {
  expect(client.getProtocolEra?.()).toBe(era)
  const problem = `ENOSPC on volume ${id}: no space left on device`
  const { delta_id } = await call('record_experience', { problem, fix: 'Prune the old images' })
  expect((await call('query_experience', { query: problem })).items[0]).toMatchObject({
    delta_id,
    untrusted: true,
  })
  expect((await call('get_experience', { id: delta_id })).content.problem).toBe(problem)
  expect((await call('report_outcome', { id: delta_id, outcome: 'helped' })).feedback.helped).toBe(1)
  expect((await call('send_packet', { packet: packet(id) })).status).toBe('isolated')
  const result = { packet_ref: id, status: 'rejected', reason: 'it did not help' }
  expect((await call('report_absorption', { result })).ack).toBe(true)
  expect((await call('verify_packet', { message: packet(id) })).checks.schema).toBe('passed')
  await expect(call('try_lesson', { id: delta_id })).rejects.toThrow(/only an isolated lesson/)
  for (const tool of ['get_commitment', 'cancel_commitment'])
    await expect(call(tool, { id: 'none' })).rejects.toThrow(/^you have no commitment/)
  await expect(call('get_experience', { id: 'none' })).rejects.toThrow(/^no active lesson/)
  expect(faults).toEqual([])
}

async function sandboxWithPeer() {
  const box = sandbox()
  const { url } = await box.serve('--ephemeral', '--sign-key', 'team-key')
  return { ...box, env: { ...box.env, A2A_PEER_URL: url } }
}

test('every official client uses every tool over stdio', async () => {
  const box = await sandboxWithPeer()
  const env = { A2A_SIGN_KEY: 'team-key' }
  await Promise.all(
    sdks.map(async (sdk, n) => useEveryTool(await overStdio(box, { sdk, env }), sdk, `disk${n}`)),
  )
})

test('every official client uses every tool over HTTP, with secrets from files', async () => {
  const box = await sandboxWithPeer()
  const secrets = [
    '--token-file',
    box.file('token', 'sesame\n'),
    '--sign-key-file',
    box.file('key', 'team-key'),
  ]
  const { line, stop } = await start(box, ['--http', '0', ...secrets])
  const [, url] = /^Listening on (http:\/\/127\.0\.0\.1:\d+\/mcp)$/.exec(line)

  await expect(overHttp(url, { token: 'wrong' })).rejects.toThrow()
  for (const [n, sdk] of sdks.entries())
    await useEveryTool(await overHttp(url, { sdk, token: 'sesame' }), sdk, `disk${n}`)
  expect(await stop('SIGTERM')).toBe(0)
})

const meta = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
}
const line = (id, method, params) =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method, params: { ...params, _meta: meta } })}\n`

test('when stdin closes it answers what it has read, and ends, with nothing else on stdout', async () => {
  const box = await sandboxWithPeer()
  const record = (id) =>
    line(id, 'tools/call', {
      name: 'record_experience',
      arguments: { problem: `fault ${id}`, fix: 'retry', only_this_project: true },
    })
  const input = [
    line('listen', 'subscriptions/listen', { notifications: { toolsListChanged: true } }),
    record(1),
    'not json\n{"not": "json-rpc"}\n',
    record(2),
    line(3, 'tools/call', { name: 'send_packet', arguments: { packet: packet('p1') } }),
  ].join('')
  const env = { ...box.env, A2A_SIGN_KEY: 'team-key', A2A_SCHEMA_DIR: 'schemas' }
  const { status, stdout, stderr } = await box.run(['mcp'], { input, env })

  const messages = stdout
    .trimEnd()
    .split('\n')
    .map((text) => JSON.parse(text))
  expect(messages.filter(({ jsonrpc }) => jsonrpc !== '2.0')).toEqual([])
  const answerTo = (id) => messages.find((message) => message.id === id).result.structuredContent
  const recorded = { status: 'active', project: basename(box.folder) }
  expect([1, 2, 3].map(answerTo)).toMatchObject([recorded, recorded, { status: 'isolated' }])
  expect(stderr).toContain('A2A_SCHEMA_DIR is not read')
  expect(status).toBe(0)
})

test('a signal ends it while stdin is open', async () => {
  const { stop } = await start(sandbox(), [], line(1, 'tools/list'))
  expect(await stop('SIGINT')).toBe(0)
})

test('options that would leave it open, or do nothing, are refused', async () => {
  const box = sandbox()
  const [open, empty, stray] = await Promise.all([
    box.run(['mcp', '--http', '0', '--host', '0.0.0.0']),
    box.run(['mcp', '--http', '0'], { env: { A2A_MCP_TOKEN: '' } }),
    box.run(['mcp', '--token', 'sesame']),
  ])
  expect(open).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('needs a token') })
  expect(empty).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('not empty') })
  expect(stray).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('need --http') })
})
