import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  appendFileSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { saveIdentity } from '@a2a/crypto'
import { afterAll, expect, test } from 'vitest'
import { createAuditLog, fileStorage, judgeCheckpoint, verifyExport } from '../src/index.ts'
import { withBuiltImports } from './built.ts'
import { allow, collect, deny, fileOf, first, logOf, many } from './fixtures.ts'

const folder = mkdtempSync(join(tmpdir(), 'a2a-audit-'))
afterAll(() => rmSync(folder, { recursive: true }))
let files = 0
const newPath = () => join(folder, `${files++}.log`)
const open = async (path, options = {}) =>
  createAuditLog({ identity: first, storage: await fileStorage(path), ...options })
const texts = (await logOf(allow, deny)).records.map(({ jws }) => jws)

/** Opens the file again, adds a record, and gives all that a verified export then holds. */
async function reopened(path) {
  const log = await open(path)
  await log.record(allow)
  const lines = await collect(log.export())
  await log.close()
  expect((await verifyExport(lines, first)).ok).toBe(true)
  return lines.flatMap((line) => JSON.parse(line).record ?? [])
}

/** A process of its own that runs `script` with `log` open on `path`. */
function writer(path, script, limits = ':') {
  const program = `
    import { createAuditLog, fileStorage } from '@a2a/audit'
    import { restoreIdentity } from '@a2a/crypto'
    const identity = restoreIdentity(${JSON.stringify(saveIdentity(first))})
    const log = await createAuditLog({ identity, storage: await fileStorage(${JSON.stringify(path)}) })
    const record = (count) => Promise.all(Array(count).fill(${JSON.stringify(allow)}).map(log.record))
    ${script}`
  const command = [
    '-c',
    `${limits}; exec "$@"`,
    'sh',
    process.execPath,
    '--input-type=module',
    '-e',
    withBuiltImports(program),
  ]
  const child = spawn('sh', command, { stdio: ['ignore', 'pipe', 'inherit'] })
  return { child, exited: once(child, 'exit'), output: createInterface({ input: child.stdout }) }
}

test('records of several epochs and pages are there after a reopening', async () => {
  const path = join(folder, 'new', 'audit.log')
  for (const restart of [undefined, 'restored']) {
    const log = await open(path, { restart })
    await Promise.all(many(300).map(log.record))
    await log.close()
  }
  expect(fileOf(await reopened(path))).toBe(readFileSync(path, 'utf8'))
  expect(statSync(path).mode & 0o077).toBe(0)

  const storage = await fileStorage(path)
  const [{ epoch }] = await storage.epochs()
  const lines = readFileSync(path, 'utf8').split('\n')
  expect(await storage.records(epoch, 250, 260)).toEqual(lines.slice(250, 260))
  expect(await storage.records(epoch, 299, 400)).toEqual(lines.slice(299, 301))
  expect(await storage.records('unknown', 0, 1)).toEqual([])
  await storage.close()
})

test.each([
  ['one byte of a record', texts[2].slice(0, 1), 2],
  ['all but one', texts[2].slice(0, -1), 2],
  ['zeros', '\0'.repeat(100_000), 2],
  ['half a record and zeros', texts[2].slice(0, 200).padEnd(4096, '\0'), 2],
  ['a whole record with no newline', texts[2], 3],
])('a last line of %s is survived', async (_, tail, whole) => {
  const path = newPath()
  writeFileSync(path, fileOf(texts.slice(0, 2)) + tail)
  const records = await reopened(path)
  expect(records.slice(0, -1)).toEqual(texts.slice(0, whole))
  expect(readFileSync(path, 'utf8')).toBe(fileOf(records))
})

test.each([
  ['line 2 .* is not a record', fileOf(texts.with(1, 'damaged'))],
  ['line 2 .* does not follow', fileOf(texts.toSpliced(1, 1))],
  ['line 1 .* is not a record', 'notes'],
])('other damage is refused, and the file is left as it is: %s', async (message, text) => {
  const path = newPath()
  writeFileSync(path, text)
  await expect(fileStorage(path)).rejects.toMatchObject({
    code: 'corrupt_log',
    message: expect.stringMatching(message),
  })
  expect(readFileSync(path, 'utf8')).toBe(text)
  rmSync(path)
  expect(await reopened(path)).toHaveLength(2)
})

test('a lost file opens a new epoch, which a witness notices', async () => {
  const path = newPath()
  const log = await open(path)
  await log.record(allow)
  const kept = await log.checkpoint()
  rmSync(path)
  await expect(log.record(allow)).rejects.toMatchObject({ code: 'log_changed' })
  await log.close()

  const again = await open(path)
  expect(judgeCheckpoint(kept.note, await again.proveConsistency(kept), first)).toMatchObject({
    verdict: 'new_epoch',
    unacknowledged: 2,
  })
  await again.close()
})

test('there is one writer, under any name, and one that ignores the lock is noticed', async () => {
  const [path, link] = [newPath(), newPath()]
  const log = await open(path)
  symlinkSync(path, link)
  for (const name of [path, link])
    await expect(fileStorage(name)).rejects.toMatchObject({ code: 'log_locked' })
  appendFileSync(path, 'more\n')
  await expect(log.record(allow)).rejects.toMatchObject({ code: 'log_changed' })
  await log.close()
})

test('a folder is no log', async () => {
  await expect(fileStorage(folder)).rejects.toMatchObject({ code: 'storage_failed' })
})

test('a writer that is killed holds the lock until then, and loses no record that it gave out', async () => {
  const path = newPath()
  const { child, exited, output } = writer(path, 'for (;;) console.log((await record(3))[2].jws)')
  const given = []
  output.on('line', (line) => given.push(line))
  try {
    await once(output, 'line')
    await expect(fileStorage(path)).rejects.toMatchObject({ code: 'log_locked' })
  } finally {
    child.kill('SIGKILL')
  }
  await exited
  expect(await reopened(path)).toEqual(expect.arrayContaining(given))
})

test('a write that finds no room is refused and taken back, and the next goes on', async () => {
  const path = newPath()
  const script = `
    await record(100).catch(({ code }) => console.log(code))
    console.log((await record(1))[0].claims.seq)`
  const { exited, output } = writer(path, script, 'ulimit -f 16')
  expect(await collect(output)).toEqual(['storage_failed', '1'])
  await exited
  expect(await reopened(path)).toHaveLength(3)
})
