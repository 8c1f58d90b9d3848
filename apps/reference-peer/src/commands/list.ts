import { type LessonStatus, lessonStatuses } from '@a2a/peer'
import { Option } from 'commander'
import { type Cli, commandNamed, defineCommand, examples, wholeNumber } from '../define-command.ts'
import { describeLesson, listHeading, listRow } from '../describe.ts'

type Flags = { status?: LessonStatus; limit?: number }

export function addList(cli: Cli): void {
  const command = commandNamed('list', 'list lessons, newest first')
    .addOption(new Option('--status <status>', 'only those with this status').choices(lessonStatuses))
    .option('--limit <n>', 'at most so many (default: all)', wholeNumber(1))
    .addHelpText('after', examples('a2a list --status isolated    # what waits for your review'))

  defineCommand<Flags>(cli, command, async (call, { status, limit }) => {
    const lessons = (await call.peer()).lessons({ status, limit })
    await call.printEach(lessons, {
      heading: listHeading,
      describe: (lesson) => [listRow(lesson)],
      none: status ? `No lesson is ${status}.` : 'No lessons yet. Add one with "a2a learn".',
    })
  })
}

export function addShow(cli: Cli): void {
  const command = commandNamed('show', 'show one lesson with its history').argument(
    '<id>',
    "a packet's id or a delta_id",
  )

  defineCommand(cli, command, async (call, _flags, [id = '']) => {
    const lesson = await (await call.peer()).show(id)
    call.print(lesson, () => describeLesson(lesson))
  })
}
