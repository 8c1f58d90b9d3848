import { type LessonStatus, lessonStatuses } from '@a2a/peer'
import { createCommand, wholeNumber } from '../define-command.ts'
import { describeLesson, lessonHeading, lessonRow } from '../describe.ts'
import { describeOutcomes } from '../episodes/describe-stats.ts'

type Flags = { status?: LessonStatus; peer?: string; containing?: string; limit?: number }

export const listCommand = createCommand('list', 'list lessons, newest first')
  .choice('--status <status>', 'only those with this status', lessonStatuses)
  .option('--peer <name>', 'only those from this sender')
  .option('--containing <words>', 'only those that hold each of these words, whatever their status')
  .option('--limit <n>', 'at most so many (default: all)', wholeNumber(1))
  .examples('a2a list --status isolated    # what waits for your review')
  .run<Flags>(async (call, { status, peer, containing, limit }) => {
    const lessons = (await call.peer()).lessons({ status, sender: peer, containing, limit })
    const none = status ? `No lesson is ${status}.` : 'No lessons yet. Add one with "a2a learn".'
    await call.printEach(lessons, {
      heading: lessonHeading,
      describe: (lesson) => [lessonRow(lesson)],
      none: peer || containing ? 'No lesson fits.' : none,
    })
  })

export const showCommand = createCommand('show', 'show one lesson with its history')
  .argument('<id>', "a packet's id or a delta_id")
  .run(async (call, _flags, [id = '']) => {
    const peer = await call.peer()
    const lesson = await peer.show(id)
    const stats = await peer.episodes.statsOf(lesson.delta_id)
    const { randomised, observed } = stats
    call.print({ ...lesson, episodes: { randomised, observed } }, () =>
      describeLesson(lesson, describeOutcomes(stats)),
    )
  })
