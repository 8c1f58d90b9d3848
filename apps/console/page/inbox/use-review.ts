import { useState } from 'react'
import type { LessonRow } from '../../src/api/readable.ts'
import { useDecide } from '../lessons/decide.tsx'
import { notify } from '../parts/notices.tsx'

export type Verdict = 'approve' | 'reject' | 'trial'

/**
 * The state of a review of `rows`. The open lesson changes only by the operator's hand: were it to follow the
 * list, a decision in another tab could put an unread lesson under the next key press.
 */
export function useReview(listed: LessonRow[]) {
  const [open, setOpen] = useState<LessonRow>()
  const [selected, setSelected] = useState<LessonRow[]>([])
  const [reasons, setReasons] = useState<Record<string, string>>({})
  const [settled, setSettled] = useState({ listed, ids: [] as string[] })
  const { decide, isPending } = useDecide()

  // Until the list has been read again, it still holds what was just decided.
  const rows =
    settled.listed === listed ? listed.filter(({ delta_id }) => !settled.ids.includes(delta_id)) : listed
  if (open === undefined && rows[0] !== undefined) setOpen(rows[0])

  const place = rows.findIndex(({ delta_id }) => delta_id === open?.delta_id)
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
    setSelected((all) => all.filter(isLeft))
    if (refusals.length === 0) setReason('')
    if (action !== 'trial')
      setSettled((before) => ({ listed, ids: [...(before.listed === listed ? before.ids : []), ...decided] }))
    const next = rows.slice(place + 1).find(isLeft) ?? rows.findLast(isLeft)
    setOpen((now) => (now && isLeft(now) ? now : (next ?? (action === 'trial' ? now : undefined))))
  }

  return {
    rows,
    open,
    setOpen,
    move: (by: number) => setOpen(rows[place < 0 ? 0 : place + by] ?? (place < 0 ? undefined : open)),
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
