import { A2AError } from '@a2a/core'
import { type CliCommand, createCommand, trialCommandOption } from '../define-command.ts'
import { describeStatus, lessonRow } from '../describe.ts'
import { exitStatus } from '../exit-status.ts'
import type { Invocation } from '../invocation.ts'
import { printStderr } from '../output.ts'
import { unlessStopped } from '../signals.ts'

const idHelp = "a packet's id or a delta_id"
const staysOut = 'Its content then stays out, under any id, until you approve it.'

type Flags = { reason?: string; peer?: string; harmful?: boolean }

const reasonOption = (command: CliCommand) =>
  command.option('--reason <text>', "kept in the history, and visible to the lesson's sender")

export const approveCommand = createCommand(
  'approve',
  'put a lesson to use on your own word',
  'This also brings back one that was rejected, rolled back or superseded.',
)
  .argument('<id>', idHelp)
  .use(reasonOption)
  .run<Flags>((call, flags, [id = '']) => decide(call, 'approve', id, flags))

export const rejectCommand = createCommand('reject', 'turn down an isolated lesson', staysOut)
  .argument('<id>', idHelp)
  .use(reasonOption)
  .run<Flags>((call, flags, [id = '']) => decide(call, 'reject', id, flags))

async function decide(
  call: Invocation,
  decision: 'approve' | 'reject' | 'rollback',
  id: string,
  { reason, harmful }: Flags,
): Promise<void> {
  const peer = await call.peer()
  const lesson = await peer[decision](id, { reason, ...(harmful && { isHarmful: true }) })
  call.print(lesson, () => describeStatus(lesson))
  const { active_copies: copies, shares } = await peer.show(lesson.delta_id)
  if (copies.length > 0) printStderr(`The same content is active as ${copies.join(', ')}.`)
  if (decision === 'rollback' && !harmful && shares.some(({ verdict }) => verdict?.status === 'absorbed'))
    call.hint('The peers that you passed it to keep using it. To warn them, run this again with --harmful.')
}

export const rollbackCommand = createCommand(
  'rollback',
  "take an active lesson, or all of one peer's, out of use",
  staysOut,
)
  .argument('[id]', idHelp)
  .option('--peer <name>', 'every lesson from this sender, as "a2a list" names it')
  .option('--harmful', 'warn the peers that it was passed to, even if it is rolled back already')
  .use(reasonOption)
  .run<Flags>(async (call, { peer, reason, harmful }, [id]) => {
    if (id !== undefined && peer === undefined) return decide(call, 'rollback', id, { reason, harmful })
    if (id !== undefined || peer === undefined)
      throw new A2AError('usage', "give either a lesson's id or --peer")
    const lessons = await (await call.peer()).rollbackSender(peer, { reason, isHarmful: harmful })
    call.print(lessons, () => [...lessons.map(lessonRow), `Rolled back ${lessons.length} from ${peer}.`])
  })

export const trialCommand = createCommand(
  'trial',
  'try a lesson with your evaluator now',
  'It must be isolated, or have failed a trial.',
)
  .argument('<id>', idHelp)
  .use(trialCommandOption)
  .run<{ trialCommand?: string }>(async (call, flags, [id = '']) => {
    const evaluator = flags.trialCommand ?? (await call.config()).trials?.command
    if (evaluator === undefined)
      throw new A2AError('usage', 'give --trial-command, or set trials.command in the config')

    const peer = await call.peer({ trialCommand: evaluator, trials: { runsQueue: false } })
    const lesson = await unlessStopped(peer.trial(id), 'stopped; the trial stays queued')
    call.print(lesson, () => describeStatus(lesson))
    const { report } = (await peer.show(lesson.delta_id)).trials.at(-1) ?? {}
    if (report?.cause) printStderr(`a2a: ${report.cause}`)
    return lesson.status === 'rejected' || report?.verdict === 'no_evidence'
      ? exitStatus.failed
      : exitStatus.done
  })
