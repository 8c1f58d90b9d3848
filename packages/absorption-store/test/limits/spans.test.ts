import fc from 'fast-check'
import { expect, test } from 'vitest'
import { addTimesToSpans, spansContain } from '../../src/limits/spans.ts'

test('every moment stays covered, by at most 32 spans in order', () => {
  const batches = fc.array(fc.array(fc.nat(100_000), { minLength: 1, maxLength: 50 }), { minLength: 1 })
  fc.assert(
    fc.property(batches, (all) => {
      const spans = all.reduce(addTimesToSpans, [])
      expect(all.flat().filter((ms) => !spansContain(spans, ms))).toEqual([])
      expect(spans.length).toBeLessThanOrEqual(32)
      expect(spans.flat()).toEqual(spans.flat().toSorted((a, b) => a - b))
    }),
    { seed: 1 },
  )
})

test('the gap of a one-hour jump outlasts a year of longer nights, and an hour of traffic after it', () => {
  const [minute, hour, day] = [60_000, 3_600_000, 86_400_000]
  const jumpAt = 365 * day
  const days = Array.from({ length: 366 }, (_, index) => index * day)
  const ahead = Array.from({ length: 3600 }, (_, index) => jumpAt + hour + index * 1000)
  const spans = [...days, ...ahead].reduce((earlier, ms) => addTimesToSpans(earlier, [ms]), [])
  expect(spansContain(spans, jumpAt + minute)).toBe(false)
})
