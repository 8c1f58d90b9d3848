import type { RequestSigner } from '@a2a/core'
import { readKeyChain } from '@a2a/crypto'
import { actors, keyName } from '../../context/actors.ts'
import type { Uses } from '../../context/services.ts'
import { checkRateAndReplay } from '../../model/authority/rate-and-replay.ts'
import { identifyCaller, type Sender } from '../../model/peers/sender.ts'

/**
 * Who signed a request that only reads. Its nonce is spent, since a replay would be given newer data. An unpaired key
 * may read what it asked for under a grant, even after that has expired.
 */
export async function authorizeRead(
  services: Uses<'store' | 'transact' | 'settings'>,
  caller: RequestSigner | undefined,
): Promise<Sender> {
  const { store, settings } = services
  const keyId = caller && readKeyChain(caller.keys)?.current.id
  if (!caller || !keyId) {
    return {
      name: actors.anonymous,
      refusal: { code: 'bad_signature', detail: 'the request has to be signed' },
    }
  }
  const sender = (await identifyCaller(store, caller)) ?? { name: keyName(keyId), caller }
  if (sender.refusal) return sender

  // Anyone can make up keys, so all that have never been admitted share one rate.
  const isKnown =
    sender.peer !== undefined ||
    (await store.events.list({ concerns: sender.name, outcome: 'allow', limit: 1 })).length > 0
  const rate = {
    name: 'reads',
    sender: isKnown ? sender.name : actors.anonymous,
    perMinute: settings.limits.readsPerSenderPerMinute,
  }
  const refusal = await services.transact(sender.name, (write) => checkRateAndReplay(write, sender, {}, rate))
  return { ...sender, refusal }
}
