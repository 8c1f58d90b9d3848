import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createDatabase } from '../src/sql/database.ts'
import { SqliteConnection } from '../src/sqlite/connection.ts'
import { openSqliteDatabase } from '../src/sqlite/database.ts'
import { openSqliteStore } from '../src/sqlite/open.ts'
import { candidatesContract } from './candidates-contract.ts'
import { emptyLocation, scratchFile } from './harness.ts'
import { storeContract } from './store-contract.ts'

async function openDatabase(path, migrations) {
  const database = await openSqliteDatabase(path, migrations)
  onTestFinished(() => database.close())
  return database
}

describe('the store contract on SQLite', () => {
  storeContract(() => {
    const path = scratchFile()
    return () => openSqliteStore(path)
  })
})

describe('SQLite', () => {
  const first = ['CREATE TABLE notes (text TEXT)', "INSERT INTO notes VALUES ('kept')"]
  const second = ['ALTER TABLE notes ADD COLUMN author TEXT']

  test('writes ahead and syncs in full', async () => {
    const database = await openDatabase(scratchFile(), [first])
    const settings = await database.write((sql) =>
      sql.get('SELECT * FROM pragma_journal_mode, pragma_synchronous'),
    )
    expect(settings).toEqual({ journal_mode: 'wal', synchronous: 2 })
  })

  test('repeatable writes that arrive together share a commit, up to a bound, and others have their own', async () => {
    const store = await openSqliteStore(scratchFile())
    onTestFinished(() => store.close())
    const sizes = []
    store.watchCommits(({ writes }) => sizes.push(writes))

    const count = (tx) => tx.counters.increment({ name: 'writes', sender: 'me' }, 0, 1000)
    const repeatable = Array.from({ length: 300 }, () => store.write(count, { isRepeatable: true }))
    const counts = await Promise.all([...repeatable, store.write(count), store.write(count)])
    expect(sizes).toEqual([256, 44, 1, 1])
    expect(counts).toEqual(Array.from({ length: 302 }, (_, index) => index + 1))
  })

  test('a full database fails the write as one to retry, and recovers', async () => {
    const database = await openDatabase(scratchFile(), [first])
    const insert = (text) => database.write((sql) => sql.run('INSERT INTO notes VALUES (?)', text))
    await database.write((sql) => sql.get('PRAGMA max_page_count = 10'))
    await expect(insert('x'.repeat(100_000))).rejects.toMatchObject({ code: 'store_unavailable' })
    await insert('small')
    expect(await database.reader.all('SELECT text FROM notes')).toEqual([{ text: 'kept' }, { text: 'small' }])
  })

  test('each migration runs once, even for stores that open together', async () => {
    const path = scratchFile()
    await Promise.all([openDatabase(path, [first]), openDatabase(path, [first])])
    const upgraded = await openDatabase(path, [first, second])
    expect(await upgraded.reader.all('SELECT * FROM notes')).toEqual([{ text: 'kept', author: null }])
  })

  test('a migration that fails leaves the earlier format', async () => {
    const path = scratchFile()
    await openDatabase(path, [first])
    await expect(openDatabase(path, [first, [...second, 'NOT SQL']])).rejects.toThrow(/syntax/)
    const { reader } = await openDatabase(path, [first])
    expect(await reader.all('SELECT * FROM notes')).toEqual([{ text: 'kept' }])
  })

  test('a store from a newer release is refused untouched', async () => {
    const path = scratchFile()
    await (await openDatabase(path, [first, second])).close()
    const before = readFileSync(path)
    await expect(openDatabase(path, [first])).rejects.toMatchObject({ code: 'store_too_new' })
    expect(readFileSync(path).equals(before)).toBe(true)
  })

  test('so is the write-ahead log that a newer release left in a crash', async () => {
    const [path, crashed] = [scratchFile(), scratchFile()]
    await openDatabase(path, [first, second])
    for (const end of ['', '-wal']) copyFileSync(path + end, crashed + end)
    await expect(openDatabase(crashed, [first])).rejects.toMatchObject({ code: 'store_too_new' })
    for (const end of ['', '-wal'])
      expect(readFileSync(crashed + end).equals(readFileSync(path + end))).toBe(true)
  })

  test('a queue of many writes waits out a held lock once, and not once for each', async () => {
    const path = scratchFile()
    const [holder, connection] = [0, 1].map(() => new SqliteConnection(path, { maxLockWaitMs: 5 }))
    onTestFinished(() => [holder, connection].map((each) => each.close()))
    await holder.begin()
    const commits = createDatabase(connection, connection, async () => {})
    const reports = []
    commits.watchCommits((report) => reports.push(report))

    const writes = await Promise.allSettled(Array.from({ length: 1000 }, () => commits.write(async () => {})))
    expect(new Set(writes.map(({ reason }) => reason?.code))).toEqual(new Set(['store_unavailable']))
    expect(reports).toMatchObject([{ isCommitted: false }])
    await holder.run('ROLLBACK')
    expect(await commits.write(async () => 'done')).toBe('done')
  })

  test('a file that is no database is named', async () => {
    const path = scratchFile()
    writeFileSync(path, 'These are my notes, and they are no database at all.'.repeat(20))
    await expect(openSqliteStore(path)).rejects.toMatchObject({
      code: 'store_unusable',
      message: `cannot use ${path}: file is not a database`,
    })
  })
})

describe('candidates on SQLite', () => candidatesContract(emptyLocation))
