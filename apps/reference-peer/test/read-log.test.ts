import { expect, test } from 'vitest'
import { keptBytes, readLog } from '../src/read-log.ts'

async function* inChunks(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size)
}

const encodings = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
}

test.each(Object.entries(encodings))('a log in %s keeps its ends, however long', async (_, encode) => {
  for (const short of ['', 'Error: 窯 🔥']) expect(await readLog(inChunks(encode(short), 1))).toBe(short)

  const log = `make: starting\n${'窯の温度が高すぎます🔥\n'.repeat(400_000)}Error: ENOSPC`
  const text = await readLog(inChunks(encode(log), 65_537))
  expect(encode(text).length).toBeLessThanOrEqual(4 * keptBytes)
  expect([text.slice(0, 4000), text.slice(-12_000)]).toEqual([log.slice(0, 4000), log.slice(-12_000)])
})

test('bytes that are no text do not stop the search', async () => {
  expect(await readLog(inChunks(Buffer.from('Error: caf\xe9 closed', 'latin1'), 4))).toBe(
    'Error: caf\ufffd closed',
  )
})
