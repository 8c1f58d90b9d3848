import { describe, test } from 'vitest'
import { selectCases } from '../../src/run/profiles.ts'
import { runOnHubs, scratchFolder } from '../network/hub.ts'
import { failuresOf, idsWith, nodeCommand, referencePeer, secondPeer, suite } from '../peers.ts'
import { type BrokenLog, brokenLogs, logging } from './broken-logs.ts'

const scratch = scratchFolder()

const recordIds = selectCases(['records']).map(({ id }) => id)

const run = (log: Partial<BrokenLog>) => runOnHubs(scratch, selectCases(['records'], log.only), logging(log))

const reportOn = async (command: string, ...args: string[]) =>
  JSON.parse((await suite(['--peer-cmd', command, '--json', ...args])).stdout)

describe.concurrent('the records profile', () => {
  test.for(['helps', 'harms'])("a2a signs a trial's verdict: %s", async (effect, { expect }) => {
    const command = `${referencePeer} --trial-command "${nodeCommand('fixtures/evaluator.js', effect)}"`
    const report = await reportOn(command, '--profile', 'records', '--case', 'decision/packet')
    expect(report.cases).toMatchObject([{ status: 'passed' }])
  })

  test('a peer that keeps no log passes no case', async ({ expect }) => {
    const report = await reportOn(secondPeer, '--profile', 'records')
    expect(idsWith('failed', report)).toEqual(recordIds)
  })

  test('a sound hub passes every case behind the proxy', async ({ expect }) => {
    const report = await run({})
    expect(failuresOf(report)).toEqual([])
    expect(idsWith('passed', report)).toEqual(recordIds)
  })

  test.for(brokenLogs)('a broken log fails just the cases that it should: $name', async (log, { expect }) => {
    const report = await run(log)
    expect(idsWith('failed', report).sort()).toEqual(log.fails.toSorted())
    expect(idsWith('skipped', report)).toEqual(log.skips ?? [])
  })

  test('every case catches some broken log', ({ expect }) => {
    expect(new Set(brokenLogs.flatMap(({ fails }) => fails))).toEqual(new Set(recordIds))
  })
})
