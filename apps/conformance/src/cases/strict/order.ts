import {
  badSignature,
  either,
  httpStatus,
  rejected,
  stale,
  strictlyDecided,
  unsupportedVersion,
} from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import type { JsonObject } from '../../json/value.ts'
import type { Case } from '../case.ts'
import { counter, hostileTips, packet, pushedResult } from '../messages.ts'
import { foreignOrigin } from './http.ts'

const needs = { key: true, window: true }

export const orderCases: Case[] = [
  {
    id: 'order/request',
    title: 'checks the origin, then the path, then the method, then the length',
    cites: ['STRICT-ORD-1', 'STRICT-FREE-5'],
    async run(peer) {
      const target = `${peer.messagePath}/elsewhere`
      const headers = { 'Content-Length': undefined }
      const forbidden = rejected('forbidden_origin')
      await peer.request({ method: 'PUT', target, headers: { ...headers, ...foreignOrigin } }, forbidden)
      await peer.request({ method: 'PUT', target, headers }, httpStatus(404))
      await peer.request({ method: 'PUT', headers }, httpStatus(405))
      const malformed = { target, headers: { 'Content-Length': 'many' } }
      await peer.request(malformed, either(httpStatus(404), rejected('payload_too_large')))
    },
  },
  {
    id: 'order/packet',
    title: "reports a packet's faults in order, as each earlier one is mended",
    cites: ['STRICT-ORD-1'],
    needs,
    async run(peer) {
      const id = unique('packet')
      await peer.send(packet({ id }), strictlyDecided, 'a first use of the id')
      const target = 'x'.repeat(513)
      const faults: [prefix: string, fault: JsonObject][] = [
        ['unsupported_version', { version: '9.0' }],
        ['signature verification failed', { signature: undefined }],
        ['replay_or_stale', { timestamp: 0 }],
        ['content_policy', { content: { tip: hostileTips.ignore } }],
        ['schema_invalid', { type: 'rumour' }],
        ['missing_id', { id: ' ' }],
        ['unsupported method', { absorption: { method: 'other', target } }],
        ['limit_exceeded', { absorption: { method: 'retrieval', target } }],
        ['invalid_text', { expiry: { condition: '\0' } }],
      ]
      for (const [index, [prefix]] of faults.entries()) {
        // Where two faults set one member, the earlier holds both.
        const remaining = faults.slice(index).map(([, fault]) => fault)
        await peer.send(Object.assign(packet({ id }), ...remaining.reverse()), rejected(prefix), prefix)
      }
    },
  },
  {
    id: 'order/result',
    title: 'checks a pushed result for replay, then content, then the hard gate, then the schema',
    cites: ['STRICT-ORD-1'],
    needs: { window: true },
    async run(peer) {
      const faults = { id: unique('packet'), effect_summary: undefined }
      const content = hostileTips.ignore
      await peer.send(pushedResult({ ...faults, content, timestamp: 0 }), stale)
      await peer.send(pushedResult({ ...faults, content }), rejected('content_policy'))
      await peer.send(pushedResult(faults), rejected('hard-gate violation'))
    },
  },
  {
    id: 'order/forgery-spends-nothing',
    title: 'spends no nonce and no round on a message that fails an early check',
    cites: ['STRICT-ORD-1', 'STRICT-NEG-1'],
    needs,
    async run(peer) {
      const shared = { nonce: unique('nonce'), negotiation_id: unique('negotiation') }
      for (let round = 0; round < 3; round++) {
        await peer.send(counter({ ...shared, version: '9.0' }), unsupportedVersion)
        await peer.send(counter({ ...shared, signature: undefined }), badSignature)
        await peer.send(counter({ ...shared, timestamp: 0 }), stale)
      }
      await peer.send(counter(shared), rejected('negotiation_unsupported'), 'the first sound message')
    },
  },
]
