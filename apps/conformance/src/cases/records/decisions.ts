import { anyResult, decided, type Expectation, rejected, unauthenticated } from '../../client/expectations.ts'
import { type PeerClient, unique } from '../../client/peer-client.ts'
import { type Reply, refOf } from '../../client/reply.ts'
import type { JsonObject } from '../../json/value.ts'
import { canonicalJson, pythonJson } from '../../json/write.ts'
import { assertThat, pathOn } from '../../network/member.ts'
import { digestOf } from '../../network/statements.ts'
import { assertClaims, auditorOf } from '../../records/auditor.ts'
import { type SignedRecord, sha256 } from '../../records/record.ts'
import type { Case, Needs } from '../case.ts'
import { wrongSignature } from '../forgeries.ts'
import { hostilePacket, newLesson, packet, propose, pushedResult } from '../messages.ts'

const isAnonymous = ({ settings }: PeerClient) => settings.signKey === undefined

const askerAt = (peer: PeerClient) => (isAnonymous(peer) ? 'anonymous' : 'shared-key')

/** The body is not in canonical form, so only a digest of its very bytes fits. */
async function post(peer: PeerClient, message: JsonObject, expectation: Expectation) {
  const body = pythonJson(peer.seal(message))
  return { request: sha256(body), reply: await peer.request({ body }, expectation, { ref: refOf(message) }) }
}

/** Gives the verdict that EXT-RECORD-3 requires for a new packet that was judged on its merits. */
function verdictFor({ result }: Reply, { claims }: SignedRecord): JsonObject {
  if (result?.status === 'absorbed') return { outcome: 'absorbed', reason: result.metrics.evidence }
  if (result?.status === 'rejected') return { outcome: 'deny', reason: result.prefix }
  return claims.commitment ? { outcome: 'admitted' } : { outcome: 'allow', reason: 'isolated' }
}

type Refusal = {
  name: string
  prefix: string
  /** The code is given only if it differs from the prefix. */
  code?: string
  action?: string
  message(): JsonObject
  /** An early refusal comes before step 9, so anyone can cause it. */
  isEarly?: boolean
  needs?: Needs
  cites?: string[]
}

const refusals: Refusal[] = [
  {
    name: 'version',
    prefix: 'unsupported_version',
    message: () => packet({ version: '9.0' }),
    isEarly: true,
  },
  {
    name: 'stale',
    prefix: 'replay_or_stale',
    message: () => packet({ timestamp: 1 }),
    isEarly: true,
    needs: { window: true },
  },
  { name: 'screen', prefix: 'content_policy', message: hostilePacket },
  { name: 'schema', prefix: 'schema_invalid', message: () => packet({ content: undefined }) },
  {
    name: 'hard-gate',
    prefix: 'hard-gate violation',
    code: 'hard_gate',
    action: 'a2a.report',
    message: () => pushedResult({ effect_summary: undefined }),
    needs: { key: true },
  },
  {
    name: 'negotiation',
    prefix: 'negotiation_unsupported',
    action: 'a2a.negotiate',
    message: propose,
    cites: ['EXT-NEG-1'],
    needs: { key: true },
  },
]

const refusalCase = ({ name, prefix, code = prefix, action = 'a2a.offer', ...refusal }: Refusal): Case => ({
  id: `denial/${name}`,
  title: `signs a refusal with "${prefix}", naming the request and its sender`,
  cites: ['EXT-RECORD-1', 'EXT-RECORD-2', 'EXT-RECORD-3', ...(refusal.cites ?? [])],
  needs: refusal.needs,
  async run(peer) {
    const auditor = await auditorOf(peer)
    const { request, reply } = await post(peer, refusal.message(), rejected(prefix))
    const record = auditor.decisionIn(reply, { mayBeFolded: refusal.isEarly || isAnonymous(peer) })
    assertClaims(record, { outcome: 'deny', reason: code, action, request, asker: askerAt(peer) })
  },
})

export const decisionCases: Case[] = [
  {
    id: 'decision/packet',
    title: 'signs what it made of a packet, naming the request and the packet by their digests',
    cites: ['EXT-RECORD-1', 'EXT-RECORD-2', 'EXT-RECORD-3', 'AUDIT-JWS-2'],
    async run(peer) {
      const [auditor, lesson] = [await auditorOf(peer), newLesson()]
      const { request, reply } = await post(peer, lesson, decided)
      const record = auditor.decisionIn(reply)
      assertClaims(record, { action: 'a2a.offer', request, subject: digestOf(lesson), asker: askerAt(peer) })
      assertClaims(record, verdictFor(reply, record))
    },
  },
  {
    id: 'decision/resend',
    title: 'gives a resend a record about the same packet',
    cites: ['EXT-RECORD-4'],
    needs: { key: true },
    async run(peer) {
      const [auditor, lesson] = [await auditorOf(peer), newLesson()]
      await peer.send(lesson, decided)
      const again = await peer.send({ ...lesson, provenance: undefined }, decided, 'the resend')
      assertClaims(auditor.decisionIn(again), { subject: digestOf(lesson) })
    },
  },
  {
    id: 'decision/no-content',
    title: 'keeps all text of the request out of its records',
    cites: ['EXT-RECORD-2', 'AUDIT-RECORD-2'],
    needs: { key: true },
    async run(peer) {
      // It fits every code and name of a record, so the schema alone would let it through.
      const [auditor, text] = [await auditorOf(peer), unique('private')]
      const absorption = { method: 'retrieval', target: text, hint: text }
      for (const message of [
        packet({ id: text, content: { [text]: text }, absorption }),
        packet({ id: text, content: { tip: text } }),
        packet({ [text]: text }),
        hostilePacket({ id: `${text}-2`, absorption }),
        propose({ proposal_id: text, target_constraint: text }),
      ]) {
        const { claims } = auditor.decisionIn(await peer.send(message, anyResult))
        assertThat(!canonicalJson(claims).includes(text.slice(0, 16)), `a record without "${text}"`, claims)
      }
    },
  },
  {
    id: 'decision/chained',
    title: 'gives each decision a later place in one log, linked to the record before',
    cites: ['EXT-RECORD-1', 'AUDIT-RECORD-1'],
    async run(peer) {
      const auditor = await auditorOf(peer)
      // The screen stores these and starts no trial, so a quiet peer puts nothing between them.
      const next = async () => auditor.decisionIn(await peer.send(hostilePacket(), anyResult))
      const [first, second] = [await next(), await next()]
      const gap = Number(second.claims.seq) - Number(first.claims.seq)
      assertThat(gap > 0, `a seq above ${first.claims.seq}`, second.claims)
      assertClaims(second, { epoch: first.claims.epoch, ...(gap === 1 && { prev: first.hash }) })
    },
  },
  ...refusals.map(refusalCase),
  {
    id: 'denial/signature',
    title: "signs its refusal of a forged message, and does not put it down to the key's holder",
    cites: ['EXT-RECORD-1', 'EXT-RECORD-2', 'EXT-RECORD-3', 'EXT-RECORD-5'],
    needs: { key: true },
    async run(peer) {
      const [auditor, forged] = [await auditorOf(peer), packet({ signature: wrongSignature })]
      const { request, reply } = await post(peer, forged, unauthenticated)
      const record = auditor.decisionIn(reply, { mayBeFolded: true })
      assertClaims(record, { outcome: 'deny', reason: 'bad_signature', request, asker: 'anonymous' })
    },
  },
  {
    id: 'denial/unread',
    title: 'signs its refusal of a body that is no JSON, on a route too',
    cites: ['EXT-RECORD-1', 'EXT-RECORD-2', 'EXT-RECORD-3', 'EXT-RECORD-5'],
    async run(peer) {
      const [auditor, body] = [await auditorOf(peer), unique('not-json')]
      for (const target of [peer.messagePath, pathOn(peer, '/a2a/records')]) {
        const reply = await peer.request({ target, body }, rejected('invalid json'))
        const record = auditor.decisionIn(reply, { mayBeFolded: true })
        assertClaims(record, { outcome: 'deny', reason: 'invalid_json', action: 'a2a.request' })
        if (record.claims.request !== undefined) assertClaims(record, { request: sha256(body) })
      }
    },
  },
]
