import type { FeedbackOutcome } from '@a2a/absorption-store'
import { isUsableString } from '@a2a/core'
import { actors } from '../../context/actors.ts'
import { maxNameLength } from '../../context/limits.ts'
import type { Uses } from '../../context/services.ts'
import { requireOption } from '../../context/validate.ts'
import { countFeedback, type LessonWithFeedback } from '../../model/lessons/feedback.ts'
import { findLesson } from '../../model/lessons/lookup.ts'
import { requireStatus } from '../../model/lessons/preconditions.ts'

export type Feedback = {
  outcome: FeedbackOutcome
  /** Each reporter has one voice, and a later report replaces its earlier one. The default is the operator. */
  reporter?: string
}

export async function giveFeedback(
  services: Uses<'transact'>,
  id: string,
  { outcome, reporter = actors.local }: Feedback,
): Promise<LessonWithFeedback> {
  requireOption(outcome === 'helped' || outcome === 'harmed', 'outcome', 'helped or harmed')
  requireOption(
    isUsableString(reporter) && reporter.length <= maxNameLength,
    'reporter',
    `a name of at most ${maxNameLength} characters`,
  )

  return services.transact(reporter, async (write) => {
    const lesson = await findLesson(write, id)
    requireStatus(lesson, ['active'], 'given feedback')
    return countFeedback(write, lesson, outcome)
  })
}
