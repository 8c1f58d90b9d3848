import { useState } from 'react'
import { Link } from 'wouter'
import { Badge } from '../components/badge.tsx'
import { Dialog } from '../components/dialog.tsx'
import { Card, Facts, Heading, SenderLink } from '../components/frame.tsx'
import { Loaded } from '../components/loaded.tsx'
import { notify } from '../components/notices.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { useApi } from '../lib/api.ts'
import { counted } from '../lib/format.ts'
import { type Lesson, LessonFacts, plainReason } from './about.tsx'
import {
  type Action,
  actionLabels,
  HarmfulField,
  ReasonField,
  reasonAndHarmIn,
  useDecide,
} from './decide.tsx'
import { History } from './history.tsx'
import { LessonText } from './lesson-text.tsx'
import { TrialView } from './trial.tsx'

const consequences: Record<Action, string> = {
  approve: 'Your agents get it from now on, on your word. You can roll it back.',
  reject: 'Its content then stays out, under any id, until you approve it.',
  trial: 'Your evaluator runs the same tasks without it and with it, and the result decides.',
  rollback:
    'Your agents stop getting it at once. Its content then stays out, under any id, until you approve it.',
}

function actionsFor({ status, reason_code, purged_at, isFlagged }: Lesson): Action[] {
  if (purged_at) return []
  if (status === 'active' || status === 'expired') return ['rollback']
  if (status === 'isolated') return isFlagged ? ['approve', 'reject'] : ['approve', 'trial', 'reject']
  return reason_code === 'trial_failed' ? ['approve', 'trial'] : ['approve']
}

export function LessonPage({ id }: { id: string }) {
  return (
    <>
      <Link href="/lessons" className="back">
        ← Lessons
      </Link>
      <Loaded query={useApi('lesson', { id })}>
        {(lesson) => (
          <>
            <Heading
              title={lesson.title}
              lead={
                <>
                  <Badge of={lesson.status} /> <Text>{plainReason(lesson)}</Text>
                </>
              }
            >
              <Actions lesson={lesson} />
            </Heading>
            <div className="columns">
              <div>
                <Card title="The lesson">
                  <LessonText lesson={lesson} />
                </Card>
                <Card title={lesson.trials.length > 1 ? 'Trials, the latest first' : 'Trial'}>
                  {lesson.trials.length === 0 && (
                    <p className="muted">It has had no trial here, so nothing was measured.</p>
                  )}
                  {lesson.trials.toReversed().map((trial) => (
                    <TrialView key={trial.id} trial={trial} />
                  ))}
                </Card>
                <Card title="History">
                  <History lesson={lesson} />
                </Card>
              </div>
              <div>
                <Card title="About">
                  <LessonFacts lesson={lesson} />
                </Card>
                <UseAndFeedback lesson={lesson} />
                <Shares lesson={lesson} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </>
  )
}

function Actions({ lesson }: { lesson: Lesson }) {
  // The status is that at the click, so that a change while the dialog is open is refused.
  const [asked, setAsked] = useState<{ action: Action; status: Lesson['status'] }>()
  const [refusal, setRefusal] = useState<Error | null>(null)
  const { decide, isPending } = useDecide()

  async function confirm({ action, status }: NonNullable<typeof asked>, form: FormData) {
    const lessons = [{ id: lesson.delta_id, status }]
    const { refusals, summary } = await decide({ action, lessons, ...reasonAndHarmIn(form) })
    if (refusals.length > 0) return setRefusal(new Error(refusals[0]))
    setAsked(undefined)
    notify(summary)
  }

  return (
    <>
      {actionsFor(lesson).map((action) => (
        <button
          key={action}
          type="button"
          className={action === 'approve' ? 'primary' : undefined}
          onClick={() => {
            setRefusal(null)
            setAsked({ action, status: lesson.status })
          }}
        >
          {actionLabels[action]}
        </button>
      ))}
      {asked && (
        <Dialog
          title={`${actionLabels[asked.action]}?`}
          onClose={() => setAsked(undefined)}
          action={{
            label: actionLabels[asked.action],
            isDangerous: asked.action === 'rollback',
            run: (form) => confirm(asked, form),
          }}
          state={{ isPending, error: refusal }}
        >
          <p>{consequences[asked.action]}</p>
          {asked.action === 'approve' && lesson.findings.length > 0 && (
            <p className="callout bad">The screen flagged words in it that may be aimed at your agent.</p>
          )}
          {asked.action !== 'trial' && <ReasonField />}
          {asked.action === 'rollback' && <HarmfulField />}
        </Dialog>
      )}
    </>
  )
}

function UseAndFeedback({ lesson: { served, feedback, evidence, active_copies } }: { lesson: Lesson }) {
  return (
    <Card title="Use and feedback">
      <Facts
        of={{
          Evidence: evidence,
          Served: served ? (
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

function Shares({ lesson: { shares, delta_id, status } }: { lesson: Lesson }) {
  return (
    <Card title="Where it went">
      {shares.length === 0 && (
        <p className="muted">
          To no peer.{' '}
          {status === 'active' && (
            <>
              <code>a2a share {delta_id}</code> offers it.
            </>
          )}
        </p>
      )}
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
