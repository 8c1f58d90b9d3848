import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { capitalized, counted, spacedCode } from '../lib/format.ts'
import type { Lesson } from './about.tsx'

type Event = Lesson['history'][number]

/** Summarises an event's details on one line. Its ids and figures are in the CLI's `--json`. */
export function eventDetails({ kind, detail }: Pick<Event, 'kind' | 'detail'>): string {
  const texts = [...new Set(Object.values(detail))].filter(
    (value): value is string => typeof value === 'string' && !/^(?=.*[\dA-Z])[\w-]{16,}$/.test(value),
  )
  return texts
    .filter((text) => !texts.some((other) => other !== text && other.includes(text)))
    .join(' · ')
    .replace(`${kind}: `, '')
}

export function History({ lesson: { history, earlierEvents } }: { lesson: Lesson }) {
  return (
    <ol className="timeline">
      {history.toReversed().map((event) => (
        <li key={event.seq}>
          <strong>{capitalized(spacedCode(event.kind))}</strong>{' '}
          <span className="muted">
            by <Text>{event.actor}</Text> · <Time at={event.at} isExact />
          </span>
          <p>
            <Text>{eventDetails(event)}</Text>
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
