import { expect, test } from 'vitest'
import { packet, sandbox } from './harness.ts'

const savedOnWindows = (text) => Buffer.from(`\ufeff${text.replace(/.{64}/g, '$&\r\n')}`, 'utf16le')

test('a stranger is told what it lacks, gets a grant and a consent, and loses both to a revocation', async () => {
  const [hub, ann] = [sandbox(), sandbox()]
  const [{ url }, keys] = await Promise.all([
    hub.serve('--trust-root', 'self'),
    ann.run(['identity', '--jwks']),
  ])
  const send = (...more) => ann.run(['send', ann.file('packet.json', packet('a')), '--to', url, ...more])

  const [refused, issued] = await Promise.all([
    send(),
    hub.run([
      'grant',
      'issue',
      '--to',
      hub.file('ann.json', keys.stdout),
      '--action',
      'a2a.offer',
      '--arg',
      'type=failure_mode',
    ]),
  ])
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('a2a grant issue') })
  expect(issued.stdout).toMatch(/^[\w.-]+\n$/)

  const grant = ann.file('ann.grant', savedOnWindows(issued.stdout))
  expect(await send('--grant', grant)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('consent_required'),
    stderr: expect.stringContaining('has been asked'),
  })
  const [{ id, expires_at }] = await hub.json('grant', 'requests')
  expect((await hub.run(['grant', 'requests'])).stdout.match(/until .*/g)).toEqual([`until ${expires_at}`])
  await hub.run(['grant', 'consent', id])
  expect(await send('--grant', grant)).toMatchObject({ status: 0 })

  await hub.run(['grant', 'revoke', '-'], { input: issued.stdout })
  expect((await send('--grant', grant)).stdout).toContain('unauthorized: revoked')
})
