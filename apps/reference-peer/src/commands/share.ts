import { A2AError, isA2AError } from '@a2a/core'

import { type Cli, commandNamed, defineCommand, examples, repeated, wholeNumber } from '../define-command.ts'
import { describeStanding } from '../describe.ts'
import { describeAlarm, describeDelays, describeSync } from '../describe-sync.ts'
import { exitStatus } from '../exit-status.ts'
import { tell } from '../output.ts'
import { unlessStopped } from '../signals.ts'

export const leavesWithSync = 'It goes out with "a2a sync", or by itself while "a2a serve" or "a2a mcp" runs.'

export function addShare(cli: Cli): void {
  const command = commandNamed('share', 'offer lessons to peers', leavesWithSync)
    .argument('<id...>', "packets' ids or delta_ids")
    .option('--to <name>', 'a peer (repeatable; default: the only peer, or those that you invited)', repeated)
    .option(
      '--hops <n>',
      'how far it may travel; 1 forbids passing it on (default: as last given, or 3)',
      wholeNumber(1, 10),
    )
    .addHelpText('after', examples('a2a share lesson-5f0c1e9a7b3d2c48 && a2a sync'))

  defineCommand<{ to?: string[]; hops?: number }>(cli, command, async (call, { to, hops }, ids) => {
    const offers = await (await call.peer()).share(ids, { to, hopLimit: hops }).catch((error: unknown) => {
      throw isA2AError(error, 'ambiguous_peer') ? new A2AError('usage', `with --to, ${error.message}`) : error
    })
    call.print(offers, () =>
      offers.map(({ id, peer, reason }) =>
        reason ? `not sent  ${id} to ${peer}: ${reason}` : `queued  ${id} for ${peer}`,
      ),
    )
    const widerAt = new Map(offers.map(({ id, wider_at }) => [id, wider_at]))
    for (const [id, peers] of widerAt) {
      if (peers)
        tell(
          `${id} has left for ${peers.join(', ')} with more hops already; only "a2a retract" takes that back.`,
        )
    }
    const isQueued = offers.some(({ state }) => state === 'offered')
    if (isQueued && !call.isJson) tell(leavesWithSync)
    return isQueued ? exitStatus.done : exitStatus.failed
  })
}

export function addRetract(cli: Cli): void {
  const command = commandNamed(
    'retract',
    'take back a lesson of yours, here and wherever it has gone',
    leavesWithSync,
  ).argument('<id>', "a packet's id or a delta_id")

  defineCommand(cli, command, async (call, _flags, [id = '']) => {
    const lesson = await (await call.peer()).retract(id)
    call.print(lesson, () => [
      ...describeStanding(lesson),
      ...(lesson.told.length > 0 ? [`  queued for ${lesson.told.join(', ')}`] : []),
      ...(lesson.out_of_reach.length > 0 ? [`  cannot be told: ${lesson.out_of_reach.join(', ')}`] : []),
    ])
    if (lesson.told.length > 0 && !call.isJson) tell(leavesWithSync)
  })
}

export function addSync(cli: Cli): void {
  const command = commandNamed(
    'sync',
    'exchange what is waiting with each peer',
    'It pulls, runs the trials that are due, and pushes.',
  )
    .option('--peer <name>', 'only with this peer (repeatable)', repeated)
    .option('--trial-command <command>', 'your evaluator (default: trials.command in the config)')

  defineCommand<{ peer?: string[]; trialCommand?: string }>(cli, command, async (call, flags) => {
    const peer = await call.peer({
      trialCommand: flags.trialCommand ?? (await call.config()).trials?.command,
    })
    const reports = await unlessStopped(
      peer.sync({ peers: flags.peer }),
      'stopped; the next sync goes on from here',
    )
    call.print(reports, () => reports.map(describeSync))
    if (!call.isJson) reports.flatMap(describeDelays).forEach(tell)
    for (const { peer, error, log } of reports) {
      if (error) tell(`a2a: ${peer}: ${error}`)
      if (log?.alarm) tell(`a2a: ${peer}: ${describeAlarm(log.alarm)}`)
    }
    if (reports.length === 0 && !call.isJson) tell('No peers yet. Make one with "a2a invite" or "a2a join".')
    return reports.some(({ error, log }) => error || log?.alarm) ? exitStatus.failed : exitStatus.done
  })
}
