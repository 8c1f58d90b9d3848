import { A2AError, abbreviate } from '@a2a/core'
import type { ServerContext } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { allowOf } from '../authority/call.ts'
import { defineTool, type ToolContext } from '../tool.ts'
import { findProjectLesson } from './lessons.ts'
import { feedbackCounts, lessonId, usableText } from './schemas.ts'

export const reportOutcome = defineTool({
  name: 'report_outcome',
  title: 'Say whether a lesson helped',
  description:
    'Say how a lesson turned out. Report helped or harmed after you have applied one and seen the result. ' +
    'These rank the lessons, each replaces the earlier one from this machine, and harm reported from several ' +
    'machines takes a lesson out of use. Report not_applicable if a lesson was served for an error with ' +
    'another cause. That is no harm, and only keeps the lesson from that error.',
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  inputSchema: z.object({
    id: lessonId,
    outcome: z
      .enum(['helped', 'harmed', 'not_applicable'])
      .describe(
        'helped if it solved the problem; harmed if it was wrong or made things worse; not_applicable if it is about another error',
      ),
    error: usableText
      .optional()
      .describe('The output that the report is about. The default is the error for which it was last served'),
  }),
  outputSchema: z.object({
    delta_id: z.string(),
    status: z.string().describe('active, isolated while on probation, or rolled_back once harm is clear'),
    feedback: feedbackCounts,
  }),
  usesProject: true,

  async run({ id, outcome, error }, bridge, request) {
    const { delta_id, status, feedback } = await bridge.peer.feedback(await activeLessonId(bridge, id), {
      outcome,
      error,
      reporter: reporterOf(request),
    })
    const tally = `${delta_id} has helped ${feedback.helped} and harmed ${feedback.harmed}`
    return {
      value: { delta_id, status, feedback },
      notice:
        outcome === 'not_applicable'
          ? `Noted: ${delta_id} is no longer served for that error, and stays in use for others.`
          : `Noted: ${tally}${status === 'rolled_back' ? ', and is now out of use' : ''}.`,
    }
  },
})

/**
 * A caller who has proven no identity speaks as the operator. A holder can delegate to any number of new keys, so they
 * all speak as the one to whom the root gave the grant.
 */
function reporterOf(request: ServerContext): string | undefined {
  const caller = allowOf(request)?.grant.hops[0]?.holder ?? request.http?.authInfo?.clientId
  return caller ? `caller:${caller}` : undefined
}

/** Returns the `delta_id` of a lesson that could be served here. It avoids `fetch`, which would count as serving it. */
async function activeLessonId(bridge: ToolContext, id: string): Promise<string> {
  const lesson = await findProjectLesson(bridge, id)
  if (lesson?.status === 'active' || lesson?.reason_code === 'probation') return lesson.delta_id
  const hint = bridge.env.A2A_EXPERIENCE_DIR ? "; those from the operator's folder take no reports" : ''
  throw new A2AError('lesson_not_found', `no active lesson has the id ${abbreviate(id)}${hint}`)
}
