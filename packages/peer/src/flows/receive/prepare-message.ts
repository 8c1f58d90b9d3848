import {
  checkContent,
  isJsonObject,
  type JsonObject,
  messageKind,
  type Screening,
  type Validation,
  validateMessage,
} from '@a2a/core'
import { documentOf, type SearchDocument } from '@a2a/search'
import type { Uses } from '../../context/services.ts'
import { contentDigestOf, type PreparedPacket, preparePacket } from '../../model/lessons/identity.ts'
import type { ReceivedMessage } from '../../model/peers/sender.ts'

/** All that can be worked out from a message alone. Its verdicts wait their turn in the order of checks. */
export type PreparedMessage = { flagged?: Screening; checked: Validation; packet?: PreparedPacket }

type TextAnalysis = { flagged?: Screening; contentDigest?: string; document?: SearchDocument }

/** Reads every word of a message, which may not be valid. This is most of the work, and can run on another thread. */
export function analyseText(message: JsonObject, needsTerms: boolean): TextAnalysis {
  const flagged = checkContent(message)
  const { content } = message
  if (messageKind(message) !== 'packet' || !isJsonObject(content)) return { flagged }
  const checked = needsTerms && !flagged ? validateMessage(message, 'packet') : undefined
  return {
    flagged,
    contentDigest: contentDigestOf(content),
    document: checked?.kind && documentOf(checked.message),
  }
}

/** This only computes, so it runs before the store is locked. */
export async function prepareMessage(
  { workerThread }: Uses<'workerThread'>,
  { message, body, canonical, sender }: ReceivedMessage,
): Promise<PreparedMessage> {
  // Only a trusted sender's lesson is indexed as it arrives.
  const needsTerms = sender.peer?.trust === 'absorb'
  const { flagged, ...analysis } = workerThread
    ? await workerThread.run<TextAnalysis>({ text: Buffer.from(body).toString(), needsTerms })
    : analyseText(message, needsTerms)
  const checked = validateMessage(message)
  const packet = checked.kind === 'packet' ? preparePacket(checked.message, canonical, analysis) : undefined
  return { flagged, checked, packet }
}
