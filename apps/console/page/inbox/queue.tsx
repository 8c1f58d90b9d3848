import type { MouseEvent } from 'react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Link } from 'wouter'
import type { LessonRow } from '../../src/api/readable.ts'
import { Badge } from '../components/badge.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { Pager, usePaging } from '../components/pager.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { actionLabels } from '../lessons/decide.tsx'
import { useApi } from '../lib/api.ts'
import { approvalWarning, Confirmation, type PendingDecision } from './confirmation.tsx'
import { ReadingPane } from './reading.tsx'
import { Shortcuts } from './shortcuts.tsx'
import { type Review, useReview, type Verdict } from './use-review.ts'

/** The oldest come first, so that an arrival never moves what is being read. */
export function Queue() {
  const paging = usePaging<string>()
  const query = useApi('lessons', { status: 'isolated', first: 'oldest', after: paging.after })
  if (paging.page > 1 && query.data?.items.length === 0 && !query.isFetching) paging.back()
  return (
    <Loaded query={query}>
      {({ items, next }) => (
        <ReviewPanes key={paging.page} listed={items} pager={<Pager paging={paging} next={next} />} />
      )}
    </Loaded>
  )
}

function ReviewPanes({ listed, pager }: { listed: LessonRow[]; pager: ReactNode }) {
  const review = useReview(listed)
  const { rows, open, selected } = review
  const [asked, setAsked] = useState<PendingDecision>()
  const decidedAtMs = useRef(Number.NEGATIVE_INFINITY)
  const reasonField = useRef<HTMLInputElement>(null)

  const pane = useRef<HTMLElement>(null)
  const openId = open?.delta_id
  useEffect(() => {
    // The next lesson must be read from its top, wherever the last was left.
    if (openId && (pane.current?.getBoundingClientRect().top ?? 0) < 0) pane.current?.scrollIntoView()
  }, [openId])

  if (open === undefined)
    return (
      <>
        <Empty title="No lesson waits">
          New arrivals appear here by themselves. <Link href="/peers">Invite a peer</Link> to get theirs, or
          see the <Link href="/lessons?status=active">lessons in use</Link>.
        </Empty>
        {pager}
      </>
    )

  const ask = (verdict: Verdict) => {
    if (review.isPending) return
    const targets = selected.length > 0 ? selected : [open]
    const caution =
      verdict === 'approve' ? approvalWarning(targets, performance.now() - decidedAtMs.current) : undefined
    if (caution || selected.length > 0) return setAsked({ verdict, targets, caution })
    decidedAtMs.current = performance.now()
    void review.carryOut(verdict, targets)
  }

  return (
    <div className="review-layout">
      <section className="card flush queue" aria-label="Waiting lessons">
        <div className="bar">
          <label className="check">
            <input
              type="checkbox"
              checked={rows.length > 0 && rows.every(review.isSelected)}
              onChange={({ target }) => review.setSelected(target.checked ? rows : [])}
            />
            Select all {rows.length}
          </label>
          <Shortcuts
            on={{
              j: () => review.toNext(),
              k: () => review.toPrevious(),
              x: () => review.toggle(open),
              a: () => ask('approve'),
              r: () => ask('reject'),
              t: () => ask('trial'),
              n: () => reasonField.current?.focus(),
            }}
          />
        </div>
        <ul>
          {rows.map((row) => (
            <Entry key={row.delta_id} row={row} review={review} />
          ))}
        </ul>
        {pager}
      </section>

      <section ref={pane} className="card flush" aria-label="The open lesson">
        <div className="bar deciding">
          {selected.length > 0 && (
            <button type="button" className="quiet" onClick={() => review.setSelected([])}>
              {selected.length} selected <span aria-hidden="true">×</span>
            </button>
          )}
          {(['approve', 'reject', 'trial'] as const).map((verdict) => (
            <button
              key={verdict}
              type="button"
              className={verdict === 'approve' ? 'primary' : undefined}
              disabled={verdict === 'trial' && selected.length === 0 && open.isFlagged}
              aria-keyshortcuts={verdict[0]}
              onClick={onFirstClick(() => ask(verdict))}
            >
              {actionLabels[verdict]}
            </button>
          ))}
          <input
            ref={reasonField}
            aria-label="Reason"
            placeholder="Reason, which the sender can see (optional)"
            maxLength={500}
            value={review.reason}
            onChange={({ target }) => review.setReason(target.value)}
            onKeyDown={({ key, currentTarget }) =>
              (key === 'Escape' || key === 'Enter') && currentTarget.blur()
            }
          />
        </div>
        <ReadingPane key={open.delta_id} id={open.delta_id} />
      </section>

      {asked && <Confirmation {...asked} review={review} onClose={() => setAsked(undefined)} />}
    </div>
  )
}

function Entry({ row, review }: { row: LessonRow; review: Review }) {
  const isOpen = row.delta_id === review.open?.delta_id
  const item = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (isOpen) item.current?.scrollIntoView({ block: 'nearest' })
  }, [isOpen])

  return (
    <li ref={item} className={isOpen ? 'open' : undefined}>
      <input
        type="checkbox"
        aria-label={`Select ${row.title}`}
        checked={review.isSelected(row)}
        onChange={() => review.toggle(row)}
      />
      <button type="button" aria-current={isOpen} onClick={() => review.setOpen(row)}>
        <strong>
          <Text>{row.title}</Text>
        </strong>
        <span className="muted">
          <Text>{row.sender}</Text> · <Time at={row.created_at} /> {row.isFlagged && <Badge of="flagged" />}
        </span>
      </button>
    </li>
  )
}

/** Ignores a second click, which could land on the next item as it slides under the button. */
const onFirstClick =
  (act: () => unknown) =>
  ({ detail }: MouseEvent): void => {
    if (detail < 2) act()
  }
