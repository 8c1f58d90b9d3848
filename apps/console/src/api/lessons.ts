import { isA2AError } from '@a2a/core'
import { lessonStatuses } from '@a2a/peer'
import * as z from 'zod/mini'
import { type ApiContext, operation, pageOf, pageSize, text } from './operation.ts'
import { isFlagged, lessonRowOf, readablePacket } from './readable.ts'

const status = z.enum(lessonStatuses)

const maxSimilar = 3
const maxSimilarQueryLength = 2000
const maxHistory = 200
const maxDecidedAtOnce = 200

export const lessonOperations = ({ peer }: ApiContext) => ({
  lessons: operation(
    {
      status: z.optional(status),
      sender: z.optional(text),
      containing: z.optional(text),
      first: z.optional(z.enum(['newest', 'oldest'])),
      after: z.optional(text),
    },
    async (filter) => {
      const found = await peer.list({ ...filter, limit: pageSize + 1 })
      return pageOf(found.map(lessonRowOf), ({ delta_id }) => delta_id)
    },
  ),

  nearest: operation({ query: text }, async ({ query }) => (await peer.nearest(query)).map(lessonRowOf)),

  lesson: operation({ id: text }, async ({ id }) => {
    const { packet, history, effect, ...lesson } = await peer.show(id)
    const authorAsPeer = (await peer.peers()).find(
      ({ fingerprint }) => `key:${fingerprint}` === lesson.author,
    )
    return {
      ...lesson,
      author: authorAsPeer?.name ?? lesson.author,
      ...readablePacket(packet),
      isFlagged: isFlagged(lesson),
      note: effect?.note,
      history: history.slice(-maxHistory).map(({ record, ...event }) => event),
      earlierEvents: Math.max(0, history.length - maxHistory),
    }
  }),

  similar: operation({ id: text }, async ({ id }) => {
    const { packet, project, delta_id } = await peer.show(id)
    const { title, content } = readablePacket(packet)
    const whole = content
      .map((field) => field.text)
      .join('\n')
      .slice(0, maxSimilarQueryLength)
    const scope = { project, limit: maxSimilar + 1 }
    const found = [...(await peer.nearest(title, scope)), ...(await peer.nearest(whole, scope))]
    const others = new Map(found.map((lesson) => [lesson.delta_id, lessonRowOf(lesson)]))
    others.delete(delta_id)
    return [...others.values()].slice(0, maxSimilar)
  }),

  /** Each lesson comes with the status that the page showed, and is decided or refused on its own. */
  decide: operation(
    {
      action: z.enum(['approve', 'reject', 'trial', 'rollback']),
      lessons: z.array(z.object({ id: text, status })).check(z.maxLength(maxDecidedAtOnce)),
      reason: z.optional(text),
      isHarmful: z.optional(z.boolean()),
    },
    ({ action, lessons, reason, isHarmful }) =>
      Promise.all(
        lessons.map(async ({ id, status: ifStatus }): Promise<{ id: string; refusal?: string }> => {
          try {
            if (action === 'trial') await peer.trial(id, { ifStatus, waits: false })
            else await peer[action](id, { ifStatus, reason, isHarmful })
            return { id }
          } catch (error) {
            if (!isA2AError(error)) throw error
            return { id, refusal: error.message }
          }
        }),
      ),
  ),
})
