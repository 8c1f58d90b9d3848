import {
  decided,
  duplicateNonce,
  either,
  rejectedForAnyReason,
  schemaInvalid,
  stale,
} from '../../client/expectations.ts'
import { nowSeconds, type PeerClient, unique } from '../../client/peer-client.ts'
import { inParallel } from '../../in-parallel.ts'
import { withNeeds } from '../case.ts'
import { oneOfEachKind, packet, packetsWith, profile } from '../messages.ts'

export const replayWindowOf = (peer: PeerClient) => peer.settings.replayWindowSeconds ?? 0

async function takesTwice(peer: PeerClient): Promise<void> {
  const message = packet({ nonce: unique('nonce'), timestamp: Math.round(nowSeconds()) })
  await peer.send(message, decided, 'first')
  await peer.send(message, decided, 'again')
}

export const replayCases = withNeeds({ window: true }, [
  {
    id: 'replay/off',
    title: 'takes a repeated nonce and an old timestamp when it has no window',
    cites: ['REPLAY-1'],
    upstream: 4,
    needs: { window: false },
    async run(peer) {
      await takesTwice(peer)
      await peer.send(packet({ nonce: unique('nonce'), timestamp: nowSeconds() - 10_000 }), decided, 'old')
    },
  },
  {
    id: 'replay/on',
    title: 'rejects a repeated nonce and an old timestamp when it has a window',
    cites: ['REPLAY-2', 'REPLAY-5'],
    upstream: 4,
    async run(peer) {
      const message = peer.seal(packet())
      await peer.send(message, decided, 'first')
      await peer.send(message, duplicateNonce, 'again')
      await peer.send(
        packet({ timestamp: Math.round(nowSeconds() - replayWindowOf(peer) - 9400) }),
        stale,
        'old',
      )
    },
  },
  {
    id: 'replay/both-fields',
    title: 'wants both a nonce and a timestamp',
    cites: ['REPLAY-2'],
    upstream: 6,
    async run(peer) {
      await peer.send(packet({ nonce: undefined, timestamp: undefined }), stale, 'neither')
      await peer.send(packet({ timestamp: undefined }), stale, 'only a nonce')
      await peer.send(packet({ nonce: undefined }), stale, 'only a timestamp')
      await peer.send(packet(), decided, 'both')
    },
  },
  {
    id: 'replay/off-plain-repeat',
    title: 'takes one packet twice, with no nonce, when it has no window',
    cites: ['REPLAY-1'],
    upstream: 7,
    needs: { window: false },
    async run(peer) {
      const message = packet()
      await peer.send(message, decided, 'first')
      await peer.send(message, decided, 'again')
    },
  },
  {
    id: 'replay/not-implied-by-key',
    title: 'takes a repeated nonce when it has a key and no window',
    cites: ['REPLAY-1'],
    upstream: 8,
    needs: { key: true, window: false },
    run: takesTwice,
  },
  {
    id: 'replay/burst',
    title: 'answers 128 packets from 16 clients at once, and remembers their nonces',
    cites: ['RES-1', 'REPLAY-5', 'REF-5'],
    upstream: 27,
    isHeavy: true,
    async run(peer) {
      let last = packet()
      const messages = Array.from({ length: 128 }, () => packet())
      await inParallel(messages, 16, (message) => {
        last = peer.seal(message)
        return peer.send(last, decided)
      })
      await peer.send(last, duplicateNonce, 'one of them again')
    },
  },
  {
    id: 'replay/every-kind',
    title: 'checks every kind of message, against one set of nonces',
    cites: ['REPLAY-2', 'REPLAY-5'],
    async run(peer) {
      const nonce = unique('nonce')
      await peer.send(packet({ nonce }), decided, 'first')
      await peer.sendEach(oneOfEachKind({ nonce }), duplicateNonce)
    },
  },
  {
    id: 'replay/new-timestamp',
    title: 'knows a nonce under another timestamp',
    cites: ['REPLAY-2', 'REPLAY-5'],
    async run(peer) {
      const nonce = unique('nonce')
      await peer.send(packet({ nonce }), decided, 'first')
      await peer.send(
        packet({ nonce, timestamp: nowSeconds() + replayWindowOf(peer) / 2 }),
        duplicateNonce,
        'again',
      )
    },
  },
  {
    id: 'replay/bad-nonce',
    title: 'rejects a nonce that is null, empty or no string',
    cites: ['REPLAY-2', 'MSG-3'],
    run: (peer) => peer.sendEach(packetsWith('nonce', [null, '', 17, ['n']]), either(stale, schemaInvalid)),
  },
  {
    id: 'replay/spent-by-rejection',
    title: 'remembers the nonce of a message that a later check rejected',
    cites: ['REPLAY-9'],
    async run(peer) {
      const nonce = unique('nonce')
      // A reserved id fits the schema, which a receiver may check before the nonce.
      await peer.send(packet({ nonce, id: 'unknown' }), rejectedForAnyReason, 'a packet with the reserved id')
      await peer.send(profile({ nonce }), duplicateNonce, 'its nonce again')
    },
  },
])
