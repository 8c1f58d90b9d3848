import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openPeer, scratchHome } from './harness.ts'
import { importAbout } from './network-harness.ts'

test('an erasure leaves nothing in the unused parts of a file whose pages have been split and merged', async () => {
  const home = scratchHome()
  const peer = await openPeer({ home, databaseUrl: undefined })
  const word = (n) =>
    `zq${createHash('sha256')
      .update(`${n}`)
      .digest('hex')
      .replace(/[^a-d]/g, '')
      .slice(0, 12)}`
  const numbers = Array.from({ length: 400 }, (_, n) => n)
  const lessons = await Promise.all(
    numbers.map((n) => importAbout(peer, word(n), 'x'.repeat(1 + ((n * 37) % 500)))),
  )
  await Promise.all(
    numbers.map((n) => peer.rollback(lessons[(n * 151) % 400].id, { reason: 'r'.repeat((n * 53) % 400) })),
  )
  await Promise.all(numbers.slice(1).map((n) => peer.erase(lessons[n].id)))

  const bytes = readdirSync(home)
    .map((name) => readFileSync(join(home, name), 'latin1'))
    .join()
  expect(numbers.filter((n) => bytes.includes(word(n)))).toEqual([0])
})
