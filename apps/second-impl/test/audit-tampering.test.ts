import { describe, expect, test } from 'vitest'
import { validExport, verdictOn } from './audit-support.ts'

const fileOf = (lines) => lines.map((line) => `${line}\n`).join('')
const renumbered = (lines) => lines.map((line, at) => line.replace(/"line":\d+/, `"line":${at + 1}`))
const changedAt = (text, at) => text.slice(0, at) + (text[at] === '1' ? '2' : '1') + text.slice(at + 1)

describe.each(['A rotation, a restart', 'Filtered by workflow'])('%s', (why) => {
  const lines = validExport(why).trimEnd().split('\n')

  test.each(lines.map((line, at) => [at + 1, line]))('line %i', async (place, line) => {
    const at = place - 1
    const faultIn = (tampered) => verdictOn(fileOf(tampered))

    // The middle of each part of a JWS, of each hash and of each line of a checkpoint, and the size.
    const spots = [...line.matchAll(/[\w+/-]{40,}|(?<="size":)\d/g)].map(
      ({ index, 0: run }) => index + (run.length >> 1),
    )
    expect(spots.length).toBeGreaterThanOrEqual(3)
    for (const spot of spots) {
      expect(await faultIn(lines.with(at, changedAt(line, spot)))).toMatchObject({
        valid: false,
        line: place,
      })
    }

    expect(await faultIn(lines.slice(0, at))).toMatchObject({ line: place, code: 'truncated' })
    expect(await faultIn(lines.toSpliced(at, 1))).toMatchObject({ valid: false, line: place })

    const dropped = lines.toSpliced(at, 1)
    const doubled = lines.toSpliced(at, 0, line)
    const swapped = dropped.toSpliced(at === 0 ? 1 : at - 1, 0, line)
    for (const moved of [dropped, doubled, swapped])
      expect((await faultIn(renumbered(moved))).valid).toBe(false)
  })
})
