import { Link, useLocation, useSearchParams } from 'wouter'
import type { LessonRow } from '../../src/api/readable.ts'
import { Badge } from '../components/badge.tsx'
import { fieldText } from '../components/dialog.tsx'
import { Heading, TableCard, TextLink } from '../components/frame.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { Pager, usePaging } from '../components/pager.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { useApi } from '../lib/api.ts'
import { capitalized, counted, numberText, pagePath, spacedCode } from '../lib/format.ts'

type Status = LessonRow['status']
type Filter = { status?: Status; sender?: string; containing?: string }

const statuses: Status[] = ['active', 'isolated', 'rejected', 'rolled_back', 'expired', 'superseded']

export function Lessons() {
  const [query] = useSearchParams()
  const [, navigate] = useLocation()
  const counts: Partial<Record<Status, number>> = useApi('pulse', {}).data?.lessons ?? {}
  const senders = useApi('senders', {}).data?.map(({ name }) => name) ?? []
  const filter: Filter = {
    status: statuses.find((status) => status === query.get('status')),
    sender: query.get('sender') || undefined,
    containing: query.get('containing') || undefined,
  }
  const total = Object.values<number>(counts).reduce((sum, count) => sum + count, 0)
  const change = (changed: Record<string, string | undefined>) =>
    navigate(pagePath('/lessons', { ...filter, ...changed }))

  return (
    <>
      <Heading
        title="Lessons"
        lead={`${counted(total, 'lesson')}, of which agents get the ${numberText(counts.active ?? 0)} active.`}
      />
      <search>
        <form
          className="filters"
          onSubmit={(event) => {
            event.preventDefault()
            change({ containing: fieldText(new FormData(event.currentTarget), 'containing') })
          }}
        >
          <input
            key={filter.containing}
            type="search"
            name="containing"
            aria-label="Search"
            placeholder="Words, or a pasted error"
            maxLength={5000}
            defaultValue={filter.containing}
          />
          <button type="submit">Search</button>
          <select
            aria-label="Status"
            value={filter.status ?? ''}
            onChange={({ target }) => change({ status: target.value })}
          >
            <option value="">Any status</option>
            {statuses.map((status) => (
              <option key={status} value={status}>
                {capitalized(spacedCode(status))}
              </option>
            ))}
          </select>
          <select
            aria-label="Sender"
            value={filter.sender ?? ''}
            onChange={({ target }) => change({ sender: target.value })}
          >
            <option value="">Any sender</option>
            {Array.from(new Set([...senders, filter.sender ?? []].flat()), (name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </form>
      </search>
      {filter.containing && !filter.sender && (filter.status ?? 'active') === 'active' && (
        <Nearest query={filter.containing} />
      )}
      <Matching key={JSON.stringify(filter)} filter={filter} />
    </>
  )
}

function Nearest({ query }: { query: string }) {
  const nothing = <p className="muted">Nothing: no active lesson is close.</p>
  return (
    <section>
      <h2>What an agent would get</h2>
      <Loaded query={useApi('nearest', { query })} empty={nothing}>
        {(rows) => <Rows rows={rows} />}
      </Loaded>
    </section>
  )
}

function Matching({ filter }: { filter: Filter }) {
  const paging = usePaging<string>()
  return (
    <section>
      {filter.containing && <h2>All that hold each of these words, newest first</h2>}
      <Loaded query={useApi('lessons', { ...filter, after: paging.after })}>
        {({ items, next }) => (
          <>
            {items.length > 0 && <Rows rows={items} />}
            {items.length === 0 &&
              (Object.values(filter).some(Boolean) ? (
                <Empty title="No lesson fits">
                  Try fewer words, or <Link href="/lessons">clear the filters</Link>.
                </Empty>
              ) : (
                <Empty title="No lessons yet">
                  Add one with <code>a2a learn</code>, bring in notes with <code>a2a import</code>, or{' '}
                  <Link href="/peers">invite a peer</Link>.
                </Empty>
              ))}
            <Pager paging={paging} next={next} />
          </>
        )}
      </Loaded>
    </section>
  )
}

function Rows({ rows }: { rows: LessonRow[] }) {
  return (
    <TableCard
      className="lesson-rows"
      rows={rows}
      keyOf={({ delta_id }) => delta_id}
      columns={{
        Lesson: (row) => <LessonSummary row={row} />,
        Status: ({ status, isFlagged }) => (
          <span>
            <Badge of={status} /> {isFlagged && <Badge of="flagged" />}
          </span>
        ),
        Evidence: ({ evidence }) => evidence,
        From: ({ sender }) => sender,
        Arrived: ({ created_at }) => <Time at={created_at} />,
      }}
    />
  )
}

export function LessonSummary({ row: { delta_id, title, excerpt } }: { row: LessonRow }) {
  return (
    <div className="summary">
      <TextLink href={`/lessons/${delta_id}`}>{title}</TextLink>
      <p className="excerpt">
        <Text>{excerpt}</Text>
      </p>
    </div>
  )
}
