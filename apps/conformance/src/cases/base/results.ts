import {
  answered,
  decided,
  either,
  notAbsorbed,
  notRejected,
  rejectedForAnyReason,
  rejectedSaying,
  schemaInvalid,
  unsupportedVersion,
} from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import type { Case } from '../case.ts'
import { packet, profile, pushedResult } from '../messages.ts'

const hardGate = rejectedSaying('with a reason that contains "hard-gate"', (reason) =>
  reason.includes('hard-gate'),
)

export const unusableIds = Object.entries({ empty: '', blank: '   ', absent: undefined, number: 123 })

export const resultCases: Case[] = [
  {
    id: 'hard-gate/no-summary',
    title: 'rejects a pushed "absorbed" that has no effect_summary',
    cites: ['RES-6', 'ORD-3', 'REF-5'],
    upstream: 11,
    run: (peer) => peer.send(pushedResult({ effect_summary: undefined }), hardGate),
  },
  {
    id: 'hard-gate/unusable-note',
    title: 'rejects a pushed "absorbed" whose note is missing, blank or no string',
    cites: ['RES-6', 'ORD-3'],
    async run(peer) {
      for (const note of [undefined, '', ' \t\n', '\u001c\u0085\u3000', 5, null]) {
        await peer.send(pushedResult({ effect_summary: { note } }), hardGate)
      }
    },
  },
  {
    id: 'hard-gate/unknown-ref',
    title: 'acks or rejects a pushed "absorbed" under the ref "unknown"',
    cites: ['RES-7'],
    run: (peer) => peer.send(pushedResult({ packet_ref: 'unknown' }), either(notRejected, hardGate)),
  },
  {
    id: 'id/reserved',
    title: 'rejects a packet whose id is "unknown"',
    cites: ['RES-8', 'RES-5'],
    upstream: 12,
    async run(peer) {
      await peer.send(packet(), decided, 'an ordinary id')
      await peer.send(packet({ id: 'unknown' }), rejectedForAnyReason)
    },
  },
  ...unusableIds.map<Case>(([name, id], index) => ({
    id: `id/${name}`,
    title: `answers a packet whose id is ${name === 'number' ? 'a number' : name}, and does not absorb it`,
    cites: ['RES-1', 'RES-2', 'RES-5', 'REF-5', 'MSG-2'],
    upstream: 28 + index,
    run: (peer) => peer.send(packet({ id }), notAbsorbed),
  })),
  {
    id: 'id/echoed',
    title: "answers a harmless packet under the packet's id",
    cites: ['RES-1', 'RES-3', 'RES-12', 'REF-5'],
    upstream: 36,
    run: (peer) => peer.send(packet(), decided),
  },
  {
    id: 'id/untrimmed',
    title: 'echoes an id exactly, spaces and all',
    cites: ['REF-5'],
    run: (peer) => peer.send(packet({ id: ` ${unique('Packet')}\t` }), decided),
  },
  {
    id: 'id/whitespace-set',
    title: "judges an id blank by Python's whitespace, and not JavaScript's",
    cites: ['REF-5'],
    async run(peer) {
      await peer.send(packet({ id: '\u001f\u0085', version: '5.0' }), unsupportedVersion)
      await peer.send(packet({ id: '\ufeff', version: '5.0' }), unsupportedVersion)
    },
  },
  {
    id: 'method/mandatory',
    title: 'supports prompt_injection and retrieval',
    cites: ['RES-9'],
    async run(peer) {
      for (const method of ['prompt_injection', 'retrieval']) {
        await peer.send(packet({ absorption: { method } }), decided)
      }
    },
  },
  {
    id: 'method/unknown',
    title: 'rejects a method that nobody has defined',
    cites: ['RES-10'],
    run: (peer) => peer.send(packet({ absorption: { method: 'osmosis' } }), rejectedForAnyReason),
  },
  {
    id: 'message/unknown-member',
    title: 'ignores an unknown member, or reports it as a schema fault',
    cites: ['MSG-3', 'MSG-4'],
    run: (peer) => peer.send(packet({ colour: 'green' }), either(decided, schemaInvalid)),
  },
  {
    id: 'message/profile',
    title: 'takes a profile that lists core constraints',
    cites: ['MSG-2', 'MSG-5'],
    upstream: 48,
    run: (peer) =>
      peer.send(profile({ core_constraints: ['no payments'], interest_tags: ['locks'] }), notRejected),
  },
  {
    id: 'message/pushed-result',
    title: 'answers a pushed result',
    cites: ['MSG-2', 'HTTP-8'],
    run: (peer) => peer.send(pushedResult(), answered),
  },
]
