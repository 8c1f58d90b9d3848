import { describe, test } from 'vitest'
import { launchPeer } from '../src/launch/launch-peer.ts'
import { selectCases } from '../src/run/profiles.ts'
import { runSuite } from '../src/run/run-suite.ts'
import { failuresOf, idsWith, nodeCommand, oddPeer, referencePeer, secondPeer, suite } from './peers.ts'

describe.concurrent('real peers', () => {
  test("a2a passes every case, and the records cases that a stranger can see despite the others' refusals", async ({
    expect,
  }) => {
    const { status, stdout } = await suite([
      '--peer-cmd',
      referencePeer,
      '--profile',
      'base,strict,records',
      '--json',
    ])
    const report = JSON.parse(stdout)
    const recordIds = selectCases(['records']).map(({ id }) => id)
    const hiddenIds = recordIds.filter((id) => !/^(decision|denial)\/|stranger|unpaired/.test(id))
    expect(failuresOf(report)).toEqual([])
    expect(idsWith('skipped', report)).toEqual(hiddenIds)
    expect(report.passed).toBe(selectCases().length + recordIds.length - hiddenIds.length)
    expect(status).toBe(0)
  })

  test('a2a-second passes every case', async ({ expect }) => {
    const { status, stdout } = await suite(['--peer-cmd', secondPeer, '--json'])
    const report = JSON.parse(stdout)
    expect(failuresOf(report)).toEqual([])
    expect(report.passed).toBe(selectCases().length)
    expect(status).toBe(0)
  })

  test('a running peer with a store and every setting passes twice', async ({ expect, onTestFinished }) => {
    const settings = {
      signKey: 'clé',
      replayWindowSeconds: 300,
      coreConstraints: ['no payments', 'NO PAYMENTS'],
    }
    const peer = await launchPeer(referencePeer, settings)
    onTestFinished(() => peer.stop())
    const cases = selectCases().filter(({ isSlow }) => !isSlow)
    for (const _run of [1, 2]) {
      const report = await runSuite(cases, { url: `${peer.url}/`, settings })
      expect(failuresOf(report)).toEqual([])
      expect(idsWith('skipped', report)).toEqual([
        'signature/ignored-without-key',
        'signature/not-implied-by-window',
        'replay/off',
        'replay/off-plain-repeat',
        'replay/not-implied-by-key',
        'core/letter-case',
        'schema/unchecked-fields',
        'replay/future-dated',
        'resend/anonymous',
      ])
    }
  })

  test.for([
    ['no evaluator', ['evidence/isolation-explained', 'stale/expired']],
    ['helps', ['evidence/grounds', 'trial/metrics', 'stale/isolation-limit', 'stale/superseded']],
    ['harms', ['trial/metrics', 'trial/verdict', 'trial/harm-remembered']],
  ])('a2a passes the evidence profile: %s', async ([effect, occasioned], { expect }) => {
    const evaluator = ` --trial-command "${nodeCommand('fixtures/evaluator.js', effect)}"`
    const command = referencePeer + (effect === 'no evaluator' ? '' : evaluator)
    const report = JSON.parse(
      (await suite(['--peer-cmd', command, '--profile', 'evidence', '--json'])).stdout,
    )
    expect(failuresOf(report)).toEqual([])
    expect(idsWith('passed', report)).toEqual(expect.arrayContaining(occasioned))
  })

  test('a peer that ignores SIGTERM fails the run', async ({ expect }) => {
    const { status, stdout } = await suite([
      '--peer-cmd',
      oddPeer('stubborn'),
      '--case',
      'message/profile',
      '--json',
    ])
    expect(idsWith('failed', JSON.parse(stdout))).toEqual(['launch/stop'])
    expect(status).toBe(1)
  })
})
