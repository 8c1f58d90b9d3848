import { checkContent, type ScreenRefusal, type Validation, validateMessage } from '@a2a/core'
import { toSearchDocument } from '@a2a/search'
import { type PreparedPacket, preparePacket } from '../../model/lessons/identity.ts'
import type { ReceivedMessage } from '../../model/peers/sender.ts'

/** All that can be worked out from a message alone. Its verdicts wait their turn in the order of checks. */
export type PreparedMessage = { flagged?: ScreenRefusal; checked: Validation; packet?: PreparedPacket }

/** This only computes, so it runs before the store is locked. */
export function prepareMessage({ message, canonical, sender }: ReceivedMessage): PreparedMessage {
  const flagged = checkContent(message)
  const checked = validateMessage(message)
  if (checked.kind !== 'packet') return { flagged, checked }

  const packet = preparePacket(checked.message, canonical)
  // Only a trusted sender's lesson is indexed as it arrives.
  if (sender.peer && sender.peer.trust !== 'review' && !flagged)
    packet.document = toSearchDocument(checked.message)
  return { flagged, checked, packet }
}
