import type { LessonRow } from '../../src/api/readable.ts'
import { Badge } from '../components/badge.tsx'
import { Dialog } from '../components/dialog.tsx'
import { charactersAtOnce, Text } from '../components/text.tsx'
import { actionLabels } from '../lessons/decide.tsx'
import { type OutputOf, queryClient } from '../lib/api.ts'
import { counted } from '../lib/format.ts'
import type { Review, Verdict } from './use-review.ts'

export type PendingDecision = { verdict: Verdict; targets: LessonRow[]; caution?: string }

const doublePressMs = 600

/** Returns a warning if approving these lessons deserves a second thought. */
export function approvalWarning(targets: LessonRow[], sinceLastDecisionMs: number): string | undefined {
  const flagged = targets.filter(({ isFlagged }) => isFlagged).length
  if (flagged > 0)
    return `The screen flagged ${counted(flagged, 'lesson')} here for words that may be aimed at your agent.`

  const shown = targets.map(({ delta_id }) =>
    queryClient.getQueryData<OutputOf<'lesson'>>(['lesson', { id: delta_id }]),
  )
  const unopened = shown.filter((lesson) => lesson === undefined).length
  if (unopened > 0 && targets.length > 1) return `You have not opened ${unopened} of these.`
  if (unopened > 0 || sinceLastDecisionMs < doublePressMs) return 'This lesson has only just opened.'

  const fields = shown.flatMap((lesson) => (lesson ? [...lesson.content, ...lesson.claims] : []))
  return fields.some(({ text }) => text.length > charactersAtOnce)
    ? 'Some text is too long to be shown at once. Your agent gets all of it, so be sure that you have read on to its end.'
    : undefined
}

type Props = PendingDecision & { review: Review; onClose(): void }

export function Confirmation({ verdict, targets, caution, review, onClose }: Props) {
  const label = actionLabels[verdict]
  const run = () => {
    onClose()
    void review.carryOut(verdict, targets)
  }
  return (
    <Dialog
      title={`${label}${verdict === 'trial' ? ' of' : ''} ${counted(targets.length, 'lesson')}?`}
      action={{ label, isDangerous: caution !== undefined, run }}
      onClose={onClose}
    >
      {caution && <p className="callout bad">{caution}</p>}
      <ul className="stack">
        {targets
          .toSorted((a, b) => Number(b.isFlagged) - Number(a.isFlagged))
          .map(({ delta_id, title, isFlagged }) => (
            <li key={delta_id}>
              {isFlagged && <Badge of="flagged" />} <Text>{title}</Text>
            </li>
          ))}
      </ul>
    </Dialog>
  )
}
