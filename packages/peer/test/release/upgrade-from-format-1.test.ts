import { join } from 'node:path'
import { openSqliteStore } from '@a2a/absorption-store'
import { tamper } from '@a2a/absorption-store/test/sqlite-harness.ts'
import { signStatement } from '@a2a/crypto/jws'
import { expect, test } from 'vitest'
import { statementTypes } from '../../src/context/wire.ts'
import { openPeer } from '../harness.ts'
import { identityIn } from '../network-harness.ts'
import { storedFile, unpacked } from './formats.ts'
import { settings } from './used-home.ts'

const { lessons } = JSON.parse(storedFile('1', 'expected.json')).contents
const shared = lessons.find(({ shares }) => shares.length === 2)

function changedHome(statementFor) {
  const home = unpacked('1', 'store.db', 'identity.json')
  tamper(join(home, 'store.db'), statementFor(home))
  return home
}

const open = (home) => openPeer({ ...settings, home, databaseUrl: undefined })

test.each([
  ['rolled_back: the agreement that it came with has ended', 'agreement_ended'],
  ['rolled_back: by the operator (the agreement that it came with has ended)', 'rolled_back'],
  ['isolated: content_policy: bypass_isolation', 'held_by_screen'],
  ['declined: by the operator', 'declined'],
  ['expired: its time to wait ran out', 'expired'],
])('the reason "%s" gets the code %s', async (reason, code) => {
  const peer = await open(
    changedHome(() => `UPDATE lessons SET reason = '${reason}' WHERE packet_id = 'undone'`),
  )
  expect(await peer.show('undone')).toMatchObject({ reason, reason_code: code })
})

test('a lesson that a peer refused for its id is shared again as a copy', async () => {
  const verdict = JSON.stringify({ status: 'rejected', said: 'id_conflict: taken', at: '', revision: 0 })
  const refuse = `UPDATE shares SET record = json_set(record, '$.verdict', json('${verdict}'),
    '$.sent', json('{"hop_limit":3,"is_nested":false}')) WHERE delta_id = '${shared.delta_id}'`
  const peer = await open(changedHome(() => refuse))
  expect(await peer.share([shared.id], { to: ['ann'] })).toMatchObject([{ supersedes: shared.id }])
})

test('an erasure that was kept as a retraction is carried out by the first sync, and then forgotten', async () => {
  const home = changedHome((folder) => {
    const statement = signStatement(identityIn(folder), statementTypes.retraction, {
      id: shared.id,
      erase: true,
    })
    return `INSERT INTO retractions VALUES ('${shared.id}', 'local', '${statement}')`
  })
  const store = await openSqliteStore(join(home, 'store.db'))
  expect(await store.retractions.pendingErasures()).toEqual([{ author: 'local', id: shared.id }])
  const peer = await open(home)
  await peer.sync()
  expect((await peer.show(shared.id)).erased_at).toBeDefined()
  expect(await store.retractions.pendingErasures()).toEqual([])
  await store.close()
})
