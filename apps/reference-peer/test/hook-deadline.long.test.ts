import { createPeer } from '@a2a/peer'
import { expect, test } from 'vitest'
import { sandbox } from './harness.ts'

const problem = 'Error: the kiln overheats at cone 6'

test('at its deadline, a hook says that it gave up only if it has not answered', async () => {
  const { home, file, run, start } = sandbox()
  const peer = await createPeer({ home })
  await peer.learn({ problem, fix: 'Open the damper' })
  await peer.close()

  // This hook never gets its event.
  const waiting = start(['hook', 'claude-code'])
  // This one answers, and then an open handle keeps it alive, as a database connection that hangs would.
  const answered = await run(['hook', 'claude-code'], {
    input: JSON.stringify({ hook_event_name: 'PostToolUseFailure', error: problem }),
    env: { NODE_OPTIONS: `--require ./${file('linger.cjs', 'setInterval(() => {}, 1000)')}` },
  })

  expect(answered).toEqual({ status: 0, stdout: expect.stringContaining('Open the damper'), stderr: '' })
  expect(await waiting.exited).toEqual([0, null])
  expect(await waiting.stderr).toContain('the hook gave up')
})
