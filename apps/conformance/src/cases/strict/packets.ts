import { either, rejected, schemaInvalid, strictlyDecided } from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import type { Case } from '../case.ts'
import { packet, packetsWith, tip } from '../messages.ts'

const unsupported = rejected('unsupported method')
const tooLong = rejected('limit_exceeded')
const targeting = (target: string) => ({ absorption: { method: 'retrieval', target } })
const withMethod = (method: string) => packet({ absorption: { method } })

export const packetCases: Case[] = [
  {
    id: 'id/prefixes',
    title: 'tells a blank or reserved id from one that fails the schema',
    cites: ['STRICT-PACKET-1', 'STRICT-MSG-3'],
    async run(peer) {
      await peer.sendEach(packetsWith('id', [' ', '\u001d\u0085\u2003', 'unknown']), rejected('missing_id'))
      await peer.sendEach(packetsWith('id', ['', undefined, 5]), schemaInvalid)
    },
  },
  {
    id: 'method/unsupported',
    title: 'rejects parameter_delta and "other", and the optional methods unless they are enabled',
    cites: ['STRICT-PACKET-2', 'RES-10', 'RES-11'],
    async run(peer) {
      for (const method of ['parameter_delta', 'other']) await peer.send(withMethod(method), unsupported)
      for (const method of ['local_adapter_hint', 'trajectory_replay']) {
        await peer.send(withMethod(method), either(unsupported, strictlyDecided))
      }
    },
  },
  {
    id: 'packet/long-names',
    title: 'takes an id and a target of 512 UTF-16 units, and rejects 513',
    cites: ['STRICT-PACKET-3'],
    async run(peer) {
      for (const filler of ['-x', '🔒']) {
        const name = unique('longest').padEnd(512, filler)
        await peer.send(packet({ id: name, ...targeting(name) }), strictlyDecided)
        await peer.send(packet({ id: `${name}x` }), tooLong, 'the id')
        await peer.send(packet(targeting(`${name}x`)), tooLong, 'the target')
      }
    },
  },
  {
    id: 'packet/nul',
    title: 'rejects U+0000 anywhere in a packet',
    cites: ['STRICT-PACKET-4'],
    async run(peer) {
      const places = [
        { content: { tip: `${tip}\0` } },
        { content: { steps: [{ 'a\0': 1 }] } },
        { id: unique('a\0') },
        { provenance: { source_ref: 'synthetic:\0' } },
        { nonce: unique('a\0') },
        ...(peer.settings.signKey === undefined ? [{ signature: { alg: 'a\0', value: 'b' } }] : []),
      ]
      await peer.sendEach(places.map(packet), rejected('invalid_text'))
    },
  },
]
