import {
  type AbsorptionResult,
  type Ack,
  abbreviate,
  type JsonObject,
  type ProtocolVersion,
  type Redaction,
  redactForSharing,
  toV03,
} from '@a2a/core'
import type { Client } from '@a2a/transport-http'
import { findLesson } from './lessons/lookup.ts'
import { demandStatus } from './lessons/review.ts'
import type { Lesson } from './lessons/staleness.ts'
import { actors, change, type Parts, viewOf } from './parts.ts'

export type SendOptions = {
  /** The other peer's base URL. */
  to: string
  /** The key that the other peer expects. Default: this peer's own. */
  signKey?: string
  /** `0.3` leaves out what a v0.3 peer would refuse. */
  protocol?: ProtocolVersion
  /** Hears what was removed from the message before it left, if anything was. */
  onRedacted?(removed: Redaction[]): void
  signal?: AbortSignal
}

export async function sendMessage(
  { settings }: Parts,
  client: Client,
  message: JsonObject,
  { to, signKey = settings.signKey, protocol, onRedacted, signal }: SendOptions,
): Promise<AbsorptionResult | Ack> {
  const { value, removed } = redactForSharing(message, settings)
  if (removed.length > 0) onRedacted?.(removed)
  return client.send(to, protocol === '0.3' ? toV03(value) : value, { signKey, signal })
}

/** Sends a stored lesson as it stands now, and notes the answer in its history. */
export async function sendLesson(
  parts: Parts,
  client: Client,
  which: Lesson | string,
  options: SendOptions,
): Promise<AbsorptionResult> {
  const lesson = await findLesson(viewOf(parts), typeof which === 'string' ? which : which.delta_id)
  demandStatus(lesson, ['active'], 'sent')
  // The client lets nothing but a result through as the answer to a packet.
  const result = (await sendMessage(parts, client, lesson.packet, options)) as AbsorptionResult

  const said = abbreviate(result.reason ?? result.effect_summary?.note ?? '', 500)
  const detail = { to: options.to, status: result.status, said }
  await change(parts, actors.local, ({ tx, cause }) =>
    tx.events.append({ ...cause, kind: 'sent', deltaId: lesson.delta_id, detail }),
  )
  return result
}
