import type { PeerClient } from '../client/peer-client.ts'
import { type Signature, signatureOf } from '../json/signature.ts'
import type { Json, JsonObject } from '../json/value.ts'
import { packet } from './messages.ts'

/** Names the ways to corrupt a correct signature. */
export type SignatureCorruptions = Record<string, (correct: Signature) => Json>

/** The schema refuses these too, and only the strict profile says which check comes first. */
export const misshapenSignatures: SignatureCorruptions = {
  null: () => null,
  'a bare string': ({ value }) => value,
  'an array': (correct) => [correct],
  'no alg': ({ value }) => ({ value }),
  'no value': ({ alg }) => ({ alg }),
  'an empty value': ({ alg }) => ({ alg, value: '' }),
  'a number as value': ({ alg }) => ({ alg, value: 7 }),
}

export function spoiledPacket(peer: PeerClient, spoil: SignatureCorruptions[string]): JsonObject {
  const message = peer.seal(packet())
  return { ...message, signature: spoil(signatureOf(message, peer.settings.signKey ?? '')) }
}

export const wrongSignature = { alg: 'hmac-sha256', value: '0'.repeat(64) }
