import type { JsonObject } from '../../src/json/value.ts'
import { canonicalJson } from '../../src/json/write.ts'
import { type Identity, newIdentity, signText } from '../../src/network/keys.ts'
import { decodeJsonPart } from '../../src/network/statements.ts'
import { sha256 } from '../../src/records/record.ts'
import { selectCases } from '../../src/run/profiles.ts'
import type { Call, Fault } from '../fault-proxy.ts'
import { type Answer, answering, anyOf, overlooks } from '../network/hub-faults.ts'

/** Changes to the claims of the sound hub's record, or `null` to send none. */
type Decide = (claims: JsonObject, call: Call) => JsonObject | null | false | undefined

export type BrokenLog = {
  name: string
  answer?: Answer
  decide?: Decide
  /** Signs the records in place of the hub's own key. */
  signer?: Identity
  /** The cases to run, since those with a paired key cost a process for each invite. */
  only?: string[]
  /** The ids of the cases that it must fail, and no others. */
  fails: string[]
  skips?: string[]
}

/** Signs each record anew. One that is changed gets another hash, so the next no longer links to it. */
export const logging =
  ({ answer = () => undefined, decide, signer }: Partial<BrokenLog>) =>
  (own: Identity): Fault =>
  async (call) => {
    const reply = await answering(answer)(own)(call)
    const { 'a2a-decision': record, ...headers } = reply.headers
    if (record === undefined) return reply
    const [head, payload] = record.split('.')
    const claims = decodeJsonPart(payload)
    const changes = decide?.(claims, call)
    if (changes === null) return { ...reply, headers }
    const signed = `${head}.${Buffer.from(canonicalJson({ ...claims, ...changes })).toString('base64url')}`
    const signature = signText(signer ?? own, signed).toString('base64url')
    return { ...reply, headers: { ...headers, 'a2a-decision': `${signed}.${signature}` } }
  }

const only = ['decision/*', 'denial/*']
const idsMatching = (...patterns: string[]) => selectCases(['records'], patterns).map(({ id }) => id)

/** Each reader is shown every record that has been shown to anyone. */
const poolsRecords: Answer = (body, { path, message, memory }) => {
  if (path !== '/a2a/records' || !body.records || Object.keys(message).length > 0) return undefined
  for (const entry of body.records) memory.set(entry.cursor, entry)
  const pooled = [...memory].filter(([key]) => typeof key === 'number').map(([, entry]) => entry)
  return { ...body, records: pooled.sort((a, b) => a.cursor - b.cursor) }
}

const ignoresFilters: Answer = (body, { message, memory }) => {
  if (body.records?.length > 0) memory.set('page', body)
  return message?.commitment && memory.get('page')
}

/** It answers with the last checkpoint that it was shown, whatever that proves. */
const believesAnyCheckpoint: Answer = (body, { message, memory }) => {
  if (message?.update) memory.set('shown', message.update.checkpoint)
  return body.update && { ...body, kept: memory.get('shown') ?? null }
}

const repeatsFirstCheckpoint: Answer = (body, { memory }) => {
  if (body.update && !memory.has('first')) memory.set('first', body.update.checkpoint)
  return body.update && { ...body, update: { checkpoint: memory.get('first') } }
}

const spoilsProofs = anyOf(
  (body) =>
    body.update?.proof && {
      ...body,
      update: { ...body.update, proof: body.update.proof.with(0, sha256('')) },
    },
  (body) =>
    body.records && {
      ...body,
      records: body.records.map((entry) => ({
        ...entry,
        proof: entry.proof?.replace(/(?<=^index \d+\n).*/m, Buffer.alloc(32).toString('base64')),
      })),
    },
)

const dropsContextRecords: Answer = (body) =>
  body.items && {
    ...body,
    items: body.items.map((item) => ({ ...item, context: { ...item.context, records: undefined } })),
  }

export const brokenLogs: BrokenLog[] = [
  {
    name: 'signs with a key that it does not publish',
    signer: newIdentity(),
    only,
    fails: idsMatching(...only),
  },
  {
    name: 'records no refusal',
    decide: ({ outcome }) => outcome === 'deny' && null,
    only,
    fails: ['decision/no-content', 'decision/chained', 'denial/hard-gate', 'denial/negotiation'],
    skips: idsMatching('denial/*').filter((id) => !/hard-gate|negotiation/.test(id)),
  },
  {
    name: 'takes the digest of the canonical form, and not of the body',
    decide: (_, { message }) => ({ request: sha256(canonicalJson(message ?? null)) }),
    only,
    fails: ['decision/packet', 'decision/chained', ...idsMatching('denial/*')],
  },
  {
    name: 'calls every decision an allow, and links no record to the last',
    decide: () => ({ outcome: 'allow', prev: sha256('') }),
    only,
    fails: ['decision/chained', ...idsMatching('denial/*')],
  },
  {
    name: "quotes a proposal's id, names no subject, and believes a forged signature's sender",
    decide: ({ asker, reason }, { message }) => ({
      reason: message?.proposal_id ?? reason,
      subject: undefined,
      asker: message?.signature ? 'shared-key' : asker,
    }),
    only,
    fails: [
      'decision/packet',
      'decision/resend',
      'decision/chained',
      'decision/no-content',
      'denial/negotiation',
      'denial/signature',
    ],
  },
  {
    name: "shows everyone's records, and a checkpoint that stands still",
    answer: anyOf(poolsRecords, repeatsFirstCheckpoint),
    only: ['log/own-records', 'log/stranger', 'checkpoint/consistent'],
    fails: ['log/own-records', 'log/stranger', 'checkpoint/consistent'],
  },
  {
    name: 'gives false proofs, ignores a filter, follows a fork, and sends results bare',
    answer: anyOf(spoilsProofs, ignoresFilters, believesAnyCheckpoint, dropsContextRecords),
    fails: [
      'log/narrowed',
      'log/inclusion',
      'log/beside-result',
      'checkpoint/consistent',
      'checkpoint/witnessed',
    ],
  },
  {
    name: 'answers callers that it cannot identify',
    answer: overlooks(/^signature verification failed:/),
    only: ['log/stranger', 'checkpoint/unpaired'],
    fails: ['log/stranger', 'checkpoint/unpaired'],
  },
]
