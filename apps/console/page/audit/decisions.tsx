import { Link, useLocation } from 'wouter'
import { Badge } from '../components/badge.tsx'
import { TableCard } from '../components/frame.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { Pager, usePaging } from '../components/pager.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { eventDetails } from '../lessons/history.tsx'
import { type InputOf, type OutputOf, useApi } from '../lib/api.ts'
import { capitalized, counted, pagePath, spacedCode } from '../lib/format.ts'

type Filter = Omit<InputOf<'decisions'>, 'after'>
type Entry = OutputOf<'decisions'>['items'][number]

const nothing: Record<Filter['kind'], [string, string]> = {
  all: ['No decision yet', 'Each message that this peer answers, and each action of yours, adds one.'],
  refusals: ['Nothing was refused', 'Each refusal will be here, with its reason and its signed record.'],
  lapses: ['This peer has broken none', 'A trial or a job that misses its deadline will be here.'],
}

export function Decisions(filter: Filter) {
  const paging = usePaging<number>()
  const [path] = useLocation()
  const about = filter.peer ?? filter.workflow
  const [title, advice] = nothing[filter.kind]
  return (
    <>
      {about && (
        <p>
          Only those about{' '}
          <strong>
            <Text>{about}</Text>
          </strong>
          . <Link href={path}>Show all</Link>
        </p>
      )}
      <Loaded query={useApi('decisions', { ...filter, after: paging.after })}>
        {({ items, next }) =>
          items.length === 0 ? (
            <Empty title={title}>{advice}</Empty>
          ) : (
            <>
              <TableCard
                className="decisions"
                rows={items}
                keyOf={({ seq }) => seq}
                columns={{
                  Decision: (entry) => <Decision entry={entry} />,
                  Outcome: ({ outcome }) => <Badge of={outcome} />,
                  By: ({ actor }) => actor,
                  When: ({ at }) => <Time at={at} isExact />,
                }}
              />
              <Pager paging={paging} next={next} />
            </>
          )
        }
      </Loaded>
    </>
  )
}

function Decision({ entry }: { entry: Entry }) {
  const { kind, delta_id, title, claims, record } = entry
  const workflow = claims.authority?.workflow
  return (
    <details>
      <summary>
        <strong>{claims.count ? counted(claims.count, 'refusal') : capitalized(spacedCode(kind))}</strong>{' '}
        <Text>{title}</Text>
        <span className="excerpt">
          <Text>
            {eventDetails(entry) || (claims.reason === kind ? '' : spacedCode(claims.reason ?? ''))}
          </Text>
        </span>
      </summary>
      <p className="actions">
        {delta_id && <Link href={`/lessons/${delta_id}`}>The lesson</Link>}
        {workflow && <Link href={pagePath('/audit/workflows', { name: workflow })}>The workflow</Link>}
      </p>
      <p className="caption">What was signed</p>
      <code className="command">
        <Text>{JSON.stringify(claims, null, 2)}</Text>
      </code>
      <p className="caption">The record</p>
      <code className="command">{record}</code>
    </details>
  )
}
