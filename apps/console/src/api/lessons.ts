import { isA2AError } from '@a2a/core'
import { type LessonDetail, type ListOptions, lessonStatuses } from '@a2a/peer'
import * as z from 'zod/mini'
import { type ApiContext, operation, pageOf, pageSize, text } from './operation.ts'
import { isFlagged, type LessonRow, lessonRowOf, projectNameOf, readablePacket } from './readable.ts'

const status = z.enum(lessonStatuses)

/** The inbox has these parts. Lessons on probation are isolated too, but wait for nobody. */
const reasonCodes = {
  waiting: ['isolated', 'held_by_screen', 'unreviewed_import', 'probation_ended'],
  flagged: ['held_by_screen'],
  probation: ['probation'],
} satisfies Record<string, ListOptions['reasonCodes']>

const maxProjects = 20
const maxNearest = 5
const maxSimilar = 3
const maxSimilarQueryLength = 2000
const maxVersions = 20
const maxDecidedAtOnce = 200

const didHarm = ({
  trials,
  effect,
  feedback,
}: Pick<LessonDetail, 'trials' | 'effect' | 'feedback'>): boolean =>
  trials.at(-1)?.report?.verdict === 'harm' ||
  Number(effect?.metrics?.effect_high) < 0 ||
  feedback.harmed > feedback.helped

export const lessonOperations = ({ peer }: ApiContext) => ({
  lessons: operation(
    {
      status: z.optional(status),
      part: z.optional(z.enum(['waiting', 'flagged', 'probation'])),
      sender: z.optional(text),
      containing: z.optional(text),
      first: z.optional(z.enum(['newest', 'oldest'])),
      after: z.optional(text),
    },
    async ({ part, ...filter }) => {
      const found = await peer.list({
        ...filter,
        reasonCodes: part && reasonCodes[part],
        limit: pageSize + 1,
      })
      return pageOf(found.map(lessonRowOf), ({ delta_id }) => delta_id)
    },
  ),

  /** Gives what an agent would get outside any project, and what it would get besides in each project. */
  nearest: operation({ query: text, sender: z.optional(text) }, async ({ query, sender }) => {
    const found = new Map<string, LessonRow>()
    for (const project of [undefined, ...(await peer.operation.projects(maxProjects))]) {
      // One sender's match may rank below the others.
      for (const lesson of await peer.nearest(query, { project, limit: sender ? pageSize : maxNearest }))
        if (lesson.sender === (sender ?? lesson.sender)) found.set(lesson.delta_id, lessonRowOf(lesson))
    }
    return [...found.values()].slice(0, pageSize)
  }),

  lesson: operation({ id: text }, async ({ id }) => {
    const { packet, history, effect, served, feedback, ...lesson } = await peer.show(id)
    const authorAsPeer = (await peer.peers()).find(
      ({ fingerprint }) => `key:${fingerprint}` === lesson.author,
    )
    const copies = await Promise.all(lesson.active_copies.map((copy) => peer.show(copy)))
    return {
      ...lesson,
      /** Rolling back and withdrawing act on these too, with the same reason. */
      copies: copies.map(({ sender, received_from, shares }) => ({ sender, received_from, shares })),
      author: authorAsPeer?.name ?? lesson.author,
      ...readablePacket(packet, { isLocal: lesson.origin !== 'received' }),
      isFlagged: isFlagged(lesson),
      note: effect?.note,
      project: projectNameOf(lesson),
      didHarm: didHarm({ ...lesson, effect, feedback }),
    }
  }),

  /** Serving a lesson leaves no record, so the page polls this. */
  usage: operation({ id: text }, async ({ id }) => {
    const { randomised, observed, scores, feedback } = await peer.episodes.statsOf(id)
    return { served: (await peer.show(id)).served, randomised, observed, scores, feedback }
  }),

  /** Lists the lessons whose place it took, and those that took its place, oldest first. */
  versions: operation({ id: text }, async ({ id }) => {
    const own = await peer.show(id)
    const [earlier, later] = [[own], [own]]
    for (const { replaces } of earlier)
      for (const deltaId of replaces)
        if (earlier.length <= maxVersions && !earlier.some(({ delta_id }) => delta_id === deltaId))
          earlier.push(await peer.show(deltaId))
    for (const { replaced_by } of later)
      if (
        replaced_by &&
        later.length <= maxVersions &&
        !later.some(({ delta_id }) => delta_id === replaced_by)
      )
        later.push(await peer.show(replaced_by))
    return { earlier: earlier.slice(1).reverse().map(lessonRowOf), later: later.slice(1).map(lessonRowOf) }
  }),

  /** Lists the active lessons that are close to this one, or else those that hold the given words. */
  similar: operation({ id: text, containing: z.optional(text) }, async ({ id, containing }) => {
    const { packet, project, delta_id, active_copies } = await peer.show(id)
    const { title, content } = readablePacket(packet)
    const whole = content
      .map((field) => field.text)
      .join('\n')
      .slice(0, maxSimilarQueryLength)
    const scope = { project, limit: maxSimilar + 1 }
    const found = containing
      ? await peer.list({ status: 'active', containing, limit: scope.limit })
      : [
          ...(await Promise.all(active_copies.slice(0, maxSimilar).map(peer.show))),
          ...(await peer.nearest(title, scope)),
          ...(await peer.nearest(whole, scope)),
        ]
    const others = new Map(found.map((lesson) => [lesson.delta_id, lessonRowOf(lesson)]))
    others.delete(delta_id)
    return [...others.values()].slice(0, maxSimilar)
  }),

  /** Each lesson comes with the status that the page showed, and is decided or refused on its own. */
  decide: operation(
    {
      action: z.enum(['approve', 'reject', 'trial', 'rollback', 'withdraw']),
      lessons: z
        .array(z.object({ id: text, status, reason: z.optional(text) }))
        .check(z.maxLength(maxDecidedAtOnce)),
      isHarmful: z.optional(z.boolean()),
    },
    ({ action, lessons, isHarmful }) =>
      Promise.all(
        lessons.map(async ({ id, status: ifStatus, reason }): Promise<{ id: string; refusal?: string }> => {
          try {
            if (action === 'trial') await peer.trial(id, { ifStatus, waits: false })
            else if (action === 'rollback') await peer.rollback(id, { ifStatus, reason, isHarmful })
            else await peer[action](id, { ifStatus, reason })
            return { id }
          } catch (error) {
            if (!isA2AError(error)) throw error
            return { id, refusal: error.message }
          }
        }),
      ),
  ),
})
