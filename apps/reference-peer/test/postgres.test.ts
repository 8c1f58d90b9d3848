import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import {
  clusterUrl,
  onPostgres,
  scratchSchema,
  urlWith,
} from '@a2a/absorption-store/test/postgres-harness.ts'
import { expect, test } from 'vitest'
import { packet, post, sandbox } from './harness.ts'

test('a URL in the wrong place is quoted without its password', async () => {
  const { run } = sandbox()
  const url = 'postgres://me:hunter2@127.0.0.1:1/a2a'
  for (const args of [
    ['list', `--databse-url=${url}`],
    ['restore', url],
    ['doctor', '--database-url-file', url],
  ]) {
    const { stdout, stderr } = await run([...args, '--json'], { env: { A2A_DEBUG: '1' } })
    expect(stdout).toContain('postgres://me:***@127.0.0.1')
    expect(stdout + stderr).not.toContain('hunter2')
  }
})

test('the doctor does not vouch for a store that a broken config may name', async () => {
  const { json, file, home } = sandbox()
  mkdirSync(home, { recursive: true })
  file('home/config.json', { databaseUrl: 'postgres://me@127.0.0.1:1/a2a', prot: 1 })
  expect((await json('doctor')).findings.at(-1)).toMatchObject({ check: 'store', status: 'skipped' })
})

onPostgres('the command line on PostgreSQL', () => {
  test('a home moves, and is then reached by flag, file, environment or config', async () => {
    const { run, json, file, folder } = sandbox()
    const url = await scratchSchema()
    const { id } = await json('learn', '--problem', 'The kiln overheats', '--fix', 'Open the damper')
    const { to, fingerprint } = await json('move', '--to', url)
    expect(await run(['list'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`has moved to ${to}`),
    })

    file('home/url', `${url}\n`)
    const list = async (args, env) => JSON.parse((await run(['list', '--json', ...args], { env })).stdout)
    expect(await list(['--database-url', url], { A2A_DATABASE_URL: 'overridden' })).toMatchObject([{ id }])
    expect(await list(['--database-url-file', 'home/url'])).toMatchObject([{ id }])
    expect(await list(['--home', 'none'], { A2A_DATABASE_URL: url })).toMatchObject([{ id }])
    expect(existsSync(join(folder, 'none'))).toBe(false)
    for (const config of [{ databaseUrl: url }, { databaseUrlFile: 'url' }]) {
      file('home/config.json', config)
      expect(await json('identity')).toMatchObject({ fingerprint })
    }
    expect(await json('backup', 'saved.db')).toMatchObject({ fingerprint, rows: { lessons: 1 } })
  })

  test('a throwaway server uses a database only if its own flag names one', async () => {
    const { serve, json, file, env } = sandbox()
    const url = await scratchSchema()
    env.A2A_DATABASE_URL = url
    for (const [id, ...flags] of [['dropped'], ['kept', '--database-url-file', file('url', url)]]) {
      const server = await serve('--ephemeral', ...flags)
      await post(server.url, packet(id))
      expect(await server.stop('SIGTERM')).toMatchObject({ status: 0 })
    }
    expect(await json('list')).toMatchObject([{ id: 'kept' }])
  })

  test('a wrong or missing password is one line, and is not shown even to a debugger', async () => {
    const { run } = sandbox()
    const list = (password, env) =>
      run(['list', '--database-url', urlWith(clusterUrl, { password })], { env })
    expect((await list('hunter2')).stderr).toMatch(
      /^a2a: cannot use postgres:[^\n]*authentication failed[^\n]*\n$/,
    )
    expect((await list('')).stderr).toMatch(/^a2a: [^\n]*asks for a password, and none is given\n$/)
    expect(JSON.stringify(await list('hunter2', { A2A_DEBUG: '1' }))).not.toContain('hunter2')
  })
})
