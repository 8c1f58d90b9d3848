import { formatJson } from '@a2a/core'
import { type Lesson, type LessonStatus, lessonStatuses } from '@a2a/peer'
import { Option } from 'commander'
import { type Cli, commandNamed, defineCommand, examples, wholeNumber } from '../define-command.ts'
import { describeLesson, listHeading, listRow } from '../describe.ts'
import { printable, printableJson, printPart, tell } from '../output.ts'

type Flags = { status?: LessonStatus; limit?: number }

export function addList(cli: Cli): void {
  const command = commandNamed('list', 'list lessons, newest first')
    .addOption(new Option('--status <status>', 'only those with this status').choices(lessonStatuses))
    .option('--limit <n>', 'at most so many (default: all)', wholeNumber(1))
    .addHelpText('after', examples('a2a list --status isolated    # what waits for your review'))

  defineCommand<Flags>(cli, command, async (call, { status, limit }) => {
    const lessons = (await call.peer()).lessons({ status, limit })
    if (call.isJson) await printArray(lessons)
    else if (!(await printTable(lessons)))
      tell(status ? `No lesson is ${status}.` : 'No lessons yet. Add one with "a2a learn".')
  })
}

async function printArray(lessons: AsyncIterable<Lesson>): Promise<void> {
  let separator = '['
  for await (const lesson of lessons) {
    await printPart(`${separator}\n${printableJson(formatJson(lesson))}`)
    separator = ','
  }
  await printPart(separator === '[' ? '[]\n' : '\n]\n')
}

/** Says whether there was a row to print. */
async function printTable(lessons: AsyncIterable<Lesson>): Promise<boolean> {
  let hasRows = false
  for await (const lesson of lessons) {
    await printPart(`${hasRows ? '' : `${listHeading}\n`}${printable(listRow(lesson))}\n`)
    hasRows = true
  }
  return hasRows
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
