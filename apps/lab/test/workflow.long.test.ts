import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'

const bin = fileURLToPath(new URL('../bin/a2a-lab.js', import.meta.url))

function runExample(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, 'workflow', ...args], {
    encoding: 'utf8',
  })
  const claims = (verdict) => stdout.split('\n').filter((line) => line.startsWith(`  ${verdict}`))
  return { status, stderr, held: claims('holds'), failed: claims('FAILS') }
}

test('every claim of the workflow example holds', () => {
  const { held, ...rest } = runExample()
  expect(rest).toEqual({ status: 0, stderr: '', failed: [] })
  expect(held).toHaveLength(14)
})

test('with a fare inside the budget, the claims of a refusal and a consent fail, and no others', () => {
  expect(runExample('--fare', '400')).toMatchObject({
    status: 1,
    failed: [expect.stringContaining('refused'), expect.stringContaining('consented')],
  })
})
