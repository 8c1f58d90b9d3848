import { useState } from 'react'
import type { LessonRow } from '../../src/api/readable.ts'
import { notify } from '../components/notices.tsx'
import { useDecide } from '../lessons/decide.tsx'

export type Verdict = 'approve' | 'reject' | 'trial'

/**
 * Holds the state of a review of the listed lessons. The open lesson changes only by the operator's hand: were it to follow the
 * list, a decision in another tab could put an unread lesson under the next key press.
 */
export function useReview(listed: LessonRow[]) {
  const [open, setOpen] = useState<LessonRow>()
  const [place, setPlace] = useState(0)
  const [selected, setSelected] = useState<LessonRow[]>([])
  const [reasons, setReasons] = useState<Record<string, string>>({})
  const [settled, setSettled] = useState({ listed, ids: [] as string[] })
  const { decide, isPending } = useDecide()

  // Until the list has been read again, it still holds what was just decided.
  const rows =
    settled.listed === listed ? listed.filter(({ delta_id }) => !settled.ids.includes(delta_id)) : listed
  if (open === undefined && rows[0] !== undefined) setOpen(rows[0])

  // A lesson that was decided elsewhere has left the list, and its neighbours are those of its last place.
  const found = rows.findIndex(({ delta_id }) => delta_id === open?.delta_id)
  if (found >= 0 && found !== place) setPlace(found)
  const [earlier, later] = [rows.slice(0, place), rows.slice(found >= 0 ? place + 1 : place)]
  const isSelected = (row: LessonRow) => selected.some(({ delta_id }) => delta_id === row.delta_id)
  const reasonKey = selected.length > 0 ? 'selected' : (open?.delta_id ?? '')
  const setReason = (reason: string) => setReasons((all) => ({ ...all, [reasonKey]: reason }))

  async function carryOut(action: Verdict, targets: LessonRow[]): Promise<void> {
    const { decided, refusals, summary } = await decide({
      action,
      lessons: targets.map(({ delta_id }) => ({ id: delta_id, status: 'isolated' })),
      reason: reasons[reasonKey]?.trim() || undefined,
    })
    notify(summary, refusals.length > 0 ? refusals : undefined)
    const isLeft = ({ delta_id }: LessonRow) => !decided.includes(delta_id)
    // What was refused and is no longer listed could not be unticked.
    setSelected((all) =>
      all.filter((row) => isLeft(row) && rows.some(({ delta_id }) => delta_id === row.delta_id)),
    )
    if (refusals.length === 0 && action !== 'trial') setReason('')
    if (action !== 'trial')
      setSettled((before) => ({ listed, ids: [...(before.listed === listed ? before.ids : []), ...decided] }))
    const next = later.find(isLeft) ?? rows.findLast(isLeft)
    setOpen((now) => (now && isLeft(now) ? now : (next ?? (action === 'trial' ? now : undefined))))
  }

  return {
    rows,
    open,
    setOpen,
    toNext: () => setOpen(later[0] ?? open),
    toPrevious: () => setOpen(earlier.at(-1) ?? open),
    selected,
    setSelected,
    isSelected,
    toggle: (row: LessonRow) =>
      setSelected(
        isSelected(row) ? selected.filter(({ delta_id }) => delta_id !== row.delta_id) : [...selected, row],
      ),
    reason: reasons[reasonKey] ?? '',
    setReason,
    carryOut,
    isPending,
  }
}

export type Review = ReturnType<typeof useReview>
