import { A2AError, abbreviate, isA2AError, isServedIn } from '@a2a/core'
import { z } from 'zod'
import type { Experience, PacketFolder } from '../peer.ts'
import type { ToolContext } from '../tool.ts'
import { anyObject, feedbackCounts, untrusted } from './schemas.ts'

export type ServedLesson = Experience & { source: 'store' | 'folder' }

// The schema is loose, because clients validate against it and a peer may add members that we do not list.
export const servedLesson = z.looseObject({
  id: z.string(),
  delta_id: z.string().describe('Names it in get_experience and report_outcome'),
  type: z.string(),
  content: anyObject,
  untrusted,
  cut: z.boolean().describe('True if content was shortened; get_experience gives the whole'),
  tokens: z.number(),
  absorption: z.looseObject({ method: z.string() }),
  provenance: anyObject.optional(),
  verification_claim: anyObject.optional().describe("The author's own claim, which nobody has checked"),
  source: z.enum(['store', 'folder']),
  evidence: z.string().optional().describe('Why it is in use: trial, field, review, trust or local'),
  origin: z.string().describe('received, learned, imported, or recorded (by a model)'),
  sender: z.string(),
  feedback: feedbackCounts,
  unevaluable_expiry: z.array(z.string()).optional().describe('Conditions under which it may be stale'),
})

/** Lists what we know about each lesson, in order. It quotes nothing that an author wrote. */
export const describeLessons = (lessons: ServedLesson[]): string =>
  lessons.map((lesson, index) => `${index + 1}. ${lesson.delta_id}: ${factsOf(lesson)}`).join('\n')

/** The matched line is a command's output, so it goes inside the fence with its lesson. */
export const packetsOf = (lessons: (ServedLesson & { matched_line?: string })[]) =>
  lessons.map(({ id, type, content, matched_line }) => ({
    id,
    type,
    content: matched_line === undefined ? content : { ...content, matched_line },
  }))

function factsOf({ source, origin, evidence, feedback, cut, unevaluable_expiry }: ServedLesson): string {
  const origins: Record<string, string> = {
    received: `from a peer, in use on ${evidence}`,
    recorded: 'recorded by a model',
  }
  return [
    source === 'folder' ? "from the operator's folder" : (origins[origin] ?? `${origin} here`),
    feedback.helped + feedback.harmed > 0 && `helped ${feedback.helped}, harmed ${feedback.harmed}`,
    unevaluable_expiry && 'may be stale',
    cut && 'cut to fit, and get_experience gives the whole',
  ]
    .filter(Boolean)
    .join('; ')
}

/** Finds a lesson of any status, unless it belongs to another project. Its content must not reach a model. */
export async function findProjectLesson({ peer, project }: ToolContext, id: string) {
  const lesson = await peer.show(id).catch((error: unknown) => {
    if (isA2AError(error, 'lesson_not_found')) return undefined
    // The peer's own message lists lessons that this project may not see.
    if (!isA2AError(error, 'ambiguous_id')) throw error
    throw new A2AError(error.code, `several lessons have the id ${abbreviate(id)}; use the delta_id`)
  })
  return isServedIn(lesson?.project, project) ? lesson : undefined
}

/** Runs `use` with the folder that `A2A_EXPERIENCE_DIR` names, or with none. */
export async function withFolder<T>(
  { env, readFolder }: ToolContext,
  use: (folder?: PacketFolder) => Promise<T>,
): Promise<T> {
  const dir = env.A2A_EXPERIENCE_DIR
  if (!dir) return use()
  if (!readFolder) throw unavailable('A2A_EXPERIENCE_DIR is set, but this server reads no folders')
  try {
    return await readFolder(dir, use)
  } catch (error) {
    throw isA2AError(error, 'unreadable_folder') ? unavailable(error.message, { cause: error }) : error
  }
}

const unavailable = (why: string, options?: ErrorOptions): A2AError =>
  new A2AError('corpus_unavailable', `experience corpus unavailable: ${why}`, options)
