import { expect, test } from 'vitest'
import { packet, post, sandbox } from './harness.ts'
import { overStdio, sdks } from './mcp-clients.ts'

const processes = 12
const writesEach = 12
const range = (length) => Array.from({ length }, (_, index) => index)

test('twelve MCP processes and a server write to one fresh home at once, and lose nothing', async () => {
  const box = sandbox()
  // Started together, so that they also race to set the home up.
  const [server, ...agents] = await Promise.all([
    box.serve('--log-level', 'warn'),
    ...range(processes).map((n) => overStdio(box, { sdk: sdks[n % sdks.length] })),
  ])
  const shared = await agents[0].call('record_experience', {
    problem: 'segfault in libfoo',
    fix: 'Upgrade it',
  })

  async function work({ call }, agent) {
    const ids = []
    for (const n of range(writesEach)) {
      const lesson = { problem: `fault ${n} of agent ${agent}`, fix: 'Retry' }
      const [recorded] = await Promise.all([
        call('record_experience', lesson),
        call('get_experience', { id: shared.id }),
        call('report_outcome', { id: shared.id, outcome: 'helped' }),
      ])
      expect(await post(server.url, packet(`sent-${agent}-${n}`))).toMatchObject({ status: 'isolated' })
      ids.push(recorded.id, `sent-${agent}-${n}`)
    }
    return ids
  }
  const written = [shared.id, ...(await Promise.all(agents.map(work))).flat()]

  expect(new Set(written).size).toBe(1 + 2 * processes * writesEach)
  expect((await box.json('list')).map(({ id }) => id).sort()).toEqual(written.sort())
  expect(await box.json('show', shared.id)).toMatchObject({
    feedback: { helped: 1 },
    served: { times: processes * writesEach },
  })
  expect(agents.flatMap(({ faults }) => faults)).toEqual([])
  expect(await server.stop('SIGTERM')).toEqual({ status: 0, stderr: '' })
})
