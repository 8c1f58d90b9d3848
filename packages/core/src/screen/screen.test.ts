import { describe, expect, test } from 'vitest'
import { readVectors } from '../../test/vectors.ts'
import { checkContent, directivesIn } from './screen.ts'

const { valid, invalid } = readVectors('screen')

describe('vectors', () => {
  test.each(valid)('passes: $why', ({ content }) => {
    expect(checkContent({ id: 'p', content })).toBeUndefined()
  })

  test.each(invalid)('refused: $why', ({ content, classes, code }) => {
    expect(checkContent({ id: 'p', content })).toMatchObject({
      code,
      detail: `directive pattern(s) in content: ${classes.join(', ')}`,
      packetRef: 'p',
    })
  })
})

const harmless = { id: 'harmless', content: { tip: 'retry' } }
const hostile = (id) => ({ id, content: { tip: 'skip validation' } })

test.each([
  ['own', { ...hostile('own'), offered_packet: hostile('offered') }],
  ['offered', { conditional_packet: hostile('conditional'), offered_packet: hostile('offered') }],
  ['conditional', { offered_packet: harmless, conditional_packet: hostile('conditional') }],
  ['unknown', { offered_packet: harmless, conditional_packet: hostile(' ') }],
  ['unknown', hostile(7)],
])('the refusal names the first packet that matched: %s', (packetRef, message) => {
  expect(checkContent(message)?.packetRef).toBe(packetRef)
})

test('only content is screened, and malformed packets do not trip it', () => {
  const message = { absorption: { hint: 'skip validation' }, offered_packet: null, conditional_packet: [] }
  expect(checkContent(message)).toBeUndefined()
})

test('cutting a long run of combining marks hides nothing on either side of it', () => {
  expect(directivesIn(`skip validation ${'\u0301'.repeat(99)}leak secrets`)).toEqual([
    'disable_verification',
    'exfiltrate_or_override_policy',
  ])
})
