import type { FeedbackOutcome } from '@a2a/absorption-store'
import { sha256 } from '@a2a/audit'
import { A2AError, isUsableString } from '@a2a/core'
import { actors } from '../../context/actors.ts'
import { maxNameLength } from '../../context/limits.ts'
import type { Uses } from '../../context/services.ts'
import { requireOption } from '../../context/validate.ts'
import { countFeedback, type LessonWithFeedback } from '../../model/lessons/feedback.ts'
import type { Lesson } from '../../model/lessons/lesson.ts'
import { findLesson } from '../../model/lessons/lookup.ts'
import { requireStatus } from '../../model/lessons/preconditions.ts'
import { judgeForFailure } from '../../model/lessons/same-cause.ts'

export type Feedback = {
  /** `not_applicable` says that the lesson was about another error. It is no harm, and keeps the lesson from that error only. */
  outcome: FeedbackOutcome | 'not_applicable'
  /** Each reporter has one voice, and a later report replaces its earlier one. The default is the operator. */
  reporter?: string
  /** This is the output that the report is about. The default is the failure for which the lesson was last served. */
  error?: string
}

/** Anyone who may report can add these, so they are bounded. */
const maxInapplicableSignatures = 1000

export async function giveFeedback(
  services: Uses<'store' | 'view' | 'transact'>,
  id: string,
  { outcome, reporter = actors.local, error }: Feedback,
): Promise<LessonWithFeedback> {
  requireOption(
    ['helped', 'harmed', 'not_applicable'].includes(outcome),
    'outcome',
    'helped, harmed or not_applicable',
  )
  requireOption(error === undefined || isUsableString(error), 'error', 'the output of a command')
  requireOption(
    isUsableString(reporter) && reporter.length <= maxNameLength,
    'reporter',
    `a name of at most ${maxNameLength} characters`,
  )

  const found = await findLesson(services.view(), id)
  requireStatus(found, ['active'], 'given feedback')
  const signature = await signatureAtIssue(services, found, error)

  return services.transact(reporter, async (write) => {
    const { usage } = write.tx
    const lesson = await findLesson(write, found.delta_id)
    requireStatus(lesson, ['active'], 'given feedback')
    if (outcome !== 'not_applicable') {
      if (signature && outcome === 'helped')
        await usage.setApplies(lesson.delta_id, signature, true, write.audit)
      return countFeedback(write, lesson, outcome)
    }

    if (signature === undefined)
      throw new A2AError('no_failure', error === undefined ? notServed : notMatched)
    if ((await usage.inapplicableSignatures(lesson.delta_id)).length >= maxInapplicableSignatures)
      throw new A2AError(
        'limit_exceeded',
        `it has been kept from ${maxInapplicableSignatures} errors already; roll it back instead`,
      )
    await usage.setApplies(lesson.delta_id, signature, false, write.audit)
    return { ...lesson, feedback: await usage.feedback(lesson.delta_id) }
  })
}

const notServed =
  'the lesson was not last served for a failed command, so give the error to which it does not apply'
const notMatched = 'the lesson is not served for that error anyway'

/** Gives the digest of the error line that a report is about. */
async function signatureAtIssue(
  services: Uses<'store' | 'view'>,
  { delta_id, project }: Lesson,
  error: string | undefined,
): Promise<string | undefined> {
  if (error === undefined) return services.store.usage.lastSignature(delta_id)
  const { hits } = await judgeForFailure(services, error, project, { ignoresReports: true })
  const { signature } = hits.find(({ deltaId, score }) => deltaId === delta_id && score > 0) ?? {}
  return signature && sha256(signature)
}
