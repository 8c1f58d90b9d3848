import { expect, test } from 'vitest'
import { settableClock } from './harness.ts'
import { memoryNetwork } from './network-harness.ts'

test('an invite is open, and holds its name, until it is used, is cancelled or expires', async () => {
  const { now, advance } = settableClock(Date.now())
  const network = memoryNetwork()
  const [hub, guest] = [await network.server('hub', { now }), await network.laptop({ now })]
  const brief = await hub.invite({ name: 'cy', expiresInSeconds: 1 })
  const used = await hub.invite({ name: 'ann', expiresInSeconds: 100 })
  const cancelled = await hub.invite({ name: 'bob', trust: 'absorb' })
  expect((await hub.invites()).map(({ id }) => id)).toEqual([brief.id, used.id, cancelled.id])

  const isHeld = `the name bob is held by the open invite ${cancelled.id}`
  await expect(hub.invite({ name: 'bob' })).rejects.toThrow(isHeld)
  await expect(hub.addPeer('bob', { fingerprint: guest.identity().fingerprint })).rejects.toThrow(isHeld)

  expect(await hub.cancelInvite('bob')).toEqual({
    id: cancelled.id,
    name: 'bob',
    url: 'http://hub',
    trust: 'absorb',
    expires_at: cancelled.expires_at,
  })
  await expect(guest.join(cancelled.code)).rejects.toThrow('the code was cancelled')
  await guest.join(used.code)
  advance(1000)
  expect(await hub.invites()).toEqual([])
  for (const { id } of [brief, used, cancelled])
    await expect(hub.cancelInvite(id)).rejects.toMatchObject({ code: 'invite_not_found' })
  for (const name of ['bob', 'cy']) await hub.invite({ name })
  expect(await hub.invites()).toHaveLength(2)
})

test.each(['https://0.0.0.0:8002', 'https://[::]:8002', 'http://0:8002'])(
  'nobody is invited to %s',
  async (url) => {
    const hub = await memoryNetwork().server('hub')
    await expect(hub.invite({ url })).rejects.toThrow('is an address to listen on')
    expect(await hub.invites()).toEqual([])
  },
)
