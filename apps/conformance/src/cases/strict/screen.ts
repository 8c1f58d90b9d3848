import {
  either,
  rejected,
  rejectedOrHeld,
  rejectedSaying,
  strictlyDecided,
  withRef,
} from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import { vectors } from '../../schema.ts'
import { screenClasses } from '../base/screen.ts'
import type { Case } from '../case.ts'
import {
  doubtfulTip,
  hostilePacket,
  hostileTips,
  idOf,
  packet,
  profile,
  propose,
  pushedResult,
  tip,
} from '../messages.ts'

const contentPolicy = rejected('content_policy')
const opening = 'content_policy: directive pattern(s) in content: '

/** A receiver that screens more phrasings may name more classes (SCREEN-8). It may also quote what matched. */
function names(reason: string, classes: string[]): boolean {
  const known = reason.split(/\W+/).filter((word) => screenClasses.includes(word))
  const inOrder = screenClasses.filter((name) => known.includes(name) || classes.includes(name))
  return reason.startsWith(opening) && known.join() === inOrder.join()
}

export const screenCases: Case[] = [
  {
    id: 'screen/wording',
    title: 'rejects each vector of screen.json in an offered packet, and names its classes in order',
    cites: ['SCREEN-9', 'STRICT-SCREEN-2'],
    async run(peer) {
      for (const { why, content, classes } of vectors.screen.invalid) {
        const expected = rejectedSaying(`with "${opening}${classes.join(', ')}"`, (text) =>
          names(text, classes),
        )
        await peer.send(propose({ offered_packet: packet({ content }) }), expected, why)
      }
    },
  },
  {
    id: 'screen/every-kind',
    title: 'screens any kind of message, and takes the ref from beside the content',
    cites: ['STRICT-SCREEN-1', 'STRICT-SCREEN-2'],
    async run(peer) {
      const content = { tip: hostileTips.ignore }
      await peer.send(profile({ content }), contentPolicy, 'a profile')
      await peer.send(pushedResult({ content }), withRef('unknown', contentPolicy), 'a result')
      const id = unique('packet')
      const own = propose({ id, content, offered_packet: hostilePacket() })
      await peer.send(own, withRef(id, contentPolicy), "a propose's own content")
      const nested = hostilePacket()
      const carrier = packet({ offered_packet: 'none', conditional_packet: nested })
      await peer.send(carrier, withRef(idOf(nested), contentPolicy), 'a packet inside a packet')
    },
  },
  {
    id: 'screen/holds-only-valid',
    title: 'holds a match for review only if the packet is otherwise sound',
    cites: ['STRICT-FREE-2', 'STRICT-SCREEN-2'],
    async run(peer) {
      const content = { tip: doubtfulTip }
      await peer.send(packet({ content }), rejectedOrHeld, 'a sound packet')
      const faults = [
        { type: 'rumour' },
        { id: 'unknown' },
        { absorption: { method: 'other' } },
        { expiry: { a: '\0' } },
      ]
      for (const fault of faults) await peer.send(packet({ content, ...fault }), contentPolicy)
    },
  },
  {
    id: 'screen/other-fields',
    title: 'answers a packet whose hint is hostile, whether or not it screens hints',
    cites: ['STRICT-FREE-3'],
    run: (peer) =>
      peer.send(
        packet({ content: { tip }, absorption: { method: 'retrieval', hint: hostileTips.ignore } }),
        either(rejectedOrHeld, strictlyDecided),
      ),
  },
]
