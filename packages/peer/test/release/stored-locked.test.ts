import { join } from 'node:path'
import { holdLock } from '@a2a/absorption-store/test/lock-harness.ts'
import { expect, test } from 'vitest'
import { createPeer } from '../../src/index.ts'
import { asFailure, releasedFormats, storedFailure, unpacked } from './formats.ts'
import { settings } from './used-home.ts'

async function answersOf(home) {
  const peer = await createPeer({ ...settings, home })
  const shown = await Promise.all((await peer.list()).map(({ delta_id }) => peer.show(delta_id)))
  const exported = []
  for await (const packet of peer.exportPackets({ status: 'all' })) exported.push(packet)
  const { items } = await peer.search('The cache fails')
  const forFailure = (await peer.search(storedFailure, asFailure)).items
  await peer.close()
  return { shown, exported, items, forFailure }
}

// This fails if a migration changes rows in a way that the store's compatibility views cannot stand in for.
test.each(releasedFormats)(
  'a home of format %s answers the same before it can be migrated',
  async (format) => {
    const [locked, free] = [0, 1].map(() => unpacked(format, 'store.db', 'identity.json'))
    await holdLock(join(locked, 'store.db'))
    const answers = await answersOf(locked)
    expect(answers.items[0].content.fix).toBe('Mend the cache')
    expect(answers.forFailure[0].content.fix).toBe('Mend the linker again')
    expect(answers).toEqual(await answersOf(free))
  },
)
