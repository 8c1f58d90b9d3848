import { type AbsorptionResult, type AgentProfile, abbreviate, canonicalJson } from '@a2a/core'
import { recordMessage } from '../../context/record-message.ts'
import type { WriteContext } from '../../context/services.ts'
import { receivePushedResult } from '../../features/sharing/verdicts.ts'
import { storePushedRecords } from '../../model/peers/keep-records.ts'
import { changeProfile } from '../../model/peers/profile.ts'
import type { ReceivedMessage, Sender } from '../../model/peers/sender.ts'
import { receiveRefusalOfMove } from '../negotiate/refusals.ts'
import type { MessageOutcome } from './outcome.ts'

/** A larger profile is acknowledged, as the protocol demands, and not kept. */
const maxProfileLength = 32_768

/** Only a known peer's profile has effect, and only on what we send to that peer. */
export async function receiveProfile(
  write: WriteContext,
  { name }: Sender,
  message: AgentProfile,
): Promise<MessageOutcome> {
  const { version, nonce, timestamp, signature, ...profile } = message
  const peer = await write.read.peers.get(name)
  const text = canonicalJson(profile)
  const isNew = peer && text.length <= maxProfileLength && text !== canonicalJson(peer.profile ?? null)
  // Without its card, so that the next one that the peer shows is taken up again.
  const hasChanged = isNew && (await changeProfile(write, peer, { profile }))
  if (!hasChanged) await recordMessage(write, { kind: 'profile_received' })
  return { ack: 'profile_ack' }
}

export async function receiveResult(
  write: WriteContext,
  { sender, context }: ReceivedMessage,
  result: AbsorptionResult,
): Promise<MessageOutcome> {
  await receiveRefusalOfMove(write, context?.refused, result)
  const counts = sender.peer !== undefined && (await receivePushedResult(write, result, context))
  if (sender.peer) await storePushedRecords(write, context?.records)
  if (!counts) {
    const detail = { packet_ref: abbreviate(result.packet_ref), status: result.status }
    await recordMessage(write, { kind: 'result_received', detail })
  }
  return { ack: 'result_ack' }
}
