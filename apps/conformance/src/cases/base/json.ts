import {
  also,
  answered,
  anyResult,
  decided,
  either,
  rejected,
  schemaInvalid,
  withRef,
} from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import { canonicalJson, pythonJson } from '../../json/write.ts'
import { bytesOf, vectors } from '../../schema.ts'
import type { Case } from '../case.ts'
import { idOf, nestedArrays, packet, packetHolding } from '../messages.ts'
import { mutations } from '../mutations.ts'

const invalidJson = rejected('invalid json')

const traceOrPath = /Traceback|\bat .+:\d+|\.(py|js|ts|go|rs|java|rb)\b|\w(Error|Exception)\b/
const discreetFailure = also(
  rejected('internal_error'),
  'with no exception, trace or path',
  (got) => !traceOrPath.test(got.bytes.toString()),
)
const answeredOrFailed = either(answered, discreetFailure, withRef('unknown', discreetFailure))

/**
 * These valid vectors can go inside a packet. The deepest is left out, because JSON-7 would let a reader refuse it
 * there.
 */
export const embeddableVectors = vectors.canonical.valid
  .map((vector) => ({ why: vector.why, text: bytesOf(vector).toString() }))
  .filter(({ text }) => !text.includes('['.repeat(32)))

export const jsonCases: Case[] = [
  {
    id: 'json/junk',
    title: 'answers a body that is not JSON with 400 and a result',
    cites: ['HTTP-6', 'HTTP-3', 'REF-1'],
    upstream: 10,
    run: (peer) => peer.request({ body: 'plain words {' }, invalidJson),
  },
  {
    id: 'json/invalid-vectors',
    title: 'refuses each invalid text of canonical.json',
    cites: ['JSON-2', 'HTTP-6'],
    async run(peer) {
      for (const vector of vectors.canonical.invalid.filter(({ may_differ }) => !may_differ)) {
        await peer.request({ body: bytesOf(vector) }, invalidJson, { step: vector.why })
      }
    },
  },
  {
    id: 'json/valid-vectors',
    title: 'reads each valid text of canonical.json',
    cites: ['JSON-1'],
    async run(peer) {
      for (const { why, text } of embeddableVectors) await peer.send(packetHolding(text), anyResult, why)
    },
  },
  {
    id: 'json/not-an-object',
    title: 'rejects JSON that is not an object',
    cites: ['HTTP-7'],
    async run(peer) {
      for (const body of ['[]', '"text"', '12', 'null', 'true']) {
        await peer.request({ body }, either(invalidJson, schemaInvalid))
      }
    },
  },
  {
    id: 'json/repeated-key',
    title: 'keeps the last value of a repeated key',
    cites: ['JSON-3'],
    run(peer) {
      const message = peer.seal(packet({ version: '0.4' }))
      const body = `{"id": "replaced", "version": "7.0", ${pythonJson(message).slice(1)}`
      return peer.request({ body }, decided, { ref: idOf(message) })
    },
  },
  {
    id: 'json/proto-key',
    title: 'inherits nothing from a __proto__ member',
    cites: ['JSON-4'],
    async run(peer) {
      const message = packet({ ['__proto__']: { version: '7.0' } })
      await peer.send(message, either(decided, schemaInvalid))
      await peer.send(packet(), decided, 'the next packet')
    },
  },
  {
    id: 'json/utf-8',
    title: 'reads and writes unescaped UTF-8',
    cites: ['JSON-1', 'HTTP-3'],
    run(peer) {
      const message = peer.seal(packet({ id: unique('größe-锁-🔒') }))
      return peer.request({ body: canonicalJson(message) }, decided, { ref: idOf(message) })
    },
  },
  {
    id: 'json/extremes',
    title: 'refuses or answers very deep nesting, a huge integer and a lone surrogate, and goes on',
    cites: ['JSON-7', 'HTTP-9'],
    async run(peer) {
      for (const text of [nestedArrays(100_000), '7'.repeat(100_000), '"\\ud83d"']) {
        await peer.send(
          packetHolding(text, { signature: undefined }),
          either(withRef('unknown', invalidJson), answeredOrFailed),
        )
      }
      await peer.send(packet(), decided, 'the next packet')
    },
  },
  {
    id: 'input/odd-members',
    title: 'answers messages with a member missing or of the wrong type, and gives no internals away',
    cites: ['HTTP-8', 'HTTP-9', 'MSG-1', 'RES-2'],
    async run(peer) {
      for (const { step, message } of mutations(1)) await peer.send(message, answeredOrFailed, step)
    },
  },
]
