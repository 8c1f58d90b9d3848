import { describe, test } from 'vitest'
import { launchPeer } from '../src/launch/launch-peer.ts'
import { oddPeer, secondPeer, suite } from './peers.ts'

describe.concurrent('a2a-conformance', () => {
  test('lists the chosen cases', async ({ expect }) => {
    const { status, stdout } = await suite([
      '--list',
      '--json',
      '--profile',
      'base,evidence',
      '--case',
      'upstream-4,EXT-TRIAL-1',
    ])
    expect(JSON.parse(stdout)).toMatchObject([
      { id: 'replay/off', profile: 'base', upstream: 4, cites: ['REPLAY-1'] },
      { id: 'replay/on', profile: 'base', upstream: 4 },
      { id: 'trial/metrics', profile: 'evidence' },
    ])
    expect(status).toBe(0)
  })

  test.for([
    [['--profile', 'lax'], 'no profile "lax"'],
    [['--case', 'id/echoed,evidence/*'], 'no case of base or strict matches "evidence/*"'],
    [['--format', 'yaml'], 'Allowed choices'],
  ])('exits with 2 for %j', async ([args, message], { expect }) => {
    const { status, stdout, stderr } = await suite(args)
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
    expect(stderr).toContain(message)
  })

  test('shows what was expected and received, and exits with 1', async ({ expect }) => {
    const { status, stdout } = await suite(['--case', 'id/echoed,message/profile'], {
      A2A_PEER_CMD: oddPeer('acks'),
    })
    expect(stdout).toMatch(/^FAIL +id\/echoed +base +36 +RES-1/m)
    expect(stdout).toMatch(/^ {2}expected {2}HTTP 200, any status.*\n {2}received {2}HTTP 200 \{"ack":true/m)
    expect(stdout).toContain('1 passed, 1 failed, 0 skipped')
    expect(status).toBe(1)
  })

  test("gives a failure's requirements, and the flags that the peer had", async ({ expect }) => {
    const { stdout } = await suite(['--peer-cmd', oddPeer('acks'), '--case', 'core/counter'])
    expect(stdout).toMatch(
      /^FAIL core\/counter: .* \(NEG-8 RES-14\)\n {2}flags +--core-constraint 'no parameter_delta'$/m,
    )
  })

  test('suits a running peer, and does not pass a run of skips', async ({ expect, onTestFinished }) => {
    const peer = await launchPeer(secondPeer, { signKey: 'k', replayWindowSeconds: 60 })
    onTestFinished(() => peer.stop())
    const args = [
      '--peer-url',
      peer.url,
      '--sign-key',
      'k',
      '--replay-window',
      '60',
      '--case',
      'core/propose',
    ]

    const some = await suite([...args, '--case', 'id/echoed', '--format', 'junit'])
    expect(some.stdout).toContain('tests="2" failures="0" errors="0" skipped="1"')
    expect(some.status).toBe(0)

    const none = await suite(args)
    expect(none.stdout).toContain('it needs a peer with a core constraint (--core-constraint)')
    expect(none.stdout).toContain('No case ran')
    expect(none.status).toBe(1)
  })
})
