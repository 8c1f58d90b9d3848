import type { Lesson } from '@a2a/absorption-store'
import {
  type AbsorptionResult,
  type Ack,
  abbreviate,
  type JsonObject,
  type ProtocolVersion,
  toV03,
} from '@a2a/core'
import type { Client } from '@a2a/transport-http'
import { findLesson } from './lessons/lookup.ts'
import { demandStatus } from './lessons/review.ts'
import { actors, change, type Parts } from './parts.ts'

export type SendOptions = {
  /** The other peer's base URL. */
  to: string
  /** The key that the other peer expects. Default: this peer's own. */
  signKey?: string
  /** `0.3` leaves out what a v0.3 peer would refuse. */
  protocol?: ProtocolVersion
  signal?: AbortSignal
}

export function sendMessage(
  { settings }: Parts,
  client: Client,
  message: JsonObject,
  { to, signKey = settings.signKey, protocol, signal }: SendOptions,
): Promise<AbsorptionResult | Ack> {
  return client.send(to, protocol === '0.3' ? toV03(message) : message, { signKey, signal })
}

/** Sends a stored lesson as it stands now, and notes the answer in its history. */
export async function sendLesson(
  parts: Parts,
  client: Client,
  which: Lesson | string,
  options: SendOptions,
): Promise<AbsorptionResult> {
  const lesson = await findLesson(parts.store, typeof which === 'string' ? which : which.delta_id)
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
