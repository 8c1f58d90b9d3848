import { expect, test } from 'vitest'
import { maxBodyBytes } from '../../src/limits.ts'
import { redactForSharing } from '../../src/redact/redact.ts'

const token = `${'ghp'}_${'aB3d'.repeat(9)}`

// Quadratic matching would take minutes on each of these.
test.each([
  'a',
  'a.',
  'a@',
  'eyJ-',
  '://a:',
  'authorization:',
  'curl -u ',
  '\x1b[0m',
  `-----BEGIN ${'PRIVATE'} KEY-----`,
  'mysql -pa1 ',
  "'mysql',",
  'mysql "',
  'echo a|',
  '<<<',
  'value=',
  'kind: Secret\ndata:\n a: b\n',
  '"data":{',
  'a2a-invite-eyJh ',
  'auth=("a","',
  'a:5432:',
  'connect a/',
  '%3D',
  'pw=',
])('a secret is found after a full body of %j', (unit) => {
  const { value } = redactForSharing(`${unit.repeat(maxBodyBytes / unit.length)}\n. ${token}`)
  expect(value).not.toContain(token)
  expect(value).toMatch(/\[redacted:(?!text)\w+\]$/)
})
