import { type AbsorptionResult, abbreviate, type JsonObject } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import { maxNameLength } from '../../context/limits.ts'
import type { WriteContext } from '../../context/services.ts'

/** A peer that never takes its refusals must not grow our outbox with them. */
const maxOutboxForRefusals = 10_000

/** Queues a refusal that no reply can carry. */
export async function queueRejection(
  { tx }: WriteContext,
  peer: string,
  result: AbsorptionResult,
  context?: JsonObject,
  record?: string,
): Promise<void> {
  if ((await tx.outbox.count(peer)) >= maxOutboxForRefusals) return
  const message = { ...result, packet_ref: abbreviate(result.packet_ref, maxNameLength) }
  await tx.outbox.add({
    peer,
    kind: 'message',
    subject: digestOf([result.packet_ref, context ?? null]),
    body: { message, context: { ...context, ...(record && { records: [record] }) } },
  })
}
