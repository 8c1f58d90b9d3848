import { A2AError } from '@a2a/core'
import { createCommand, wholeNumber } from '../define-command.ts'
import { describeFeedback, describeSearchItem, describeStatus } from '../describe.ts'
import { withReadErrors } from '../files.ts'
import { printStderr } from '../output.ts'
import { currentProject } from '../project.ts'
import { readLogEnds } from '../read-log.ts'

type SearchFlags = { limit?: number; maxTokens?: number; project?: string }

export const searchCommand = createCommand(
  'search',
  'find the fix for an error',
  'Paste it as it is. Nothing comes back when no lesson is close.',
)
  .argument('<query...>', 'an error, a stack trace or a sentence, or - for standard input')
  .option('--limit <n>', 'at most so many lessons (default: 5)', wholeNumber(1))
  .option('--max-tokens <n>', 'the budget for their content (default: 800)', wholeNumber(1))
  .option('--project <name>', 'the project (default: A2A_PROJECT, else this repository)')
  // Errors often start with a dash, as in "-bash: foo: command not found".
  .allowUnknownOption()
  .examples('a2a search "EADDRINUSE: address already in use"', 'npm test 2>&1 | a2a search -')
  .run<SearchFlags>(async (call, { limit, maxTokens, project = currentProject() }, words) => {
    const misspelt = words.length > 1 && words.find((word) => /^--[a-z][a-z-]*$/.test(word))
    if (misspelt)
      throw new A2AError('usage', `unknown option '${misspelt}'; to search for it, quote the whole query`)

    const typed = words.join(' ')
    const query = typed === '-' ? await withReadErrors('-', () => readLogEnds(process.stdin)) : typed
    const peer = await call.searcher()
    const result = await peer.search(query, { limit, maxTokens, project })
    call.print(result, () =>
      result.items.flatMap((item, index) => [...(index > 0 ? [''] : []), ...describeSearchItem(item)]),
    )
    if (result.items.length > 0 || call.isJson) return
    printStderr('No lesson is close. Once you have the fix, store it with "a2a learn".')
    const [waiting] = await peer.list({ status: 'isolated', limit: 1 })
    if (waiting)
      printStderr('Lessons that wait for review are not searched; "a2a list --status isolated" shows them.')
  })

type FeedbackFlags = { helped?: boolean; harmed?: boolean; reporter?: string }

export const feedbackCommand = createCommand(
  'feedback',
  'say whether a lesson helped',
  'Each reporter counts once. Clear harm rolls the lesson back.',
)
  .argument('<id>', "a packet's id or a delta_id")
  .option('--helped', 'it solved the problem')
  .exclusiveOption('--harmed', 'it was wrong, or made things worse', 'helped')
  .option('--reporter <name>', 'who says so (default: you, the operator)')
  .run<FeedbackFlags>(async (call, { helped, harmed, reporter }, [id = '']) => {
    if (!helped && !harmed) throw new A2AError('usage', 'give --helped or --harmed')
    const lesson = await (await call.peer()).feedback(id, { outcome: helped ? 'helped' : 'harmed', reporter })
    call.print(lesson, () => [...describeStatus(lesson), `  ${describeFeedback(lesson.feedback)}`])
  })
