import { existsSync } from 'node:fs'
import { onPostgres, scratchSchema, urlWith } from '@a2a/absorption-store/test/postgres-harness.ts'
import { expect, test } from 'vitest'
import { startAsCodex, user } from './install-harness.ts'

onPostgres('an installed agent on PostgreSQL', () => {
  test("the hook finds what Codex's server has recorded", async () => {
    const { run, read, at, folder } = user()
    await run(['install', 'codex'])
    const url = await scratchSchema()
    const env = {
      HOME: folder,
      A2A_DATABASE_URL: urlWith(url, { password: '' }),
      PGPASSWORD: decodeURIComponent(new URL(url).password),
    }
    const problem = 'Error: listen EADDRINUSE: address already in use'
    const call = await startAsCodex(read('.codex/config.toml'), env)
    await call('record_experience', { problem, fix: 'Free the port' })

    const input = JSON.stringify({
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_response: `Exit code: 1\n${problem}`,
    })
    expect((await run(['hook', 'codex'], { input, env })).stdout).toContain('Free the port')
    expect(existsSync(at('home/store.db'))).toBe(false)
  })
})
