import { expect, test } from 'vitest'
import { validExport, verdictOn } from './audit-support.ts'

test.each(['One epoch', 'Filtered by workflow'])(
  '%s: a bit flipped in any byte is found, at its line',
  async (why) => {
    const bytes = Buffer.from(validExport(why))
    let line = 1
    for (const [at, byte] of bytes.entries()) {
      const verdict = await verdictOn(bytes.with(at, byte ^ (1 << (at % 8))))
      expect(verdict, `byte ${at}`).toMatchObject({ valid: false, line })
      if (byte === 0x0a) line++
    }
  },
  120_000,
)
