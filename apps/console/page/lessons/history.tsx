import { capitalized, counted, spaced } from '../format.ts'
import { Text } from '../parts/text.tsx'
import { Time } from '../parts/time.tsx'
import type { Lesson } from './about.tsx'

type Event = Lesson['history'][number]

/** An event's particulars on one line. Its ids and figures are in the CLI's `--json`. */
export const particulars = ({ kind, detail }: Pick<Event, 'kind' | 'detail'>): string =>
  Object.values(detail)
    .filter((value) => typeof value === 'string' && !/^[\w-]{20,}$/.test(value))
    .join(' · ')
    .replace(`${kind}: `, '')

export function History({ lesson: { history, earlierEvents } }: { lesson: Lesson }) {
  return (
    <ol className="timeline">
      {history.toReversed().map((event) => (
        <li key={event.seq}>
          <strong>{capitalized(spaced(event.kind))}</strong>{' '}
          <span className="muted">
            by <Text>{event.actor}</Text> · <Time at={event.at} isExact />
          </span>
          <p>
            <Text>{particulars(event)}</Text>
          </p>
        </li>
      ))}
      {earlierEvents > 0 && (
        <li className="muted">
          <code>a2a show</code> lists {counted(earlierEvents, 'earlier event')}.
        </li>
      )}
    </ol>
  )
}
