import {
  ack,
  also,
  answered,
  anyResult,
  badSignature,
  rejected,
  rejectedExactly,
  rejectedSaying,
  result,
  schemaInvalid,
  strictlyDecided,
  unsupportedVersion,
} from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import { Float } from '../../json/value.ts'
import { kindOf, schemaFault } from '../../schema.ts'
import type { Case } from '../case.ts'
import { misshapenSignatures, spoiledPacket } from '../forgeries.ts'
import { oneOfEachKind, packet, packetsWith, profile, propose, pushedResult } from '../messages.ts'
import { mutations } from '../mutations.ts'

const fitsSchema = also(answered, 'not "schema_invalid"', (got) => got.result?.prefix !== 'schema_invalid')

export const messageCases: Case[] = [
  {
    id: 'version/exact-pattern',
    title: 'rejects a version with a final newline or digits outside ASCII',
    cites: ['STRICT-MSG-2'],
    run: (peer) =>
      peer.sendEach(packetsWith('version', ['0.4\n', '\u0660.\u0664', '0.4.\uff11']), unsupportedVersion),
  },
  {
    id: 'version/wording',
    title: 'quotes a bad version in under 200 characters',
    cites: ['VER-3'],
    async run(peer) {
      await peer.send(packet({ version: '1.2.3' }), rejectedExactly('unsupported_version: received 1.2.3'))
      const isCut = (reason: string) =>
        reason.startsWith('unsupported_version: received ') &&
        reason.isWellFormed() &&
        [...reason].length < 200
      await peer.sendEach(
        packetsWith('version', ['7'.repeat(10_000), '🔒'.repeat(1000), ['7'.repeat(10_000)]]),
        rejectedSaying('with "unsupported_version", cut short', isCut),
      )
    },
  },
  {
    id: 'message/kinds',
    title: 'gives an object with the marks of two kinds the first that fits',
    cites: ['STRICT-MSG-1', 'STRICT-REF-2'],
    async run(peer) {
      const bare = { status: 'absorbed', id: unique('packet'), offered_packet: packet() }
      const hardGate = rejected('hard-gate violation')
      await peer.send(
        { ...bare, packet_ref: null, proposal_id: 'p' },
        hardGate,
        'packet_ref before proposal_id',
      )
      await peer.send({ ...bare, proposal_id: null }, schemaInvalid, 'proposal_id before status')
      await peer.send({ ...bare, constraints: [] }, hardGate, 'status before constraints')
      await peer.send(packet({ constraints: [] }), schemaInvalid, 'a packet with constraints')
      await peer.send({}, schemaInvalid, 'an empty object')
      await peer.send({ ack: true, type: 'result_ack' }, schemaInvalid, 'an ack')
    },
  },
  {
    id: 'message/acks',
    title: 'acks a profile and a pushed result exactly, a repeat too',
    cites: ['STRICT-MSG-6', 'MSG-5', 'MSG-6'],
    async run(peer) {
      await peer.send(profile(), ack('profile_ack'))
      const absorbed = pushedResult({ effect_summary: { note: 'ok', metrics: { rate: new Float(1), n: 8 } } })
      const refused = { packet_ref: 'unknown', status: 'rejected', reason: 'not for us' }
      await peer.sendEach([absorbed, absorbed, refused], ack('result_ack'))
    },
  },
  {
    id: 'schema/unknown-members',
    title: 'rejects an unknown member, in any kind and in a nested packet',
    cites: ['STRICT-MSG-3'],
    async run(peer) {
      const nested = propose({ conditional_packet: packet({ colour: 'green' }) })
      const inner = packet({ absorption: { method: 'retrieval', colour: 'green' } })
      await peer.sendEach([...oneOfEachKind({ colour: 'green' }), nested, inner], schemaInvalid)
      await peer.send({ proposal_id: unique('proposal') }, schemaInvalid, 'both an accept and a reject')
    },
  },
  {
    id: 'schema/mutations',
    title: 'agrees with the schemas on messages with a member missing or of the wrong type',
    cites: ['STRICT-MSG-3', 'STRICT-HTTP-8', 'STRICT-RES-2'],
    async run(peer) {
      for (const { step, message } of mutations(3)) {
        await peer.send(message, schemaFault(kindOf(message), message) ? schemaInvalid : fitsSchema, step)
      }
    },
  },
  {
    id: 'schema/numbers',
    title: 'types numbers as Python does',
    cites: ['STRICT-MSG-4'],
    async run(peer) {
      for (const absorbed_count of [new Float(2), 10n ** 400n, 1e300]) {
        await peer.send(packet({ prior_outcomes: { absorbed_count } }), strictlyDecided)
      }
      for (const absorbed_count of [2.5, Infinity, NaN, -(10n ** 400n), true]) {
        await peer.send(packet({ prior_outcomes: { absorbed_count } }), schemaInvalid)
      }
      for (const value of [NaN, -Infinity, 10n ** 400n]) {
        await peer.send(
          packet({ verification_claim: { expected_effect: 'Fewer failures', value } }),
          strictlyDecided,
        )
      }
    },
  },
  {
    id: 'schema/final-newline',
    title: 'does not let a pattern match before a final newline',
    cites: ['STRICT-MSG-5'],
    async run(peer) {
      for (const fields of [{ version: '0.4\n' }, { timestamp: '2030-01-01T00:00:00Z\n' }]) {
        await peer.send(propose({ offered_packet: packet(fields) }), schemaInvalid)
      }
    },
  },
  {
    id: 'schema/unchecked-fields',
    title: 'validates the shape of a signature, nonce or timestamp that it does not check',
    cites: ['STRICT-MSG-3', 'SIG-5', 'REPLAY-1'],
    needs: { key: false, window: false },
    run: (peer) =>
      peer.sendEach(
        [{ signature: 'mine' }, { nonce: '' }, { timestamp: 'noon' }, { timestamp: null }].map(packet),
        schemaInvalid,
      ),
  },
  {
    id: 'signature/before-schema',
    title: 'reports a signature of the wrong shape as a failed signature',
    cites: ['SIG-3', 'STRICT-ORD-1'],
    needs: { key: true },
    async run(peer) {
      for (const [step, spoil] of Object.entries(misshapenSignatures)) {
        await peer.send(spoiledPacket(peer, spoil), badSignature, step)
      }
    },
  },
  {
    id: 'hard-gate/prefix',
    title: 'gives both faults of a pushed "absorbed" the prefix "hard-gate violation"',
    cites: ['STRICT-RES-1'],
    async run(peer) {
      for (const fields of [
        { effect_summary: undefined },
        { effect_summary: 'fine' },
        { packet_ref: 'unknown' },
      ]) {
        await peer.send(pushedResult(fields), rejected('hard-gate violation'))
      }
      await peer.send(pushedResult({ packet_ref: undefined }), schemaInvalid, 'no packet_ref at all')
    },
  },
  {
    id: 'reply/no-stamp',
    title: 'puts no version, nonce or timestamp in a result',
    cites: ['STRICT-RES-2'],
    needs: { window: true },
    async run(peer) {
      const bare = also(anyResult, 'with no version, nonce or timestamp', ({ body = {} }) =>
        ['version', 'nonce', 'timestamp'].every((key) => body[key] === undefined),
      )
      await peer.sendEach(packetsWith('version', ['0.4', '6.0']), bare)
    },
  },
  {
    id: 'reply/decision',
    title: 'gives its own decision a fitting prefix',
    cites: ['STRICT-RES-3', 'STRICT-FREE-1'],
    async run(peer) {
      await peer.send(packet(), strictlyDecided)
      const says = 'with the prefix "isolated" if and only if isolated'
      await peer.send(
        packet(),
        result(says, ({ status, prefix }) => (status === 'isolated') === (prefix === 'isolated')),
      )
    },
  },
]
