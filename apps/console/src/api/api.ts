import * as z from 'zod/mini'
import { auditOperations } from './audit.ts'
import { lessonOperations } from './lessons.ts'
import { type ApiContext, type Operation, operation } from './operation.ts'
import { peerOperations } from './peers.ts'
import { requestOperations, waitingProposals } from './requests.ts'
import { writingOperations } from './writing.ts'

const dayMs = 86_400_000

export function createApi(context: ApiContext) {
  const { peer, hasEvaluator } = context
  return {
    /** The page polls this. Every decision adds a record, so the rest is read again when `records` moves. */
    pulse: operation({}, async () => {
      const { log_records, outbox_items } = await peer.operation.census()
      return { records: log_records, outbox: outbox_items }
    }),
    counts: operation({}, () => peer.operation.lessonCounts()),
    stats: operation({ days: z.literal([7, 30]) }, ({ days }) =>
      peer.episodes.stats({ sinceMs: (Math.floor(Date.now() / dayMs) - days + 1) * dayMs }),
    ),
    overview: operation({}, async () => ({
      fingerprint: peer.identity().fingerprint,
      hasEvaluator,
      proposals: (await waitingProposals(peer)).length,
      consents: (await peer.grants.requests()).length,
    })),
    ...lessonOperations(context),
    ...writingOperations(context),
    ...requestOperations(context),
    ...peerOperations(context),
    ...auditOperations(context),
  }
}

export type Api = ReturnType<typeof createApi>
export type InputOf<Name extends keyof Api> = Api[Name] extends Operation<infer Input> ? Input : never
export type OutputOf<Name extends keyof Api> = Awaited<ReturnType<Api[Name]['run']>>
