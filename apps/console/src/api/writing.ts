import { A2AError, maxBodyBytes } from '@a2a/core'
import { lessonStatuses } from '@a2a/peer'
import * as z from 'zod/mini'
import { type ApiContext, operation, text } from './operation.ts'

const longText = z.string().check(z.maxLength(maxBodyBytes))
const tags = z.array(text).check(z.maxLength(100))

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

export const writingOperations = ({ peer }: ApiContext) => ({
  /** A peer is suggested if `a2a share` would send to it when none is named. */
  recipients: operation({}, async () =>
    (await peer.peers()).map(({ name, relation, share_rule }, _, { length }) => ({
      name,
      isSuggested: length === 1 || relation === 'invited',
      hasRule: Boolean(share_rule),
    })),
  ),

  write: operation({ problem: longText, fix: longText, tags, episode: z.optional(text) }, async (input) => {
    const { delta_id, status, reason, redacted } = await peer.learn(input)
    return { delta_id, status, reason, secretsRemoved: redacted.length }
  }),

  /** Fails with the cause if the lesson cannot be edited. A member that is not text is kept as it is. */
  editable: operation({ id: text }, async ({ id }) => {
    const { packet, status } = await peer.editable(id)
    const { title, problem, fix, notes, tags } = packet.content
    return {
      status,
      fields: { title: textOf(title), problem: textOf(problem), fix: textOf(fix), notes: textOf(notes) },
      tags: Array.isArray(tags) ? tags.flatMap((tag) => textOf(tag) ?? []) : [],
    }
  }),

  edit: operation(
    {
      id: text,
      status: z.enum(lessonStatuses),
      details: z.partialRecord(z.enum(['title', 'problem', 'fix', 'notes']), z.nullable(longText)),
      tags: z.optional(tags),
      reason: z.optional(text),
    },
    async ({ id, status: ifStatus, ...changes }) => {
      const { delta_id, status, reason, redacted, due_to } = await peer.edit(id, { ...changes, ifStatus })
      return { delta_id, status, reason, secretsRemoved: redacted.length, due_to }
    },
  ),

  merge: operation(
    { kept: text, duplicate: text, reason: z.optional(text) },
    async ({ kept, duplicate, reason }) => {
      await peer.merge(kept, [duplicate], { reason })
    },
  ),

  erase: operation({ id: text }, async ({ id }) => {
    const { told, erased_copies, near_copies } = await peer.erase(id)
    return { told, erased_copies, near_copies }
  }),

  removals: operation({ id: text }, ({ id }) => peer.removals(id)),

  share: operation({ id: text, to: z.array(text) }, async ({ id, to }) => {
    if (to.length === 0) throw new A2AError('no_peers', 'pick at least one peer')
    return (await peer.share([id], { to })).map(({ peer, state, reason }) => ({ peer, state, reason }))
  }),
})
