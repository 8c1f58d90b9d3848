import { createHash, createPrivateKey, createPublicKey, sign } from 'node:crypto'
import { canonicalJson } from '@a2a/core'
import { restoreIdentity } from '@a2a/crypto'
import { exportLog, newEpoch, sealRecords, sha256 } from '../src/index.ts'
import { openMerkleTree } from '../src/merkle/tree.ts'
import { memoryStorage } from '../src/storage/memory.ts'

export const startMs = 1_800_000_000_000
export const base64url = (data) => Buffer.from(data).toString('base64url')

/** The identity whose private key is 32 times `byte`, as the successor of `before` if there is one. */
function identityFrom(byte, before?) {
  const der = Buffer.concat([Buffer.from('302e020100300506032b657004220420', 'hex'), Buffer.alloc(32, byte)])
  const privateKey = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' })
  const { x } = createPublicKey(privateKey).export({ format: 'jwk' })
  const endorse = () => sign(null, Buffer.from(`a2a-key-rotation\n${before.text}\n${x}`), before.privateKey)
  return restoreIdentity({
    keys: before ? `${before.text}.${x}~${base64url(endorse())}` : x,
    private_key: privateKey.export({ format: 'pem', type: 'pkcs8' }),
  })
}

export const first = identityFrom(1)
export const rotated = identityFrom(2, first)
export const stranger = identityFrom(3)

export const allow = { outcome: 'allow', action: 'offer', asker: 'alice' }
export const deny = { outcome: 'deny', action: 'offer', asker: 'bob', reason: 'out_of_scope' }
export const authority = {
  root: 'https://operator.example',
  workflow: 'trip-7',
  grant: sha256('leaf'),
  holder: stranger.fingerprint,
  chain: [sha256('root'), sha256('leaf')],
}
export const step = (outcome, id, commitment = {}) => ({
  ...allow,
  outcome,
  commitment: { id, ...commitment },
})
export const many = (count, decision = allow) =>
  Array.from({ length: count }, (_, index) => ({ ...decision, request: sha256(String(index)) }))
export const epochId = (digit) => String(digit).repeat(32)

/** A log whose every byte follows from the calls made to it. */
export async function scriptedLog() {
  const log = {
    storage: memoryStorage(),
    identity: first,
    nowMs: startMs,
    head: undefined,
    records: [],
    async add(...decisions) {
      const sealed = await sealRecords(log.head, decisions, log.identity, log.nowMs)
      await log.storage.append(sealed.records)
      log.head = sealed.head
      log.records.push(...sealed.records)
      return log
    },
    open(digit, reason, previous?) {
      const { head, opening } = newEpoch({ epoch: epochId(digit), reason, previous })
      log.head = head
      return log.add(opening)
    },
    async treeHead() {
      const { epoch, size } = log.head
      return { epoch, size, root: await openMerkleTree(log.storage, log.head).root() }
    },
    lines: async (options = {}) =>
      (await collect(exportLog(log, { nowMs: log.nowMs, ...options }))).map((line) => line.slice(0, -1)),
  }
  return log.open(1, 'new_log')
}

export async function logOf(...decisions) {
  return (await scriptedLog()).add(...decisions)
}

/** Two epochs and two keys, with a promise in most states. */
export async function eventfulLog() {
  const due = { deadline_ms: startMs + 1000 }
  const log = await logOf(
    { ...allow, authority },
    deny,
    ...['a', 'b', 'c'].map((id) => step('admitted', id, due)),
  )
  log.identity = rotated
  await log.add(step('started', 'a', { attempt: 1 }), step('started', 'b', { attempt: 1 }))
  await log.open(2, 'restored', await log.treeHead())
  await log.add(
    step('resumed', 'a', { attempt: 2, inherited: ['commitment', 'grant'] }),
    step('completed', 'a'),
    { ...deny, authority },
    { ...deny, outcome: 'folded', asker: 'anonymous', count: 900, span: { from_ms: 1, to_ms: 2 } },
  )
  log.nowMs += 5000
  return log
}

export async function collect(stream) {
  const items = []
  for await (const item of stream) items.push(item)
  return items
}

export const fileOf = (lines) => lines.map((line) => `${line}\n`).join('')
export const payloadOf = (jws) => JSON.parse(Buffer.from(jws.split('.')[1], 'base64url').toString())

/** Signs anything at all, as a careless or dishonest issuer could. A string is taken as the JSON text. */
export function forgeJws(payload, { identity = first, header = {} } = {}) {
  const fields = { alg: 'EdDSA', kid: identity.current.id, typ: 'a2a-decision+jwt', ...header }
  const text = [fields, payload]
    .map((part) => base64url(typeof part === 'string' ? part : canonicalJson(part)))
    .join('.')
  return `${text}.${base64url(sign(null, Buffer.from(text), identity.privateKey))}`
}

export const renumber = (lines) =>
  lines.map((text, index) => canonicalJson({ ...JSON.parse(text), line: index + 1 }))

export const edit = (lines, number, change) =>
  lines.with(number - 1, canonicalJson({ ...JSON.parse(lines[number - 1]), ...change }))

/** Numbers and seals the lines afresh, so that only what they say can be at fault. */
export function reseal(given, identity = first, claims = {}) {
  const lines = renumber(given)
  const { checkpoint } = JSON.parse(lines.at(-1))
  const digest = createHash('sha256')
    .update(fileOf(lines.slice(0, -1)) + checkpoint)
    .digest('base64url')
  const payload = { ...payloadOf(JSON.parse(lines[0]).header), lines: lines.length, digest, ...claims }
  return edit(lines, lines.length, {
    seal: forgeJws(payload, { identity, header: { typ: 'a2a-export-seal+jwt' } }),
  })
}
