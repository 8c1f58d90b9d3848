import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { exportLog, verifyExport } from '../src/index.ts'
import { memoryStorage } from '../src/storage/memory.ts'
import {
  allow,
  collect,
  deny,
  epochId,
  eventfulLog,
  fileOf,
  first,
  logOf,
  renumber,
  rotated,
  stranger,
} from './fixtures.ts'

const log = await eventfulLog()
const verify = (lines, keys = rotated) => verifyExport(fileOf(lines), keys)

describe.each([
  ['whole', await log.lines()],
  ['filtered', await log.lines({ filter: { asker: 'bob' } })],
])('a %s export', (_, lines) => {
  const swap = (a, b) => lines.with(a, lines[b]).with(b, lines[a])
  const each = [...lines.keys()]

  test('verifies in chunks of any size', async () => {
    const bytes = Buffer.from(`\ufeff${lines.join('\r\n')}\r\n`)
    for (const size of [2, 61, 4096]) {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      )
      expect((await verifyExport(chunks, rotated)).ok).toBe(true)
    }
  })

  test.each(each)(
    'fails on the line where a character is changed, added or dropped: index %i',
    async (index) => {
      const text = lines[index]
      // Most of a line is base64, so its two ends get a share of their own.
      const place = fc.oneof(
        fc.nat(text.length - 1),
        fc.nat(30),
        fc.nat(30).map((back) => text.length - 1 - back),
      )
      await fc.assert(
        fc.asyncProperty(
          fc.noBias(place),
          fc.nat(1),
          fc.constantFrom('', ...'Ab19_ ".,\\é\0'),
          async (at, cut, put) => {
            const changed = text.slice(0, at) + put + text.slice(at + cut)
            fc.pre(changed !== text)
            expect(await verify(lines.with(index, changed))).toMatchObject({ ok: false, line: index + 1 })
          },
        ),
        { seed: index, numRuns: 25 },
      )
    },
  )

  test('fails at the place where any line is dropped, repeated or moved, or the file is cut', async () => {
    for (const index of each) {
      const cases = [
        [lines.toSpliced(index, 1), index + 1],
        [lines.toSpliced(index, 0, lines[index]), index + 2],
        [lines.slice(0, index), index + 1],
        ...each.slice(index + 1).map((other) => [swap(index, other), index + 1]),
      ]
      for (const [changed, line] of cases) {
        expect(await verify(changed)).toMatchObject({ ok: false, line })
        expect((await verify(renumber(changed))).ok).toBe(false)
      }
    }
  })
})

test('the summary tells of restarts, outcomes and broken promises', async () => {
  const { summary } = await verify(await log.lines())
  expect(summary).toMatchObject({
    issuer: first.fingerprint,
    isCurrentKey: true,
    outcomes: {
      epoch_opened: 2,
      allow: 1,
      deny: 2,
      admitted: 3,
      started: 2,
      resumed: 1,
      completed: 1,
      folded: 1,
    },
    foldedRefusals: 900,
    epochs: [
      { epoch: epochId(1), size: 8, isRestart: false },
      {
        epoch: epochId(2),
        size: 5,
        isRestart: true,
        reason: 'restored',
        previous: { epoch: epochId(1), size: 8 },
      },
    ],
    promises: {
      broken: [
        { id: 'b', state: 'never_ended' },
        { id: 'c', state: 'never_started' },
      ],
    },
  })
})

test('an export from before a rotation verifies, and says so', async () => {
  expect(await verify(await (await logOf(allow)).lines())).toMatchObject({ summary: { isCurrentKey: false } })
})

test("it takes all the issuer's keys, in their order", async () => {
  const lines = await log.lines()
  const backwards = { fingerprint: rotated.current.id, keys: rotated.keys.toReversed() }
  expect(await verify(lines, stranger)).toMatchObject({ line: 1, code: 'unknown_key' })
  expect(await verify(lines, first)).toMatchObject({ line: 1, code: 'unknown_key' })
  expect(await verify(lines, backwards)).toMatchObject({ line: 1, code: 'wrong_issuer' })
})

test('an endless line is given up, and UTF-16 is named', async () => {
  function* endless() {
    for (;;) yield 'x'.repeat(1000)
  }
  expect(await verifyExport(endless(), first)).toMatchObject({ line: 1, code: 'line_too_long' })
  const utf16 = Buffer.from(`\ufeff${fileOf(await log.lines())}`, 'utf16le')
  expect((await verifyExport(utf16, rotated)).detail).toContain('UTF-16')
})

test('records that come during an export are left out of it', async () => {
  for (const filter of [{}, { outcome: 'deny' }]) {
    const growing = await logOf(deny)
    const stream = exportLog(growing, { filter, select: () => growing.records.map(({ jws }) => jws) })
    const { value: header } = await stream.next()
    await growing.add(deny)
    expect(await verifyExport([header, ...(await collect(stream))], first)).toMatchObject({
      summary: { records: 2 },
    })
  }
})

test('records that the caller selects make the same export as a scan', async () => {
  const filter = { outcome: 'deny' }
  const denials = ({ epoch }) =>
    log.records
      .filter(({ claims }) => claims.epoch === epoch && claims.outcome === 'deny')
      .map(({ jws }) => jws)
  expect(await log.lines({ filter, select: denials })).toEqual(await log.lines({ filter }))
  await expect(log.lines({ filter, select: (at) => [...denials(at), ...denials(at)] })).rejects.toMatchObject(
    { code: 'corrupt_log' },
  )
})

test('a faulty filter and an empty log are refused before any line', async () => {
  await expect(exportLog(log, { filter: { peer: 'bob' } }).next()).rejects.toMatchObject({
    code: 'invalid_filter',
  })
  await expect(exportLog({ identity: first, storage: memoryStorage() }).next()).rejects.toMatchObject({
    code: 'empty_log',
  })
})
