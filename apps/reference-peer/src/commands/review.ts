import { A2AError } from '@a2a/core'
import { type Cli, commandNamed, defineCommand } from '../define-command.ts'
import { describeStanding } from '../describe.ts'
import { exitStatus } from '../exit-status.ts'
import { tell } from '../output.ts'
import { stopRequested } from '../signals.ts'

const idHelp = "a packet's id or a delta_id"
const staysOut = 'Its content then stays out, under any id, until you approve it.'

const decisions = [
  [
    'approve',
    'put a lesson to use on your own word',
    'This also brings back one that was rejected or rolled back.',
  ],
  ['reject', 'turn down an isolated lesson', staysOut],
  ['rollback', 'take one active lesson out of use', staysOut],
] as const

export function addReview(cli: Cli): void {
  for (const [decision, summary, details] of decisions) {
    const command = commandNamed(decision, summary, details)
      .argument('<id>', idHelp)
      .option('--reason <text>', "kept in the history, and visible to the lesson's sender")

    defineCommand<{ reason?: string }>(cli, command, async (call, { reason }, [id = '']) => {
      const peer = await call.peer()
      const lesson = await peer[decision](id, { reason })
      call.print(lesson, () => describeStanding(lesson))
      const copies = (await peer.show(lesson.delta_id)).active_copies
      if (copies.length > 0) tell(`The same content is active as ${copies.join(', ')}.`)
    })
  }
  addTrial(cli)
}

function addTrial(cli: Cli): void {
  const command = commandNamed(
    'trial',
    'try a lesson with your evaluator now',
    'It must be isolated, or have failed a trial.',
  )
    .argument('<id>', idHelp)
    .option('--trial-command <command>', 'your evaluator (default: trials.command in the config)')

  defineCommand<{ trialCommand?: string }>(cli, command, async (call, flags, [id = '']) => {
    const trialCommand = flags.trialCommand ?? (await call.config()).trials?.command
    if (trialCommand === undefined)
      throw new A2AError('usage', 'give --trial-command, or set trials.command in the config')

    const peer = await call.peer({ trialCommand, trials: { runsQueue: false } })
    const interrupted = stopRequested().then(() =>
      Promise.reject(new A2AError('interrupted', 'stopped; the trial stays queued')),
    )
    const lesson = await Promise.race([peer.trial(id), interrupted])
    call.print(lesson, () => describeStanding(lesson))
    const { report } = (await peer.show(lesson.delta_id)).trials.at(-1) ?? {}
    if (report?.cause) tell(`a2a: ${report.cause}`)
    return lesson.status === 'rejected' || report?.verdict === 'no_evidence'
      ? exitStatus.failed
      : exitStatus.done
  })
}
