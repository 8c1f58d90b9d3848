import { join } from 'node:path'
import { openPostgresStore, openSqliteStore } from '@a2a/absorption-store'
import { clusterUrl, scratchSchema } from '@a2a/absorption-store/test/postgres-harness.ts'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createPeer } from '../src/index.ts'
import { packet, scratchHome } from './harness.ts'
import { capturedLog } from './outage-harness.ts'

const problem = 'The kiln overheats at night'

describe.for(['SQLite', 'PostgreSQL'])('while another writer holds the lock of %s', (kind) => {
  const testHere = test.skipIf(kind === 'PostgreSQL' && !clusterUrl)

  /** The peer is opened under the lock, since opening must not wait either. */
  async function lockedPeer() {
    const home = scratchHome()
    const databaseUrl = kind === 'PostgreSQL' ? await scratchSchema() : undefined
    const author = await createPeer({ home, databaseUrl })
    await author.importPacket(packet('kiln', { problem, fix: 'Open the vent' }))
    onTestFinished(() => author.close())

    const holder = await (databaseUrl
      ? openPostgresStore(databaseUrl)
      : openSqliteStore(join(home, 'store.db')))
    const release = await new Promise((locked) => holder.write(() => new Promise((end) => locked(end))))
    const { logger, lines } = capturedLog()
    const peer = await createPeer({ home, databaseUrl, logger })
    onTestFinished(async () => {
      release()
      await Promise.all([holder.close(), peer.close()])
    })
    return { peer, release, lines, served: async () => (await author.show('kiln')).served }
  }

  testHere('every read answers, and its serving is counted once the lock is free', async () => {
    const { peer, release, lines, served } = await lockedPeer()
    expect((await peer.search(problem)).items).toHaveLength(1)
    expect((await peer.recall(problem)).lessons).toHaveLength(1)
    expect((await peer.recall()).lessons).toHaveLength(1)
    expect(await peer.fetch('kiln')).toMatchObject({ id: 'kiln' })
    expect(await peer.list()).toHaveLength(1)
    expect((await peer.exportPackets()[Symbol.asyncIterator]().next()).value.value.id).toBe('kiln')
    expect((await peer.show('kiln')).served).toBeNull()

    release()
    await vi.waitFor(async () => expect(await served()).toMatchObject({ times: 4 }), 10_000)
    expect(lines).toEqual([])
  })

  testHere('closing drops the count, and says so', async () => {
    const { peer, lines } = await lockedPeer()
    await peer.search(problem)
    await peer.close()
    expect(lines).toMatchObject([{ err: { message: 'another process holds the write lock' } }])
  })

  testHere("a read does not queue behind the peer's own write, which is kept through a close", async () => {
    const { peer, release, served } = await lockedPeer()
    const learning = peer.learn({ problem: 'The glaze cracks', fix: 'Cool it slowly' })
    expect((await peer.search(problem)).items).toHaveLength(1)
    const closing = peer.close()
    release()
    await Promise.all([learning, closing])
    expect(await served()).toMatchObject({ times: 1 })
  })
})
