import type { AuditEntry } from '@a2a/peer'
import * as z from 'zod/mini'
import { type ApiContext, collect, operation, pageOf, pageSize, text } from './operation.ts'
import { titleOf } from './readable.ts'
import { LogVerification } from './verification.ts'

/** Each view shows these outcomes. A folded record stands for many refusals. */
const outcomes = { all: [undefined], refusals: ['deny', 'folded'], lapses: ['lapsed'] }

const maxPromises = 200

/** An agreement that runs out lapses too, and breaks no promise. */
async function* withoutEndedAgreements(kind: keyof typeof outcomes, entries: AsyncIterable<AuditEntry>) {
  for await (const entry of entries) if (kind !== 'lapses' || entry.claims.commitment) yield entry
}

export function auditOperations(context: ApiContext) {
  const { peer, closing } = context
  const verification = new LogVerification(context)

  return {
    decisions: operation(
      {
        kind: z.enum(['all', 'refusals', 'lapses']),
        peer: z.optional(text),
        workflow: z.optional(text),
        after: z.optional(z.int()),
      },
      async ({ kind, ...filter }) => {
        const lists = await Promise.all(
          outcomes[kind].map((outcome) =>
            collect(
              withoutEndedAgreements(kind, peer.audit.query({ ...filter, outcome, first: 'newest' })),
              pageSize + 1,
            ),
          ),
        )
        const { items, next } = pageOf(
          lists.flat().sort((a, b) => b.seq - a.seq),
          ({ seq }) => seq,
        )
        const titled = items.map(async (entry) => ({ ...entry, title: await titleOf(peer, entry.delta_id) }))
        return { items: await Promise.all(titled), next }
      },
    ),

    workflows: operation({}, () => peer.audit.workflows()),
    workflow: operation({ name: text }, ({ name }) => peer.audit.workflow(name)),

    /** With `asks`, the peers that made the promises are first asked for their current state. */
    promises: operation({ asks: z.boolean() }, async ({ asks }) => {
      const unkept = await collect(peer.audit.promises({ asks, signal: closing }), maxPromises)
      return unkept.sort((a, b) => Number(b.is_broken) - Number(a.is_broken))
    }),

    verification: operation({}, () => verification.state()),
    verify: operation({}, () => verification.start()),
  }
}
