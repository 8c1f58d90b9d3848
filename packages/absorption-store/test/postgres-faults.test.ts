import { randomBytes } from 'node:crypto'
import pg from 'pg'
import { expect, onTestFinished, test } from 'vitest'
import { parseAddress } from '../src/postgres/address.ts'
import { PostgresConnection } from '../src/postgres/connection.ts'
import { defaultTimeouts } from '../src/postgres/timeouts.ts'
import { createDatabase } from '../src/sql/database.ts'
import { addLesson, cause, note, openAt } from './harness.ts'
import { onPostgres, query, relayTo, scratchSchema } from './postgres-harness.ts'

const unavailable = { code: 'store_unavailable' }
const idsIn = async (store) => (await store.lessons.list({ first: 'oldest' }, 10)).map(({ id }) => id)

async function relayed(timeouts) {
  const databaseUrl = await scratchSchema()
  const direct = await openAt({ databaseUrl })
  const relay = await relayTo(databaseUrl)
  const store = await openAt({ databaseUrl: relay.url }, { timeouts })
  await addLesson(store, 'before')
  return { databaseUrl, relay, store, direct }
}

function connectionTo(url) {
  const connection = new PostgresConnection(parseAddress(url), defaultTimeouts)
  onTestFinished(() => connection.close())
  return connection
}

onPostgres('PostgreSQL in trouble', () => {
  test('a server that is away fails reads and writes as ones to retry, until it is back', async () => {
    const { relay, store } = await relayed()
    relay.isDown = true
    relay.cut()
    await expect(addLesson(store, 'lost')).rejects.toMatchObject(unavailable)
    await expect(idsIn(store)).rejects.toMatchObject(unavailable)
    await expect(openAt({ databaseUrl: relay.url })).rejects.toMatchObject(unavailable)
    relay.isDown = false
    await addLesson(store, 'after')
    expect(await idsIn(store)).toEqual(['before', 'after'])
  })

  test('so does one that has gone silent', async () => {
    const { relay, store } = await relayed({ connectMs: 2000, statementMs: 1000 })
    relay.isSilent = true
    const outcomes = await Promise.allSettled([addLesson(store, 'lost'), idsIn(store)])
    expect(outcomes).toMatchObject([{ reason: unavailable }, { reason: unavailable }])
    relay.isSilent = false
    await addLesson(store, 'after')
  })

  test('a session that the server ends in mid-write fails its whole batch', async () => {
    const { databaseUrl, store, direct } = await relayed()
    const end = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE application_name = current_schema() AND xact_start IS NOT NULL AND backend_xid IS NOT NULL`
    const batched = { write: (work) => store.write(work, { isRepeatable: true }) }
    const outcomes = await Promise.allSettled([
      addLesson(batched, 'lost'),
      batched.write(() => query(databaseUrl, end)),
    ])
    expect(outcomes).toMatchObject([{ reason: unavailable }, { reason: unavailable }])
    await addLesson(store, 'after')
    expect(await idsIn(direct)).toEqual(['before', 'after'])
  })

  test('a commit that is not answered is an error, though it took effect', async () => {
    const { relay, store, direct } = await relayed()
    relay.onSend = (text) => {
      if (text.includes('COMMIT\0')) relay.dropsAnswers = true
    }
    await expect(addLesson(store, 'unknown')).rejects.toMatchObject({
      ...unavailable,
      message: expect.stringContaining('may or may not have been committed'),
    })
    await note(direct)
    expect(await idsIn(direct)).toEqual(['before', 'unknown'])
  })

  test('a replica that freezes with the lock loses it, and its write', async () => {
    const { store, direct } = await relayed({ idleMs: 1500 })
    const frozen = store.write(async (tx) => {
      await tx.events.append({ ...cause, kind: 'stale' })
      await addLesson(direct, 'meanwhile')
    })
    await expect(frozen).rejects.toMatchObject(unavailable)
    await note(store)
    expect((await direct.events.list({ afterSeq: 2 })).map(({ seq, kind }) => [seq, kind])).toEqual([
      [3, 'active'],
      [4, 'noted'],
    ])
  })

  test('a wait for the lock has an end', async () => {
    const { databaseUrl, store } = await relayed({ lockMs: 100 })
    const holder = connectionTo(databaseUrl)
    await holder.begin()
    await expect(note(store)).rejects.toMatchObject(unavailable)
    await holder.run('ROLLBACK')
    await note(store)
  })

  test.each(['disk_full', 'read_only_sql_transaction'])(
    '%s is one to retry, and reads go on',
    async (condition) => {
      const { databaseUrl, store } = await relayed()
      await query(
        databaseUrl,
        `CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ${condition}; END';
       CREATE TRIGGER fail BEFORE INSERT ON search_postings EXECUTE FUNCTION fail()`,
      )
      await expect(addLesson(store, 'lost')).rejects.toMatchObject(unavailable)
      expect(await idsIn(store)).toEqual(['before'])
      await query(databaseUrl, 'DROP FUNCTION fail CASCADE')
      await addLesson(store, 'after')
    },
  )

  test('a key too long for an index fails its own write alone', async () => {
    const { store } = await relayed()
    const tooLong = addLesson(store, 'long', 'tip', { author: randomBytes(3000).toString('hex') })
    expect(await Promise.allSettled([tooLong, addLesson(store, 'after')])).toMatchObject([
      { reason: { code: 'invalid_text' } },
      { status: 'fulfilled' },
    ])
  })

  test('a write that hides a failed statement, or sent it ahead, is never announced', async () => {
    const url = await scratchSchema()
    await query(url, 'CREATE TABLE notes (text text PRIMARY KEY)')
    const connection = connectionTo(url)
    const database = createDatabase(connection, connection, async () => {})
    const insert = 'INSERT INTO notes VALUES (?)'
    await database.write((sql) => sql.run(insert, 'a'))

    for (const fail of [
      (sql) => sql.run(insert, 'a').catch(() => {}),
      (sql) => sql.runAhead(insert, 'a'),
      (sql) => sql.runAhead(insert, 'n\0l'),
    ])
      await expect(database.write((sql) => sql.run(insert, 'b').then(() => fail(sql)))).rejects.toThrow()
    await database.write((sql) => sql.run(insert, 'c'))
    expect(await query(url, 'SELECT * FROM notes')).toEqual([{ text: 'a' }, { text: 'c' }])
  })

  test("a write is synced and sees the last one, whatever the server's defaults", async () => {
    const lax = '%20-csynchronous_commit%3Doff%20-cdefault_transaction_isolation%3Dserializable&'
    const connection = connectionTo((await scratchSchema()).replace('&', lax))
    await connection.begin()
    expect(
      await connection.get(
        "SELECT current_setting('synchronous_commit') AS sync, current_setting('transaction_isolation') AS level",
      ),
    ).toEqual({ sync: 'on', level: 'read committed' })
  })

  test('a claim passes over a commitment that something else has locked', async () => {
    const { databaseUrl, store } = await relayed()
    const job = (scheduledAtMs) => ({ kind: 'job', sender: 'bob', scheduledAtMs, deadlineMs: cause.atMs + 1 })
    const [first, second] = await Promise.all(
      [1, 2].map((at) => store.write((tx) => tx.commitments.admit(job(at), cause))),
    )
    const outsider = new pg.Client(databaseUrl)
    onTestFinished(() => outsider.end())
    await outsider.connect()
    await outsider.query(`BEGIN; SELECT FROM commitments WHERE id = '${first.id}' FOR UPDATE`)
    expect((await store.write((tx) => tx.commitments.claim({ kinds: ['job'] }, 10, cause))).id).toBe(
      second.id,
    )
  })
})
