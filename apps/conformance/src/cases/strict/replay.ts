import { setTimeout as sleep } from 'node:timers/promises'
import {
  ack,
  duplicateNonce,
  either,
  loadRefusal,
  rejectedExactly,
  stale,
  strictlyDecided,
} from '../../client/expectations.ts'
import { Mismatch, nowSeconds, unique } from '../../client/peer-client.ts'
import { isLoadRefusal } from '../../client/reply.ts'
import { inParallel } from '../../in-parallel.ts'
import { Verbatim } from '../../json/value.ts'
import { vectors } from '../../schema.ts'
import { replayWindowOf } from '../base/replay.ts'
import { looseSpellings } from '../base/timestamp.ts'
import { withNeeds } from '../case.ts'
import { packet, packetsWith, profile } from '../messages.ts'

const staleFor = (text: string) => rejectedExactly(`replay_or_stale: ${text}`)
const floodSize = 2000

export const replayCases = withNeeds({ window: true }, [
  {
    id: 'replay/wording',
    title: 'names the first fault of a nonce and timestamp',
    cites: ['REPLAY-3', 'REPLAY-2'],
    async run(peer) {
      const required = 'nonce and timestamp required when replay window is enabled'
      await peer.send(packet({ nonce: null, timestamp: 'noon' }), staleFor(required))
      await peer.send(packet({ nonce: '', timestamp: undefined }), staleFor(required))
      await peer.send(packet({ nonce: 17, timestamp: 'noon' }), staleFor('missing or empty nonce'))
      const nonce = unique('nonce')
      await peer.send(profile({ nonce }), ack('profile_ack'))
      await peer.send(packet({ nonce, timestamp: 0 }), staleFor('timestamp outside window'))
    },
  },
  {
    id: 'timestamp/vectors',
    title: 'tells the readable values of timestamps.json from the rest',
    cites: ['REPLAY-3', 'REPLAY-6', 'REPLAY-7', 'STRICT-REPLAY-1'],
    async run(peer) {
      for (const { why, text, detail } of vectors.timestamps.invalid) {
        await peer.send(packet({ timestamp: new Verbatim(text) }), staleFor(detail), why)
      }
      for (const { why, text, seconds } of vectors.timestamps.valid) {
        if (Math.abs(seconds - nowSeconds()) < replayWindowOf(peer) + 60) continue
        await peer.send(packet({ timestamp: new Verbatim(text) }), staleFor('timestamp outside window'), why)
      }
    },
  },
  {
    id: 'timestamp/exact-pattern',
    title: "refuses the present in a spelling outside the schema's pattern",
    cites: ['STRICT-REPLAY-1'],
    run: (peer) => peer.sendEach(packetsWith('timestamp', looseSpellings()), stale),
  },
  {
    id: 'replay/exact-nonces',
    title: 'takes any non-empty nonce, and compares nonces exactly',
    cites: ['STRICT-REPLAY-2'],
    async run(peer) {
      const stem = unique('é')
      const blank = [...Buffer.from(stem)].map((byte) => byte.toString(2)).join('')
      const long = stem.padEnd(5000, 'x')
      const nonces = [stem, stem.toUpperCase(), stem.normalize('NFD'), `${stem} `, `${long}a`, `${long}b`]
      for (const nonce of [...nonces, blank.replaceAll('0', ' ').replaceAll('1', '\t')]) {
        await peer.send(profile({ nonce }), ack('profile_ack'), 'first')
        await peer.send(profile({ nonce }), duplicateNonce, 'again')
      }
    },
  },
  {
    id: 'replay/race',
    title: 'lets one of 16 simultaneous packets with one nonce pass',
    cites: ['STRICT-REPLAY-4'],
    async run(peer) {
      const nonce = unique('nonce')
      const rivals = Array.from({ length: 16 }, () => packet({ nonce }))
      let passed = 0
      await inParallel(rivals, rivals.length, async (message) => {
        const { result } = await peer.send(message, either(strictlyDecided, duplicateNonce))
        if (result?.prefix !== 'replay_or_stale') passed++
      })
      if (passed > 1) throw new Mismatch({ expected: 'at most one to pass', received: `${passed} passed` })
    },
  },
  {
    id: 'replay/future-dated',
    title: 'remembers a future-dated nonce for more than one window after it came',
    cites: ['STRICT-REPLAY-3', 'REPLAY-10', 'STRICT-FREE-7'],
    needs: { window: 'short' },
    async run(peer) {
      const message = profile({
        nonce: unique('nonce'),
        timestamp: nowSeconds() + replayWindowOf(peer) * 0.9,
      })
      await peer.send(message, ack('profile_ack'), 'first')
      await sleep(replayWindowOf(peer) * 1100)
      await peer.send(message, stale, 'again, one window later')
    },
  },
  {
    id: 'replay/flood',
    title: `remembers a nonce after ${floodSize} others`,
    cites: ['STRICT-REPLAY-3', 'REPLAY-10', 'STRICT-FREE-4'],
    isHeavy: true,
    async run(peer) {
      // The flood is of profiles, because they leave nothing but a nonce behind. The first is also the oldest by its timestamp.
      const first = profile({ nonce: unique('nonce'), timestamp: nowSeconds() - replayWindowOf(peer) / 10 })
      await peer.send(first, ack('profile_ack'), 'first')
      let isFull = false
      const flood = Array.from({ length: floodSize }, () => profile())
      await inParallel(flood, 8, async (message) => {
        if (isFull) return
        if (isLoadRefusal(await peer.send(message, either(ack('profile_ack'), loadRefusal), 'the flood')))
          isFull = true
      })
      await peer.send(first, isFull ? either(stale, loadRefusal) : stale, 'the first again')
    },
  },
])
