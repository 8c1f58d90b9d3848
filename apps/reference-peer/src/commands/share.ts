import { A2AError, isA2AError } from '@a2a/core'
import type { SyncReport } from '@a2a/peer'
import { Option } from 'commander'
import { adviceOn } from '../authority/advice.ts'
import { type Cli, commandNamed, defineCommand, examples, repeated, wholeNumber } from '../define-command.ts'
import { describeStanding } from '../describe.ts'
import { exitStatus } from '../exit-status.ts'
import { tell } from '../output.ts'
import { unlessStopped } from '../signals.ts'

export const leavesWithSync = 'It goes out with "a2a sync", or by itself while "a2a serve" or "a2a mcp" runs.'

export function addShare(cli: Cli): void {
  const command = commandNamed('share', 'offer lessons to peers', leavesWithSync)
    .argument('<id...>', "packets' ids or delta_ids")
    .option('--to <name>', 'a peer (repeatable; default: the only peer, or those that you invited)', repeated)
    .option('--hops <n>', 'how far your lesson may travel (default: 3)', wholeNumber(1, 10))
    .addOption(new Option('--no-relay', 'forbid passing it on; the same as --hops 1').conflicts('hops'))
    .addHelpText('after', examples('a2a share lesson-5f0c1e9a7b3d2c48 && a2a sync'))

  defineCommand<{ to?: string[]; hops?: number; relay: boolean }>(
    cli,
    command,
    async (call, { to, hops, relay }, ids) => {
      const offers = await (await call.peer())
        .share(ids, { to, hopLimit: relay ? hops : 1 })
        .catch((error: unknown) => {
          throw isA2AError(error, 'ambiguous_peer')
            ? new A2AError('usage', `with --to, ${error.message}`)
            : error
        })
      call.print(offers, () =>
        offers.map(({ id, peer, reason }) =>
          reason ? `not sent  ${id} to ${peer}: ${reason}` : `queued  ${id} for ${peer}`,
        ),
      )
      const isQueued = offers.some(({ state }) => state === 'offered')
      if (isQueued && !call.isJson) tell(leavesWithSync)
      return isQueued ? exitStatus.done : exitStatus.failed
    },
  )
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
    for (const { peer, error } of reports) if (error) tell(`a2a: ${peer}: ${error}`)
    const addressed = new Set((await peer.peers()).flatMap(({ name, url }) => (url ? [name] : [])))
    if (!call.isJson)
      reports.flatMap((report) => describeTrouble(report, addressed.has(report.peer))).forEach(tell)
    if (reports.length === 0 && !call.isJson) tell('No peers yet. Make one with "a2a invite" or "a2a join".')
    return reports.some(({ error }) => error) ? exitStatus.failed : exitStatus.done
  })
}

function describeTrouble({ peer, unread, log, waiting, error }: SyncReport, hasAddress: boolean): string[] {
  const showGrant = `The next sync fetches it, or "a2a grant add CHAIN --for ${peer}" takes it by hand.`
  return [
    unread && `${peer} does not let you read its feed: ${unread}`,
    unread && adviceOn(unread, { showGrant }),
    hasAddress &&
      waiting > 0 &&
      error === undefined &&
      `${peer} has turned some away for now, for want of a grant or of room: a2a audit received --peer ${peer} --outcome deny`,
    log?.alarm && `Warning: ${peer}: ${log.alarm.meaning}. "a2a peers --json" has what is known.`,
    log?.restart && `${peer}'s log has started again, without ${log.restart.lost_records} of its records.`,
  ].filter((line) => typeof line === 'string')
}

const describeSync = ({ peer, pulled, pushed, waiting }: SyncReport): string =>
  `${peer}: pulled ${pulled}, pushed ${pushed}${waiting > 0 ? `, ${waiting} waiting` : ''}`
