import {
  decided,
  duplicateNonce,
  either,
  rejectedExactly,
  schemaInvalid,
  stale,
} from '../../client/expectations.ts'
import { nowSeconds } from '../../client/peer-client.ts'
import { Float, Verbatim } from '../../json/value.ts'
import { vectors } from '../../schema.ts'
import type { Case } from '../case.ts'
import { withNeeds } from '../case.ts'
import { packet, packetsWith } from '../messages.ts'
import { replayWindowOf } from './replay.ts'

const invalid = rejectedExactly('replay_or_stale: invalid timestamp')

/** Returns the date and time, without a zone, on a clock that is this far ahead of ours. */
const clockTime = (aheadSeconds = 0) => new Date(Date.now() + aheadSeconds * 1000).toISOString().slice(0, 19)

/** Spells the current time in ISO 8601 forms that the schema's pattern does not allow. */
export const looseSpellings = () => [
  clockTime(),
  `${clockTime().replace('T', ' ')}Z`,
  `${clockTime()}z`,
  `${clockTime()}.5Z`,
  `${clockTime()}+0000`,
]

export const timestampCases = withNeeds({ window: true }, [
  {
    id: 'timestamp/utc-string',
    title: 'reads a date and time in UTC, and remembers its nonce',
    cites: ['REPLAY-6', 'REPLAY-5'],
    upstream: 5,
    async run(peer) {
      const message = peer.seal(packet({ timestamp: `${clockTime()}Z` }))
      await peer.send(message, decided, 'first')
      await peer.send(message, duplicateNonce, 'again')
    },
  },
  ...Object.entries({ nan: NaN, infinity: Infinity, 'minus-infinity': -Infinity }).map<Case>(
    ([name, timestamp], index) => ({
      id: `timestamp/${name}`,
      title: `calls a timestamp of ${timestamp} invalid, and goes on`,
      cites: ['REPLAY-4', 'ORD-5', 'JSON-1'],
      upstream: 13 + index,
      async run(peer) {
        await peer.send(packet({ timestamp }), invalid)
        await peer.send(packet(), decided, 'the next packet')
      },
    }),
  ),
  {
    id: 'timestamp/forms',
    title: 'reads floats, fractions and offsets',
    cites: ['REPLAY-6'],
    async run(peer) {
      const forms = [
        () => new Float(Math.round(nowSeconds())),
        () => Math.floor(nowSeconds()) + 0.5,
        () => new Verbatim(nowSeconds().toExponential()),
        () => `${clockTime()}.250Z`,
        () => `${clockTime()}.250125+00:00`,
        () => `${clockTime(5.75 * 3600)}+05:45`,
        () => `${clockTime(-9.5 * 3600)}-09:30`,
      ]
      for (const form of forms) await peer.send(packet({ timestamp: form() }), decided)
    },
  },
  {
    id: 'timestamp/window-edges',
    title: 'applies the window to the past and the future alike',
    cites: ['REPLAY-2'],
    async run(peer) {
      const at = (offsetSeconds: number) => packet({ timestamp: nowSeconds() + offsetSeconds })
      // The margin allows for a slow reply, and for a clock that is a little off.
      const inside = Math.max(replayWindowOf(peer) - 30, 0)
      const outside = replayWindowOf(peer) + 30
      for (const offset of [-inside, inside]) await peer.send(at(offset), decided, `${offset} s from now`)
      for (const offset of [-outside, outside]) await peer.send(at(offset), stale, `${offset} s from now`)
    },
  },
  {
    id: 'timestamp/no-guessing',
    title: 'takes neither milliseconds nor seconds in a string for the present',
    cites: ['REPLAY-6', 'REPLAY-7'],
    async run(peer) {
      await peer.send(packet({ timestamp: Date.now() }), stale)
      const digits = String(Math.round(nowSeconds()))
      await peer.send(packet({ timestamp: digits }), either(stale, schemaInvalid))
    },
  },
  {
    id: 'timestamp/loose-spellings',
    title: 'reads or refuses other ISO 8601 spellings',
    cites: ['REPLAY-8'],
    run: (peer) =>
      peer.sendEach(packetsWith('timestamp', looseSpellings()), either(decided, stale, schemaInvalid)),
  },
  {
    id: 'timestamp/invalid-vectors',
    title: 'rejects each invalid value of timestamps.json',
    cites: ['REPLAY-2', 'REPLAY-4', 'REPLAY-7', 'ORD-5'],
    async run(peer) {
      for (const { why, text, fits_schema, detail, may_differ } of vectors.timestamps.invalid) {
        if (may_differ) continue
        const refusal = detail === 'invalid timestamp' ? invalid : stale
        const expected = fits_schema ? refusal : either(refusal, schemaInvalid)
        await peer.send(packet({ timestamp: new Verbatim(text) }), expected, why)
      }
    },
  },
])
