import type { Expectation } from '../client/expectations.ts'
import type { PeerClient } from '../client/peer-client.ts'
import { type Signature, signatureOf } from '../json/signature.ts'
import type { Json } from '../json/value.ts'
import { packet } from './messages.ts'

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

/** Builds a `run` that sends one packet for each way to corrupt its signature. */
export const sendCorrupted =
  (corruptions: SignatureCorruptions, expectation: Expectation) => async (peer: PeerClient) => {
    for (const [step, corrupt] of Object.entries(corruptions)) {
      const message = peer.seal(packet())
      const signature = corrupt(signatureOf(message, peer.settings.signKey ?? ''))
      await peer.send({ ...message, signature }, expectation, step)
    }
  }

export const wrongSignature = { alg: 'hmac-sha256', value: '0'.repeat(64) }
