import { expect, test } from 'vitest'
import { sandbox } from './harness.ts'

test('a backup is restored into a new home, and neither command overwrites unasked', async () => {
  const { run, json } = sandbox()
  await run(['learn', '--problem', 'The kiln overheats', '--fix', 'Open the damper'])
  const { fingerprint } = await json('backup', 'saved.db')
  const [again, inPlace, restored] = await Promise.all([
    run(['backup', 'saved.db']),
    run(['restore', 'saved.db']),
    json('restore', 'saved.db', '--home', 'new'),
  ])
  expect(again).toMatchObject({ status: 1, stderr: 'a2a: saved.db exists already; --force replaces it\n' })
  expect(inPlace).toMatchObject({ status: 1, stderr: expect.stringContaining('holds a store already') })
  expect(restored).toMatchObject({ fingerprint, rows: { lessons: 1 } })
  expect((await json('search', 'kiln overheats', '--home', 'new')).items).toHaveLength(1)
})
