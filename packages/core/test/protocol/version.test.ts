import { expect, test } from 'vitest'
import { parseJson } from '../../src/json/parse.ts'
import { formatRefusalReason } from '../../src/protocol/refusal.ts'
import { checkVersion } from '../../src/protocol/version.ts'

test.each([undefined, '0.3', '0.3.2', '0.4', '0.4.17', '00.04'])('version %j is accepted', (version) => {
  expect(checkVersion({ version })).toBeUndefined()
})

test.each(['0.2', '0.5', '0.40', '0.34', '1.4', '10.4', 'v0.4', '', '0.4.', '0.4.1.1', '0.4\n', '0.４'])(
  'version %j is refused and echoed',
  (version) => {
    expect(formatRefusalReason(checkVersion({ version }))).toBe(`unsupported_version: received ${version}`)
  },
)

test.each(['0.4', '1.0', 'null', 'true', 'NaN', '["0.4"]', '{}'])(
  '%s, which is no string, is refused',
  (text) => {
    expect(checkVersion({ version: parseJson(text) })?.detail).toBe(`received ${text}`)
  },
)

test('the reason stays under 200 characters', () => {
  for (const version of ['9'.repeat(10_000), Array(10_000).fill(1)]) {
    expect(formatRefusalReason(checkVersion({ version })).length).toBeLessThan(200)
  }
})
