import { expect, onTestFinished, test } from 'vitest'
import { deferredWriteLimits } from '../src/sql/write-queue.ts'
import { SqliteConnection } from '../src/sqlite/connection.ts'
import { openSqliteDatabase } from '../src/sqlite/database.ts'
import { openFallback } from '../src/sqlite/read-fallback.ts'
import { scratchFile } from './harness.ts'
import { holdLock } from './lock-harness.ts'

const first = ['CREATE TABLE notes (text TEXT)', "INSERT INTO notes VALUES ('kept')"]
const second = ["ALTER TABLE notes ADD COLUMN author TEXT DEFAULT 'nobody'", 'CREATE TABLE tags (name TEXT)']

async function openDatabase(path, migrations) {
  const database = await openSqliteDatabase(path, migrations)
  onTestFinished(() => database.close())
  return database
}

test('an older store that is locked is read as if migrated, and the first write migrates it', async () => {
  const path = scratchFile()
  await openDatabase(path, [first])
  const release = await holdLock(path)
  const [writing, watching] = [
    await openDatabase(path, [first, second]),
    await openDatabase(path, [first, second]),
  ]
  for (const { reader } of [writing, watching]) {
    expect(await reader.all('SELECT * FROM notes')).toEqual([{ text: 'kept', author: 'nobody' }])
    expect(await reader.all('SELECT name FROM tags')).toEqual([])
  }

  const written = writing.write(async (sql) => {
    await sql.run("INSERT INTO tags VALUES ('new')")
    await sql.run("UPDATE notes SET author = 'Ann'")
  })
  await release()
  await written
  for (const { reader } of [writing, watching])
    expect(await reader.all('SELECT * FROM notes, tags')).toEqual([
      { text: 'kept', author: 'Ann', name: 'new' },
    ])
})

test('only so many deferred writes wait', async () => {
  const path = scratchFile()
  const database = await openDatabase(path, [first])
  const release = await holdLock(path)
  const write = () => database.write(async () => {}, { onDeferred() {} })
  const waiting = Array.from({ length: deferredWriteLimits.maxQueued }, write)
  await expect(write()).rejects.toThrow('too many writes')
  await release()
  await Promise.all(waiting)
})

test('the caller of a write that may be deferred goes on, even if one that may not joins the queue', async () => {
  const path = scratchFile()
  const database = await openDatabase(path, [first])
  const release = await holdLock(path)
  const writes = []
  await new Promise((onDeferred) => {
    writes.push(
      database.write(async () => 'deferred', { onDeferred }),
      database.write(async () => 'plain'),
    )
  })
  await release()
  expect(await Promise.all(writes)).toEqual(['deferred', 'plain'])
})

test('a connection with no lock notices a write, in the log and once that is folded in', async () => {
  const path = scratchFile()
  const database = await openDatabase(path, [first])
  const foldLog = () => database.reader.get('PRAGMA wal_checkpoint(TRUNCATE)')
  await foldLog()
  const fallback = await openFallback(path)
  onTestFinished(() => fallback.connection.close())
  expect([await fallback.connection.all('SELECT * FROM notes'), fallback.hasChanged()]).toEqual([
    [{ text: 'kept' }],
    false,
  ])

  await database.write((sql) => sql.run('INSERT INTO notes VALUES (?)', 'x'.repeat(9000)))
  expect(fallback.hasChanged()).toBe(true)
  await foldLog()
  expect(fallback.hasChanged()).toBe(true)
})

test('every connection asks macOS to flush the drive', async () => {
  const path = scratchFile()
  const database = await openDatabase(path, [first])
  const copying = new SqliteConnection(path)
  onTestFinished(() => copying.close())
  const settingsOf = (sql) => sql.get('SELECT * FROM pragma_fullfsync, pragma_checkpoint_fullfsync')
  const all = [database.write((sql) => settingsOf(sql)), settingsOf(database.reader), settingsOf(copying)]
  expect(await Promise.all(all)).toEqual(Array(3).fill({ fullfsync: 1, checkpoint_fullfsync: 1 }))
})
