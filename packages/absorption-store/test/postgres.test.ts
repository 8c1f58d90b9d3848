import { dirname } from 'node:path'
import { lexicalRanker } from '@a2a/search'
import { expect, onTestFinished, test, vi } from 'vitest'
import { parseAddress } from '../src/postgres/address.ts'
import { openPostgresStore } from '../src/postgres/open.ts'
import { candidatesContract } from './candidates-contract.ts'
import { addLesson, cause, emptyLocation, note, openAt } from './harness.ts'
import { clusterUrl, onPostgres, query, scratchName, scratchSchema, urlWith } from './postgres-harness.ts'
import { storeContract } from './store-contract.ts'

if (!clusterUrl)
  process.stderr.write('Skipped: the tests on PostgreSQL, which the script test:postgres runs\n')

test.each([
  '',
  'hunter2',
  'mysql://me:hunter2@127.0.0.1/a2a',
  'postgres://me:hunter2@127.0.0.1:port/a2a',
  'postgres://localhost:1/hunter2@127.0.0.1/a2a',
  'postgres://localhost:1#hunter2@127.0.0.1/a2a',
  'postgres://me@127.0.0.1:1/a2a&password=hunter2',
  'postgres://me@127.0.0.1:1/a2a\nhunter2',
  'postgres://me:hunter2%@127.0.0.1:1/a2a',
  'postgres://me:hunter2%ff@127.0.0.1:1/a2a',
  'postgres://me:hunter2@127.0.0.1/a2a?port=x',
])('the URL %j is refused, and not quoted', async (url) => {
  const error = await openPostgresStore(url).catch((thrown) => thrown)
  expect(error).toMatchObject({ code: 'invalid_url', message: expect.not.stringContaining('hunter2') })
})

test.each([
  ['postgresql://me:hunter2@[::1]:1/a2a?sslmode=verify-full', 'postgres://me@[::1]:1/a2a'],
  ['postgres://me@db/a2a?password=hunter2', 'postgres://me@db/a2a'],
  ['postgres://me@/a2a?host=/run/db&port=1', 'postgres://me@%2Frun%2Fdb:1/a2a'],
])('the URL %j is shown as %j', (url, label) => {
  expect(parseAddress(url)).toEqual({ url, label })
})

onPostgres('the store contract on PostgreSQL', () => {
  storeContract(async () => {
    const url = await scratchSchema()
    return () => openPostgresStore(url)
  })
})

onPostgres('opening PostgreSQL', () => {
  test('replicas that start together migrate once, and agree on one key', async () => {
    const databaseUrl = await scratchSchema()
    const stores = await Promise.all(Array.from({ length: 6 }, () => openAt({ databaseUrl })))
    expect(new Set(stores.map(({ keyring }) => keyring.current().text)).size).toBe(1)
    expect(await query(databaseUrl, 'SELECT version FROM migrations')).toEqual([
      { version: 1 },
      { version: 2 },
    ])
  })

  test("the first replica's home gives the key, and a later one's does not", async () => {
    const databaseUrl = await scratchSchema()
    const homes = [emptyLocation(), emptyLocation()]
    const [first] = await Promise.all(homes.map(async (home) => (await openAt(home)).keyring.current().text))
    for (const { path } of homes)
      expect((await openAt({ databaseUrl }, { home: dirname(path) })).keyring.current().text).toBe(first)
  })

  test('a store from a newer release is refused untouched, also by a replica that is running', async () => {
    const databaseUrl = await scratchSchema()
    const running = await openAt({ databaseUrl })
    await query(databaseUrl, 'INSERT INTO migrations VALUES (99)')
    await expect(note(running)).rejects.toMatchObject({ code: 'store_too_new' })
    await query(databaseUrl, 'DELETE FROM own_key')
    await expect(openAt({ databaseUrl })).rejects.toMatchObject({ code: 'store_too_new' })
    expect(await query(databaseUrl, 'SELECT 1 FROM events UNION SELECT 1 FROM own_key')).toEqual([])
  })

  test("another program's tables are left alone", async () => {
    for (const table of ['migrations', 'events']) {
      const databaseUrl = await scratchSchema()
      await query(databaseUrl, `CREATE TABLE ${table} (name text)`)
      await expect(openAt({ databaseUrl })).rejects.toMatchObject({ code: 'store_unusable' })
      expect(
        await query(databaseUrl, 'SELECT 1 FROM pg_tables WHERE schemaname = current_schema()'),
      ).toHaveLength(1)
    }
  })

  test('a wrong password, database or encoding is one line with no password in it', async () => {
    const latin = scratchName()
    await query(clusterUrl, `CREATE DATABASE ${latin} TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'`)
    onTestFinished(() => query(clusterUrl, `DROP DATABASE ${latin} WITH (FORCE)`))
    const { username, host } = new URL(clusterUrl)
    for (const [parts, why] of [
      [
        { pathname: 'postgres', password: 'hunter2' },
        `password authentication failed for user "${username}"`,
      ],
      [{ pathname: 'a2a_absent' }, 'database "a2a_absent" does not exist'],
      [{ pathname: latin }, "its encoding is LATIN1; create the database with ENCODING 'UTF8'"],
    ]) {
      await expect(openPostgresStore(urlWith(clusterUrl, parts))).rejects.toMatchObject({
        code: 'store_unusable',
        message: `cannot use postgres://${username}@${host}/${parts.pathname}: ${why}`,
      })
    }
  })
})

onPostgres('the shared key', () => {
  test('is rotated with its write or not at all, and signs the next record of any replica', async () => {
    const databaseUrl = await scratchSchema()
    const [one, writing, idle] = await Promise.all([1, 2, 3].map(() => openAt({ databaseUrl })))
    const first = one.keyring.current().text
    const undone = one.write(async (tx) => {
      await tx.rotateKey()
      throw new Error(one.keyring.current().text)
    })
    await expect(undone).rejects.toThrow(new Error(first))
    expect(one.keyring.current().text).toBe(first)

    await Promise.all([one, one, writing].map((store) => store.write((tx) => tx.rotateKey())))
    const { current, keys } = await one.write((tx) => tx.rotateKey())
    expect([keys.length, one.keyring.current().current.id]).toEqual([5, current.id])
    await note(writing)
    const [{ record }] = await one.events.list()
    expect(JSON.parse(Buffer.from(record.split('.')[0], 'base64url')).kid).toBe(current.id)
    await vi.waitFor(() => expect(idle.keyring.current().current.id).toBe(current.id), { timeout: 20_000 })
  })
})

onPostgres('search on PostgreSQL', () => {
  test('picks and scores as SQLite does, where the limit cuts and after removals', async () => {
    let seed = 1
    const below = (bound) => {
      seed = (seed * 48_271) % 2_147_483_647
      return seed % bound
    }
    const words = (count) => Array.from({ length: count }, () => `w${below(1 + below(150))}x`).join(' ')
    const tips = Array.from({ length: 300 }, () => `${words(2 + below(6))}\n${words(below(60))}`)
    const queries = Array.from({ length: 40 }, () => words(1 + below(6)))

    const answers = []
    for (const location of [emptyLocation(), emptyLocation(await scratchSchema())]) {
      const store = await openAt(location)
      await Promise.all(
        tips.map((tip, at) => addLesson(store, `l${at}`, tip, at % 5 ? {} : { project: `p${at % 2}` })),
      )
      await store.write(async ({ lessons }) => {
        for (let at = 0; at < 300; at += 7)
          await lessons.update(
            `delta-l${at}`,
            { status: 'rolled_back', reason: 'by hand', reason_code: 'rolled_back' },
            cause,
          )
      })
      const rank = lexicalRanker(store.terms)
      answers.push(await Promise.all(queries.map((text) => rank(text, { project: 'p1', limit: 8 }))))
    }
    expect(answers[0].flat().length).toBeGreaterThan(100)
    expect(answers[1]).toEqual(answers[0])
  })
})

onPostgres('candidates on PostgreSQL', () =>
  candidatesContract(async () => ({ databaseUrl: await scratchSchema() })),
)
