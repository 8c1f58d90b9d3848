import {
  answered,
  anyResult,
  badSignature,
  decided,
  either,
  notRejected,
  rejected,
  schemaInvalid,
  signed,
} from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import { sign } from '../../json/signature.ts'
import { Float } from '../../json/value.ts'
import { withNeeds } from '../case.ts'
import {
  misshapenSignatures,
  type SignatureCorruptions,
  spoiledPacket,
  wrongSignature,
} from '../forgeries.ts'
import { maxBodyBytes, oneOfEachKind, packet, profile, propose, pushedResult, tip } from '../messages.ts'

const nearlyRight: SignatureCorruptions = {
  'upper-case hex': ({ alg, value }) => ({ alg, value: value.toUpperCase() }),
  'a value cut short': ({ alg, value }) => ({ alg, value: value.slice(0, -2) }),
  'a final newline': ({ alg, value }) => ({ alg, value: `${value}\n` }),
  'a letter outside ASCII': ({ alg, value }) => ({ alg, value: `é${value.slice(1)}` }),
  'upper-case alg': ({ alg, value }) => ({ alg: alg.toUpperCase(), value }),
  'another alg': ({ value }) => ({ alg: 'none', value }),
}

export const signatureCases = withNeeds({ key: true }, [
  {
    id: 'signature/required',
    title: 'rejects an unsigned packet and a wrongly signed one, and takes a signed one',
    cites: ['SIG-1', 'SIG-2', 'SIG-3', 'HTTP-8'],
    upstream: 3,
    async run(peer) {
      await peer.send(packet({ signature: undefined }), badSignature, 'unsigned')
      await peer.send(sign(peer.seal(packet()), unique('key')), badSignature, 'signed with another key')
      await peer.send(packet(), decided, 'signed')
    },
  },
  {
    id: 'signature/every-kind',
    title: 'wants a signature on every kind of message',
    cites: ['SIG-3'],
    run: (peer) => peer.sendEach(oneOfEachKind({ signature: undefined }), badSignature),
  },
  {
    id: 'signature/nearly-right',
    title: 'rejects a signature that differs in case, length or algorithm',
    cites: ['SIG-2', 'SIG-3'],
    async run(peer) {
      for (const [step, spoil] of Object.entries(nearlyRight)) {
        await peer.send(spoiledPacket(peer, spoil), badSignature, step)
      }
    },
  },
  {
    id: 'signature/misshapen',
    title: 'rejects a signature of the wrong shape',
    cites: ['SIG-3', 'MSG-3'],
    async run(peer) {
      for (const [step, spoil] of Object.entries(misshapenSignatures)) {
        await peer.send(spoiledPacket(peer, spoil), either(badSignature, schemaInvalid), step)
      }
    },
  },
  {
    id: 'signature/covers-everything',
    title: 'notices a change to any member after signing',
    cites: ['SIG-1'],
    async run(peer) {
      const changes = { content: { tip: `${tip}.` }, version: '0.3', nonce: unique('nonce'), expiry: {} }
      for (const [key, value] of Object.entries(changes)) {
        await peer.send({ ...peer.seal(packet({ version: '0.4' })), [key]: value }, badSignature, key)
      }
      const now = Math.round(Date.now() / 1000)
      const stamped = peer.seal(packet({ timestamp: now }))
      await peer.send({ ...stamped, timestamp: new Float(now + 0.5) }, badSignature, 'timestamp')

      const inner = packet()
      const outer = peer.seal(propose({ conditional_packet: inner }))
      const changed = { ...outer, conditional_packet: { ...inner, signature: wrongSignature } }
      await peer.send(changed, badSignature, "a nested packet's signature")
    },
  },
  {
    id: 'signature/utf-8-key',
    title: 'uses the key as UTF-8',
    cites: ['SIG-1'],
    needs: { key: 'non-ascii' },
    run: (peer) => peer.send(packet(), decided),
  },
  {
    id: 'signature/ignored-without-key',
    title: 'verifies nothing when it has no key',
    cites: ['SIG-5'],
    needs: { key: false },
    run: (peer) => peer.send(packet({ signature: wrongSignature }), decided),
  },
  {
    id: 'signature/not-implied-by-window',
    title: 'takes an unsigned packet when it has a window and no key',
    cites: ['SIG-5'],
    upstream: 8,
    needs: { key: false, window: true },
    run: (peer) => peer.send(packet(), decided),
  },
  {
    id: 'reply-signature/results',
    title: 'signs its results',
    cites: ['SIG-6'],
    async run(peer) {
      await peer.send(packet(), signed(anyResult))
      await peer.send(packet({ version: '3.0' }), signed(anyResult))
      await peer.send(packet({ signature: undefined }), signed(anyResult))
      await peer.send(propose(), signed(answered))
    },
  },
  {
    id: 'reply-signature/non-ascii',
    title: 'signs the canonical form of a result whose ref needs care',
    cites: ['SIG-6', 'JSON-9'],
    run: (peer) => peer.send(packet({ id: unique('é/"\\\t\u007f\u2028<🔒>') }), signed(anyResult)),
  },
  {
    id: 'reply-signature/acks',
    title: 'signs its acks',
    cites: ['SIG-6'],
    async run(peer) {
      await peer.send(profile(), signed(notRejected))
      await peer.send(pushedResult(), signed(answered))
    },
  },
  {
    id: 'reply-signature/400',
    title: 'signs a 400',
    cites: ['SIG-6'],
    run: (peer) => peer.request({ body: '{' }, signed(rejected('invalid json'))),
  },
  {
    id: 'reply-signature/413',
    title: 'signs a 413',
    cites: ['SIG-6'],
    async run(peer) {
      for (const length of [String(maxBodyBytes + 1), undefined, 'many']) {
        await peer.request({ headers: { 'Content-Length': length } }, signed(rejected('payload_too_large')))
      }
    },
  },
])
