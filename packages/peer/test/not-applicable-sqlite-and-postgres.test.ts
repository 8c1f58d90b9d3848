import { join } from 'node:path'
import { openSqliteStore } from '@a2a/absorption-store'
import { onPostgres, scratchSchema } from '@a2a/absorption-store/test/postgres-harness.ts'
import { tamper } from '@a2a/absorption-store/test/sqlite-harness.ts'
import { describe, expect, test } from 'vitest'
import { backUpHome, moveHome, restoreHome } from '../src/backup.ts'
import { openPeer, packet, scratchHome } from './harness.ts'

const problem = 'Error: listen EADDRINUSE: address already in use :::3000'
const error = 'Error: listen EADDRINUSE: address already in use :::8080'
const content = { problem, fix: 'Free the port' }
const notApplicable = { outcome: 'not_applicable', error }

const servedFor = async (peer, query = error) => (await peer.search(query)).items

async function addCopy(peer, id) {
  await peer.deliver(packet(id, content))
  return peer.approve(id)
}

function suite(place) {
  test('a report holds for every copy, also for a later one, and any copy takes it back', async () => {
    const peer = await openPeer(await place())
    await addCopy(peer, 'one')
    await addCopy(peer, 'two')
    const [{ id: served }] = await servedFor(peer)
    await peer.feedback(served === 'one' ? 'two' : 'one', { outcome: 'not_applicable' })
    await addCopy(peer, 'three')
    expect(await servedFor(peer)).toEqual([])
    expect(await servedFor(peer, 'address already in use')).toHaveLength(1)
    expect(await peer.show('three')).toMatchObject({ inapplicable_errors: 1, feedback: { harmed: 0 } })

    await peer.feedback('three', { outcome: 'helped', error })
    expect(await servedFor(peer)).toHaveLength(1)
  })

  test('any number of reporters roll nothing back, and help with a question takes nothing back', async () => {
    const peer = await openPeer(await place())
    const { id } = await peer.learn(content)
    for (const reporter of ['ann', 'bob', 'cy', 'di']) await peer.feedback(id, { ...notApplicable, reporter })
    await servedFor(peer, 'address already in use')
    expect(await peer.feedback(id, { outcome: 'helped' })).toMatchObject({ status: 'active' })
    expect(await servedFor(peer)).toEqual([])
  })

  test('a report with no error is about the failure that a person last had explained', async () => {
    const peer = await openPeer(await place())
    const { id } = await peer.learn(content)
    const earlier = 'Error: listen EADDRINUSE: address already in use /tmp/app.sock'
    await servedFor(peer, earlier)
    await peer.search(error, { explain: true, isServing: false })
    await peer.feedback(id, { outcome: 'not_applicable' })
    expect(await servedFor(peer)).toEqual([])
    expect(await servedFor(peer, earlier)).toHaveLength(1)
  })

  test('erasure forgets the reports', async () => {
    const peer = await openPeer(await place())
    const { id } = await peer.learn(content)
    await peer.feedback(id, notApplicable)
    await peer.erase(id)
    expect((await peer.show(id)).inapplicable_errors).toBe(0)
  })

  test('a backup holds the reports', async () => {
    const [lost, restored, file] = [await place(), await place(), join(scratchHome(), 'backup.db')]
    const peer = await openPeer(lost)
    const { id } = await peer.learn(content)
    await servedFor(peer)
    await peer.feedback(id, notApplicable)
    await backUpHome(lost, file)
    await restoreHome(restored, file)
    await expectReportAndLastError(await openPeer(restored), id)
  })
}

async function expectReportAndLastError(peer, id) {
  expect(await servedFor(peer)).toEqual([])
  await peer.feedback(id, { outcome: 'helped' })
  expect(await servedFor(peer)).toHaveLength(1)
}

const inSqlite = () => ({ home: scratchHome(), databaseUrl: undefined })

describe('in SQLite', () => suite(inSqlite))

onPostgres('in PostgreSQL', () => {
  suite(async () => ({ home: scratchHome(), databaseUrl: await scratchSchema() }))

  test('a move takes the reports along', async () => {
    const [place, databaseUrl] = [inSqlite(), await scratchSchema()]
    const peer = await openPeer(place)
    const { id } = await peer.learn(content)
    await servedFor(peer)
    await peer.feedback(id, notApplicable)
    await peer.close()
    await moveHome(place.home, databaseUrl)
    await expectReportAndLastError(await openPeer({ databaseUrl }), id)
  })
})

test('a purge forgets the reports with the last copy, and not before', async () => {
  const store = await openSqliteStore(join(scratchHome(), 'store.db'))
  const peer = await openPeer({ store })
  const copies = [await addCopy(peer, 'one'), await addCopy(peer, 'two')]
  await peer.feedback('one', notApplicable)
  const audit = { actor: 'local', atMs: 1 }
  const left = []
  for (const { delta_id, content_digest } of copies) {
    await store.write(async ({ lessons }) => {
      await lessons.update(delta_id, { status: 'rejected' }, audit)
      await lessons.purge(2, audit)
    })
    left.push((await store.usage.inapplicableSignatures(content_digest)).length)
  }
  expect(left).toEqual([1, 0])
  await peer.close()
  await store.close()
})

test('a lesson is learned even if the look for others about its error fails', async () => {
  const place = inSqlite()
  const peer = await openPeer(place)
  const first = await peer.learn(content)
  expect((await peer.learn({ problem: error, fix: 'Wait' })).same_error_as).toMatchObject([{ id: first.id }])

  tamper(join(place.home, 'store.db'), 'DROP TABLE feedback')
  const learned = await peer.learn({ problem: error, fix: 'Choose another port' })
  expect([learned.status, learned.same_error_as]).toEqual(['active', undefined])
})
