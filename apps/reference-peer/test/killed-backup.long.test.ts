import { readdirSync } from 'node:fs'
import { createPeer } from '@a2a/peer'
import { expect, test, vi } from 'vitest'
import { packet, sandbox } from './harness.ts'

test("the next backup removes a killed one's draft, and lets one that is running finish", async () => {
  const { folder, home, start, run } = sandbox()
  const peer = await createPeer({ home })
  await Promise.all(
    Array.from({ length: 1000 }, (_, at) =>
      peer.importPacket(packet(`p${at}`, { problem: `Kiln ${at} overheats`, fix: `Open vent ${at}` })),
    ),
  )
  await peer.close()
  const filesOf = (name) => readdirSync(folder).filter((each) => each.startsWith(name))

  async function interrupted(name, signal) {
    const backup = start(['backup', name])
    const hasBegun = () => filesOf(name).some((each) => each.endsWith('.partial-journal'))
    await vi.waitUntil(hasBegun, { interval: 1, timeout: 60_000 })
    backup.child.kill(signal)
    return backup
  }
  const paused = await interrupted('paused.db', 'SIGSTOP')
  await (await interrupted('killed.db', 'SIGKILL')).exited
  expect(filesOf('killed.db')).toContainEqual(expect.stringMatching(/\.partial$/))

  expect(await run(['backup', 'next.db'])).toMatchObject({ status: 0 })
  expect(filesOf('killed.db')).toEqual([])
  paused.child.kill('SIGCONT')
  expect([(await paused.exited)[0], filesOf('paused.db')]).toEqual([0, ['paused.db']])
})
