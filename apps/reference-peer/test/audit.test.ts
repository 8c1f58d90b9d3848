import { existsSync } from 'node:fs'
import { createPeer } from '@a2a/peer'
import { expect, test } from 'vitest'
import { sandbox } from './harness.ts'

test('an auditor with no home verifies an export or a record, and is shown the line that was changed', async () => {
  const [operator, auditor] = [sandbox(), sandbox()]
  const peer = await createPeer({ home: operator.home })
  const refusal = await peer.audit.record({ outcome: 'deny', action: 'refund', asker: 'billing' })
  const commitment = { id: 'p1', deadline_ms: 1 }
  await peer.audit.record({ outcome: 'admitted', action: 'refund', asker: 'billing', commitment })
  await peer.rotateKey()
  const jwks = auditor.file('keys.json', peer.audit.jwks())
  await peer.close()

  const { stdout: exported } = await operator.run(['audit', 'export'])
  const verify = (input) => auditor.run(['audit', 'verify', '-', '--jwks', jwks], { input })
  const [whole, dropped, record] = await Promise.all([
    verify(Buffer.from(`\ufeff${exported.replaceAll('\n', '\r\n')}`, 'utf16le')),
    verify(exported.split('\n').toSpliced(2, 1).join('\n')),
    verify(refusal.replace(/.{76}/g, '$&\n')),
  ])
  expect(whole).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('Broken promise p1: never_started'),
  })
  expect(dropped).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^a2a: standard input, line 3: line_number/),
  })
  expect(record).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^The record verifies: deny/),
    stderr: expect.stringContaining('retired key'),
  })
  expect(existsSync(auditor.home)).toBe(false)
})
