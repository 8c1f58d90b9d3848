import { A2AError, abbreviate } from '@a2a/core'
import { z } from 'zod'
import { findProjectLesson } from '../tools/lessons.ts'
import { lessonId, usableText } from '../tools/schemas.ts'
import { defineCommitmentTool } from './define-tool.ts'

const commitmentId = z.object({ id: usableText.describe('The id that was given when the work was started') })

export const tryLesson = defineCommitmentTool({
  name: 'try_lesson',
  title: 'Start the trial of an isolated lesson',
  description:
    "Have the operator's evaluator measure a lesson that is isolated. Call it when the user asks you to. " +
    'The lesson comes into use only if it shows a gain, and it gets one trial. This takes a while, and ' +
    'never shows what the lesson says.',
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  inputSchema: z.object({ id: lessonId }),
  startsTask: true,
  usesProject: true,

  run: ({ id }, commitments, bridge) =>
    commitments.admit(async (requester) => {
      const lesson = await findProjectLesson(bridge, id)
      if (lesson) return bridge.peer.jobs.admitTrial(lesson.delta_id, requester)
      throw new A2AError('lesson_not_found', `no lesson has the id ${abbreviate(id)}`)
    }),
})

export const getCommitment = defineCommitmentTool({
  name: 'get_commitment',
  title: 'See how promised work stands',
  description:
    'Look up a trial or a job that you started. Call it to learn whether it has ended, and how. Only the ' +
    'state completed means that the work was done.',
  annotations: { readOnlyHint: true, openWorldHint: false },
  inputSchema: commitmentId,
  run: ({ id }, commitments) => commitments.get(id),
})

export const cancelCommitment = defineCommitmentTool({
  name: 'cancel_commitment',
  title: 'Call off promised work',
  description:
    'Call off a trial or a job that you started. Call it when the work is no longer wanted. A trial that ' +
    'you call off cannot be started again.',
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  inputSchema: commitmentId,
  run: ({ id }, commitments) => commitments.cancel(id),
})
