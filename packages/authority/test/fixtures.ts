import { sign } from 'node:crypto'
import { generateIdentity } from '@a2a/crypto'
import { createAuthorizer, createProof, delegateGrant, issueGrant, rootOf } from '../src/index.ts'

export const [person, alice, bob, carol, mallory] = Array.from({ length: 5 }, generateIdentity)

export const audience = 'https://shop.example'
export const start = Date.parse('2027-01-01T00:00:00Z')
export const now = () => start

export const anything = { kind: 'anything' }
export const upTo = (max) => ({ kind: 'range', min: 0, max })
export const actions = { refund: { order: anything, amount: upTo(100) }, lookup: {} }
export const refund = { action: 'refund', args: { order: 'A1', amount: 20 } }

export const issue = (options = {}) => issueGrant({ issuer: person, holder: alice, actions, now, ...options })
export const delegate = (chain, issuer, holder, options = {}) =>
  delegateGrant({ chain, issuer, holder, now, ...options })

/** From the person to Alice, Bob and Carol. */
export const threeGrants = async (options = {}) =>
  delegate(await delegate(await issue(options), alice, bob), bob, carol)

export const verifier = (options = {}) =>
  createAuthorizer({ roots: [rootOf(person)], audience, now, ...options })

export async function request(chain, holder, step = refund, options = {}) {
  return { chain, proof: await createProof({ chain, holder, audience, now, ...step, ...options }), ...step }
}

/** `allow`, or the code of the deny. */
export const verdict = async (pending) => {
  const { outcome, code } = await pending
  return code ?? outcome
}

const encode = (part) =>
  Buffer.from(typeof part === 'string' || Buffer.isBuffer(part) ? part : JSON.stringify(part)).toString(
    'base64url',
  )

export const claimsIn = (token) => JSON.parse(Buffer.from(token.split('.').at(-2), 'base64url'))

/** Signs whatever it is given, as our own issuer would not. */
export function forge(signer, claims, header = { alg: 'Ed25519', typ: 'aat+jwt' }) {
  const signed = `${encode(header)}.${encode(claims)}`
  return `${signed}.${sign(null, Buffer.from(signed), signer.privateKey).toString('base64url')}`
}

/** The chain with its last grant's claims changed, and signed again. */
export function rewriteLeaf(chain, signer, changes) {
  const tokens = chain.split('~')
  return [...tokens.slice(0, -1), forge(signer, { ...claimsIn(chain), ...changes })].join('~')
}

export const details = (tools) => ({ authorization_details: [{ type: 'attenuating_agent_token', tools }] })
