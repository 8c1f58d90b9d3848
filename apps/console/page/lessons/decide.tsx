import { fieldText } from '../components/dialog.tsx'
import { type InputOf, useAction, useApi } from '../lib/api.ts'
import { counted } from '../lib/format.ts'

export type Decision = InputOf<'decide'>
export type Action = Decision['action']

export const actionLabels: Record<Action, string> = {
  approve: 'Approve',
  reject: 'Reject',
  trial: 'Start a trial',
  rollback: 'Roll back',
}

const done: Record<Action, string> = {
  approve: 'Approved',
  reject: 'Rejected',
  trial: 'Queued a trial of',
  rollback: 'Rolled back',
}

/** `decided` has the ids of the lessons for which it worked, and `refusals` says why for the others. */
type Result = { decided: string[]; refusals: string[]; summary: string }

export function useDecide() {
  const { mutateAsync, isPending } = useAction('decide')
  const hasEvaluator = useApi('overview', {}).data?.hasEvaluator

  async function decide(decision: Decision): Promise<Result> {
    const results = await mutateAsync(decision).catch(({ message }: Error) =>
      decision.lessons.map(({ id }) => ({ id, refusal: message })),
    )
    const decided = results.filter(({ refusal }) => refusal === undefined).map(({ id }) => id)
    const refusals = results.flatMap(({ refusal }) => refusal ?? [])
    const summary = [
      decided.length > 0 && `${done[decision.action]} ${counted(decided.length, 'lesson')}.`,
      decided.length > 0 &&
        decision.action === 'trial' &&
        !hasEvaluator &&
        'This console has no evaluator, so another process must run it.',
      refusals.length > 0 && `That did not work for ${counted(refusals.length, 'lesson')}.`,
    ]
    return { decided, refusals, summary: summary.filter(Boolean).join(' ') }
  }
  return { decide, isPending }
}

export function ReasonField() {
  return (
    <label>
      Reason <span className="hint">Optional. It is kept in the history, and the sender can see it.</span>
      <input name="reason" maxLength={500} autoComplete="off" />
    </label>
  )
}

export function HarmfulField() {
  return (
    <label className="check">
      <input type="checkbox" name="isHarmful" /> It did harm: warn the peers that it was passed to
    </label>
  )
}

/** Reads what `ReasonField` and `HarmfulField` hold. */
export const reasonAndHarmIn = (form: FormData) => ({
  reason: fieldText(form, 'reason'),
  isHarmful: form.has('isHarmful'),
})
