import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

test("the README's example runs and prints what it says", () => {
  const [, example] = /```js\n(.*?)```/s.exec(
    readFileSync(new URL('../../../README.md', import.meta.url), 'utf8'),
  )
  const cwd = new URL('..', import.meta.url)
  const output = execFileSync(process.execPath, ['--input-type=module'], {
    input: example,
    cwd,
    encoding: 'utf8',
  })
  expect(output).toMatch(/^absorbed\n\[A2A untrusted content.*--legacy-peer-deps/s)
})
