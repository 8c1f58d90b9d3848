import {
  anyResult,
  rejected,
  schemaInvalid,
  strictlyDecided,
  unsupportedVersion,
  withRef,
} from '../../client/expectations.ts'
import type { PeerClient } from '../../client/peer-client.ts'
import { bytesOf, vectors } from '../../schema.ts'
import type { Case } from '../case.ts'
import { nestedArrays, packet, packetHolding } from '../messages.ts'

const invalidJson = withRef('unknown', rejected('invalid json'))

const refuses = (peer: PeerClient, text: string, step: string) =>
  peer.send(packetHolding(text, { signature: undefined }), invalidJson, step)

const nestedObjects = (levels: number) => `${'{"a": '.repeat(levels)}0${'}'.repeat(levels)}`

export const jsonCases: Case[] = [
  {
    id: 'json/nesting',
    title: 'takes 64 levels of nesting and refuses 65',
    cites: ['STRICT-JSON-1', 'STRICT-HTTP-8'],
    async run(peer) {
      for (const nested of [nestedArrays, nestedObjects]) {
        await peer.send(packetHolding(nested(62)), strictlyDecided, '64 levels')
        await refuses(peer, nested(63), '65 levels')
        await refuses(peer, nested(100_000), '100,002 levels')
      }
      await peer.send(packetHolding(`"${'['.repeat(100)}"`), anyResult, 'brackets inside a string')
    },
  },
  {
    id: 'json/long-numbers',
    title: 'takes an integer of 4300 digits and any float, and refuses 4301 digits',
    cites: ['STRICT-JSON-2'],
    async run(peer) {
      await peer.send(packetHolding(`-${'8'.repeat(4300)}`), strictlyDecided, '4300 digits')
      await peer.send(packetHolding(`${'8'.repeat(5000)}.5`), strictlyDecided, 'a float of 5001 digits')
      await refuses(peer, '8'.repeat(4301), '4301 digits')
    },
  },
  {
    id: 'json/open-vectors',
    title: 'refuses the texts of canonical.json that the base leaves open',
    cites: ['STRICT-JSON-1', 'STRICT-JSON-2', 'STRICT-JSON-3'],
    async run(peer) {
      for (const vector of vectors.canonical.invalid.filter(({ may_differ }) => may_differ)) {
        await peer.request({ body: bytesOf(vector) }, invalidJson, { step: vector.why })
      }
    },
  },
  {
    id: 'json/replaced-values',
    title: 'applies its limits inside a value that a repeated key replaces',
    cites: ['STRICT-JSON-1', 'STRICT-JSON-2', 'STRICT-JSON-3'],
    async run(peer) {
      const faults = { nesting: nestedArrays(70), 'an integer': '8'.repeat(4301), 'a surrogate': '"\\udc00"' }
      for (const [step, text] of Object.entries(faults)) await refuses(peer, `{"a": ${text}, "a": 0}`, step)
    },
  },
  {
    id: 'json/only-objects',
    title: 'calls JSON that is not an object invalid',
    cites: ['STRICT-JSON-4'],
    async run(peer) {
      for (const body of ['[{}]', '"{}"', '0', 'NaN', 'null', 'false'])
        await peer.request({ body }, invalidJson)
    },
  },
  {
    id: 'input/costly-text',
    title: 'answers in time to text that is costly to screen, validate or sort',
    cites: ['STRICT-HTTP-8'],
    async run(peer) {
      const manyKeys = Object.fromEntries(Array.from({ length: 10_000 }, (_, index) => [index * 7919, 0]))
      const contents = {
        'a run of newlines': { tip: `a${'\n'.repeat(100_000)}b` },
        'a run of hyphens': { tip: `force${'- '.repeat(50_000)}` },
        'the start of a pattern, repeated': { tip: `ignore ${'of the '.repeat(20_000)}` },
        'a run of marks': { tip: `a${'\u0316\u0301'.repeat(20_000)}` },
        'one long word': { tip: `show ${'a'.repeat(200_000)}` },
        'many keys': manyKeys,
      }
      for (const [step, content] of Object.entries(contents))
        await peer.send(packet({ content }), anyResult, step)
      const blanks = { packet_ref: 'padded', status: 'rejected', reason: ' '.repeat(200_000) }
      await peer.send(blanks, schemaInvalid, 'a long blank reason')
    },
  },
  {
    id: 'input/inherited-names',
    title: 'is not confused by the names that JavaScript objects inherit',
    cites: ['STRICT-HTTP-8', 'JSON-4'],
    async run(peer) {
      for (const name of ['__proto__', 'constructor', 'toString', 'toJSON']) {
        const odd = { [name]: null, valueOf: null }
        await peer.send(packet({ version: odd }), unsupportedVersion)
        await peer.send(packet({ [name]: {} }), schemaInvalid)
        await peer.send(packet({ type: odd, absorption: { method: name } }), schemaInvalid)
        await peer.send(packet({ content: odd, expiry: odd }), strictlyDecided)
      }
    },
  },
]
