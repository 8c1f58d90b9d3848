import { describe, expect, test } from 'vitest'
import { verifyExport } from '../src/index.ts'
import { compareWithNaiveTree } from './compare-trees.ts'
import { edit, fileOf, first, logOf, many, startMs, step } from './fixtures.ts'

test('a tree with three levels of tiles is the naive tree', async () => {
  const entries = Array.from({ length: 132_000 }, (_, index) => `entry ${index}`)
  await compareWithNaiveTree(entries, [65_535, 65_536, 65_537, 65_792, 131_072, 132_000])
})

describe('a long export', async () => {
  const long = await logOf(
    ...many(300).map((decision, index) => ({ ...decision, outcome: `outcome_${index}` })),
    ...many(1001).map((_, index) => step('admitted', `job-${index}`, { deadline_ms: startMs - 1 })),
  )
  const lines = await long.lines()

  test('has a bounded summary', async () => {
    const { summary } = await verifyExport(fileOf(lines), first)
    expect(Object.keys(summary.outcomes)).toHaveLength(257)
    expect(summary.outcomes['*']).toBe(1302 - 256)
    expect([summary.promises.counts.never_started, summary.promises.broken.length]).toEqual([1001, 1000])
  })

  test.each([3, 200, 1300])('names a bad signature on line %i, and reads little further', async (line) => {
    const record = JSON.parse(lines[line - 1]).record.slice(0, -86) + long.records[0].jws.slice(-86)
    let read = 0
    function* source() {
      for (const text of edit(lines, line, { record })) yield ++read && `${text}\n`
    }
    expect(await verifyExport(source(), first)).toMatchObject({ line, code: 'bad_signature' })
    expect(read).toBeLessThanOrEqual(line + 256)
  })
})
