import { Link } from 'wouter'
import type { LessonRow } from '../../src/api/readable.ts'
import { Badge } from '../components/badge.tsx'
import { Card, Facts, Heading, SenderLink, TextLink } from '../components/frame.tsx'
import { Loaded } from '../components/loaded.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { type OutputOf, useApi } from '../lib/api.ts'
import { counted } from '../lib/format.ts'
import { lastList } from '../lib/place.ts'
import { type Lesson, LessonFacts, plainReason } from './about.tsx'
import { Actions } from './actions.tsx'
import { FieldEvidence } from './field-evidence.tsx'
import { History } from './history.tsx'
import { LessonText } from './lesson-text.tsx'
import { StatusBadge } from './status-badge.tsx'
import { TrialView } from './trial.tsx'

/** Serving a lesson leaves no record, so the pulse would not tell of it. */
const pollForServings = { every: () => 2000 }

export function LessonPage({ id }: { id: string }) {
  const usage = useApi('usage', { id }, pollForServings).data
  const list = lastList()
  return (
    <>
      <Link href={list.href} className="back">
        ← {list.name}
      </Link>
      <Loaded query={useApi('lesson', { id })}>
        {(lesson) => (
          <>
            <Heading
              title={lesson.title}
              lead={
                <>
                  <StatusBadge lesson={lesson} /> <Text>{plainReason(lesson)}</Text>
                </>
              }
            >
              <Actions lesson={lesson} />
            </Heading>
            <div className="columns">
              <div>
                <Card title="The lesson">
                  {lesson.purged_at && (
                    <p className="muted">
                      Its text {lesson.erased_at ? 'was erased' : 'was removed by retention'}.
                    </p>
                  )}
                  <LessonText lesson={lesson} />
                </Card>
                {usage && <FieldEvidence usage={usage} />}
                {lesson.trials.length > 0 && (
                  <Card title={lesson.trials.length > 1 ? 'Trials, the latest first' : 'Trial'}>
                    {lesson.trials.toReversed().map((trial) => (
                      <TrialView key={trial.id} trial={trial} />
                    ))}
                  </Card>
                )}
                <Card title="History">
                  <History lesson={lesson} />
                </Card>
              </div>
              <div>
                <Card title="About">
                  <LessonFacts lesson={lesson} />
                </Card>
                <Versions id={id} />
                {usage && <UseAndFeedback lesson={lesson} usage={usage} />}
                <Shares lesson={lesson} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </>
  )
}

function Versions({ id }: { id: string }) {
  const { earlier = [], later = [] } = useApi('versions', { id }).data ?? {}
  if (earlier.length + later.length === 0) return null
  const itemOf = (row: LessonRow) => (
    <li key={row.delta_id} className="summary">
      <TextLink href={`/lessons/${row.delta_id}`}>{row.title}</TextLink>
      <p className="muted">
        <StatusBadge lesson={row} /> from <Text>{row.sender}</Text> · <Time at={row.created_at} />
      </p>
    </li>
  )
  return (
    <Card title="Versions">
      {Object.entries({ 'Replaced by': later, Replaces: earlier.toReversed() }).map(
        ([heading, rows]) =>
          rows.length > 0 && (
            <section key={heading} aria-label={heading} className="stack">
              <h3 className="muted">{heading}</h3>
              <ul className="stack">{rows.map(itemOf)}</ul>
            </section>
          ),
      )}
    </Card>
  )
}

function UseAndFeedback({
  lesson,
  usage: { served, feedback },
}: {
  lesson: Lesson
  usage: OutputOf<'usage'>
}) {
  const { evidence, active_copies } = lesson
  return (
    <Card title="Use and feedback">
      <Facts
        of={{
          Evidence: evidence,
          'Served here': served ? (
            <>
              {counted(served.times, 'time')}, last <Time at={served.last_at} />
            </>
          ) : (
            'never'
          ),
          Helped: feedback.helped,
          Harmed: feedback.harmed,
          'Also active as':
            active_copies.length > 0 &&
            active_copies.map((id) => (
              <p key={id}>
                <Link href={`/lessons/${id}`}>{id}</Link>
              </p>
            )),
        }}
      />
    </Card>
  )
}

function outcomeOf(state: string, verdict: Lesson['shares'][number]['verdict']): string {
  if (verdict) return verdict.is_waiting ? 'refused_for_now' : verdict.status
  return state === 'offered' ? 'no_verdict_yet' : 'not_wanted'
}

function Shares({ lesson: { shares } }: { lesson: Lesson }) {
  return (
    <Card title="Where it went">
      {shares.length === 0 && <p className="muted">To no peer.</p>}
      <ul className="stack">
        {shares.map(({ peer, state, verdict }) => (
          <li key={peer}>
            <SenderLink name={peer} /> <Badge of={outcomeOf(state, verdict)} />
            {verdict && (
              <p className="muted">
                <Text>{verdict.said}</Text> · <Time at={verdict.at} />
              </p>
            )}
          </li>
        ))}
      </ul>
    </Card>
  )
}
