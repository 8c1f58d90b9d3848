import { copyFileSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { backUpStore, restoreStore } from '../src/copy/lazy.ts'
import { SqliteConnection } from '../src/sqlite/connection.ts'
import { backupContract, backupOf, remember } from './backup-contract.ts'
import { addLesson, emptyLocation, note, openAt, scratchFile } from './harness.ts'
import { closeAndRelease } from './release-files.ts'

backupContract(emptyLocation, emptyLocation)

async function smallStore() {
  const from = emptyLocation()
  const store = await openAt(from)
  await addLesson(store, 'kiln')
  return { from, store }
}

test('a backup that is put back by hand is a restore too, once', async () => {
  const { from, store } = await smallStore()
  const to = emptyLocation()
  copyFileSync((await backupOf(from)).file, to.path)
  const restored = await openAt(to, { now: () => 1_000_000 })
  await note(restored)
  await note(await openAt(to, { now: () => 9_000_000 }))

  expect(restored.keyring.current().text).toBe(store.keyring.current().text)
  expect((await restored.log.epochs()).map(({ size }) => size)).toEqual([2, 3])
  expect([await remember(restored, 1060), await remember(restored, 1061)]).toEqual(['forgotten', 'fresh'])
})

test("another peer's key file is not replaced, even where it has signed nothing", async () => {
  const { from } = await smallStore()
  const { file } = await backupOf(from)
  const to = emptyLocation()
  const other = await openAt(to)
  const otherKey = other.keyring.current().text
  await closeAndRelease(other)

  await expect(restoreStore(to, file, { overwrite: true })).rejects.toThrow(/identity.json holds another key/)
  const byHand = { path: join(dirname(to.path), 'copy.db') }
  copyFileSync(file, byHand.path)
  await expect(openAt(byHand)).rejects.toThrow(/a backup with another key/)
  expect(other.keyring.current().text).toBe(otherKey)
})

test('a file is replaced only when asked, and only by a whole backup', async () => {
  const { from } = await smallStore()
  const file = scratchFile('backup.db')
  writeFileSync(file, 'earlier')
  await expect(backUpStore(from, file)).rejects.toMatchObject({ code: 'file_exists' })
  await expect(backUpStore(from, file, { overwrite: true, signal: AbortSignal.abort() })).rejects.toThrow()
  expect([readdirSync(dirname(file)), readFileSync(file, 'utf8')]).toEqual([['backup.db'], 'earlier'])

  await backUpStore(from, file, { overwrite: true })
  expect((await restoreStore(emptyLocation(), file)).rows.lessons).toBe(1)
  expect(readdirSync(dirname(file))).toEqual(['backup.db'])
  for (const own of [from.path, join(dirname(from.path), 'identity.json')])
    await expect(backUpStore(from, own, { overwrite: true })).rejects.toThrow(/one of the store's own files/)
})

test('a store whose key is lost or replaced is not copied, and is given no key', async () => {
  const { from, store } = await smallStore()
  const { file } = await backupOf(from)
  const before = readFileSync(file)
  const backUp = () => backUpStore(from, file, { overwrite: true })
  rmSync(join(dirname(from.path), 'identity.json'))
  await expect(backUp()).rejects.toThrow(/but the key is missing/)
  expect(readdirSync(dirname(from.path))).not.toContain('identity.json')

  const { fingerprint } = store.keyring.current()
  await expect(backUp()).rejects.toThrow(`but the key is ${fingerprint}`)
  expect(readFileSync(file).equals(before)).toBe(true)
})

test.each([
  ['a lesson', '"tip":"kiln"', '"tip":"kilt"'],
  ['a record', '.eyJ', '.fyJ'],
])('a backup in which %s has changed by one byte replaces nothing', async (_, was, is) => {
  const { from, store } = await smallStore()
  const { file } = await backupOf(from)
  await addLesson(store, 'later')
  writeFileSync(file, readFileSync(file, 'latin1').replaceAll(was, is), 'latin1')
  await expect(restoreStore(from, file, { overwrite: true })).rejects.toThrow(/do not match its checksum/)
  expect(await store.lessons.list({}, 10)).toHaveLength(2)
})

test('a log whose records do not fit its tree is not copied', async () => {
  const { from, store } = await smallStore()
  await Promise.all(Array.from({ length: 254 }, () => note(store)))
  const [{ epoch }] = await store.log.epochs()
  await store.log.saveSubtrees(epoch, 8, [{ index: 0, hash: 'A'.repeat(43) }])
  await expect(backupOf(from)).rejects.toMatchObject({ code: 'copy_mismatch' })
})

test('what is no whole backup of a known format is not restored', async () => {
  const { from } = await smallStore()
  const { file } = await backupOf(from)
  const restore = (path) => restoreStore(emptyLocation(), path)
  await expect(restore(from.path)).rejects.toMatchObject({ code: 'invalid_backup' })
  await expect(restore(`${file}.missing`)).rejects.toThrow(/there is no such file/)

  const editor = new SqliteConnection(file)
  await editor.run('INSERT INTO migrations VALUES (99)')
  editor.close()
  await expect(restore(file)).rejects.toMatchObject({ code: 'store_too_new' })
  truncateSync(file, 50_000)
  await expect(restore(file)).rejects.toMatchObject({ code: 'store_unusable' })
})
