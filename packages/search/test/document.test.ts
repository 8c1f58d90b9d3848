import { expect, test } from 'vitest'
import { toSearchDocument } from '../src/index.ts'
import { packetWith } from './harness.ts'

test('the headline is the title, and the body holds every value but no key', () => {
  expect(
    toSearchDocument(packetWith({ problem: 'disk full', title: 'quota', steps: ['trim log'] })),
  ).toMatchObject({
    head: 'quota',
    body: expect.toSatisfy((body) => body.split(' ').sort().join(' ') === 'disk full log quota trim'),
  })
})

test('without a title, the headline is the line that names the error', () => {
  const problem = 'npm start\n    at boot (/srv/error.js:3:1)\n\x1b[31mfatal: disk full\x1b[0m'
  expect(toSearchDocument(packetWith({ problem })).head).toBe('fatal disk full')
})

test('only a packet with an expiry may expire', () => {
  expect(toSearchDocument(packetWith({})).may_expire).toBe(0)
  expect(toSearchDocument(packetWith({}, { expiry: { ttl: 60 } })).may_expire).toBe(1)
})
