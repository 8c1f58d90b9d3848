import { createHash, createPrivateKey, sign } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { Readable } from 'node:stream'
import { Fault } from '../src/audit/fault.ts'
import { Issuer } from '../src/audit/issuer.ts'
import { AUDIT_LIMITS } from '../src/audit/limits.ts'
import { verifyFile } from '../src/audit/verify.ts'
import { read } from './support.ts'

export const VECTORS = JSON.parse(
  readFileSync(new URL('../../../schema/vectors/audit.json', import.meta.url), 'utf8'),
)
export const ISSUER = new Issuer(read(VECTORS.jwks))

export const validExport = (why) => VECTORS.valid_exports.find((vector) => vector.why.startsWith(why)).text

export const verdictOn = (text, limits = {}) =>
  verifyFile(Readable.from([Buffer.from(text)]), ISSUER, { ...AUDIT_LIMITS, ...limits })

export function codeOf(check) {
  try {
    check()
    return 'verifies'
  } catch (error) {
    if (error instanceof Fault) return error.code
    throw error
  }
}

// What follows is an issuer, for cases that need a good signature and are not among the vectors.

const sha256 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest()
const base64url = (text) => Buffer.from(text).toString('base64url')

export const [NEWER, OLDER] = VECTORS.jwks.keys.map((jwk, at) => {
  const key = createPrivateKey({ format: 'jwk', key: { ...jwk, d: base64url(Buffer.alloc(32, 2 - at)) } })
  return { ...jwk, sign: (text) => sign(null, Buffer.from(text), key) }
})

const sorted = (value) =>
  JSON.stringify(value, (_, item) =>
    item?.constructor === Object
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  )

function jwsOf(typ, claims) {
  const parts = [
    { alg: 'EdDSA', kid: NEWER.kid, typ },
    { issuer: OLDER.kid, ...claims },
  ]
  const text = parts.map((part) => base64url(sorted(part))).join('.')
  return `${text}.${base64url(NEWER.sign(text))}`
}

/** ROOT as the format defines it, over a list of leaves. */
export function rootOf(leaves) {
  if (leaves.length === 1) return sha256('\x00', leaves[0])
  const half = 2 ** ((leaves.length - 1).toString(2).length - 1)
  return sha256('\x01', rootOf(leaves.slice(0, half)), rootOf(leaves.slice(half)))
}

export function noteOf(text, ...keys) {
  const [origin] = text.split('\n')
  const lines = keys.map((key) => {
    const id = sha256(origin, '\n\x01', Buffer.from(key.x, 'base64url')).subarray(0, 4)
    return `— ${origin} ${Buffer.concat([id, key.sign(text)]).toString('base64')}\n`
  })
  return `${text}\n${lines.join('')}`
}

/** A whole export. Each epoch is a list of changes to a plain record, of which the first is to its opening record. */
export function exportOf(epochs, { time_ms = 100, seal = {} } = {}) {
  const claims = { filter: {}, time_ms }
  const lines = [{ header: jwsOf('a2a-export+jwt', claims) }]
  for (const [at, records] of epochs.entries()) {
    const epoch = String(at).padStart(32, '0')
    const leaves = []
    for (const [seq, changes] of records.entries()) {
      const own = seq
        ? { outcome: 'allow', prev: base64url(sha256(leaves.at(-1).replace(/\.[^.]*$/, ''))) }
        : { outcome: 'epoch_opened', reason: 'new_log' }
      leaves.push(
        jwsOf('a2a-decision+jwt', { epoch, seq, time_ms: 0, asker: 'a', action: 'a', ...own, ...changes }),
      )
      lines.push({ record: leaves.at(-1) })
    }
    const text = `a2a-audit/${OLDER.kid}/${epoch}\n${leaves.length}\n${rootOf(leaves).toString('base64')}\n`
    lines.push({ checkpoint: noteOf(text, NEWER) })
  }
  const last = lines.pop()
  const line = lines.length + 1
  const body = lines.map((members, at) => `${sorted({ ...members, line: at + 1 })}\n`).join('')
  const sealed = { ...claims, lines: line, digest: base64url(sha256(body, last.checkpoint)), ...seal }
  return `${body}${sorted({ ...last, line, seal: jwsOf('a2a-export-seal+jwt', sealed) })}\n`
}
