// A client that was asked for input repeats its call, spent proof and all, perhaps minutes later. The state
// that it echoes stands in for a new proof.
import { hash, randomBytes } from 'node:crypto'
import type { Authorizer } from '@a2a/authority'
import type { JsonValue } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import { createRequestStateCodec } from '@modelcontextprotocol/server'
import type { Call } from './call.ts'

export const roundSeconds = 600

const prefix = 'a2a-authority.'

export type Round = {
  /** This id can be used only once, like the id of a proof. */
  id: string
  expiresAtMs: number
  /** The whole chain is kept, since the server may forget a cited one before the next round. */
  chain: string
} & ({ asker: 'guard' } | { asker: 'tool'; toolState: string | undefined; granted: string | undefined })

type SignedRound = Round & { step: string; leafHash: string; proof: string }

export type Rounds = ReturnType<typeof createRounds>

export function createRounds(authorizer: Authorizer, key: Uint8Array | string, now: () => number) {
  const codec = createRequestStateCodec<SignedRound>({
    key,
    ttlSeconds: roundSeconds,
    bind: (ctx) => ctx.http?.authInfo?.clientId ?? '',
  })

  async function unseal(state: string, call: Call): Promise<SignedRound | undefined> {
    try {
      const sealed = await codec.verify(state.slice(prefix.length), call.ctx)
      return now() < sealed.expiresAtMs && sealed.step === stepDigest(call) ? sealed : undefined
    } catch {
      return undefined
    }
  }

  /** Accepts the proof of the previous round, or a new proof by the same holder. */
  async function isSameCaller(sealed: SignedRound, call: Call): Promise<boolean> {
    if (proofDigest(call) === sealed.proof) return true
    const verified = await authorizer.verify(call)
    return (
      verified.outcome === 'verified' &&
      verified.grant.leafHash === sealed.leafHash &&
      digestOf([verified.proof.action, verified.proof.args]) === sealed.step
    )
  }

  return {
    start: () => ({ id: randomBytes(32).toString('base64url'), expiresAtMs: now() + roundSeconds * 1000 }),

    /** `leafHash` is of the chain that the caller sends, which after a consent is not the one in force. */
    seal: async (round: Round, call: Call, leafHash: string): Promise<string> =>
      prefix +
      (await codec.mint({ ...round, step: stepDigest(call), leafHash, proof: proofDigest(call) }, call.ctx)),

    /** Returns `undefined` if the call carries none of our state. */
    async open(call: Call): Promise<SignedRound | 'invalid' | undefined> {
      const state = call.ctx.mcpReq.requestState()
      if (typeof state !== 'string' || !state.startsWith(prefix)) return undefined
      const sealed = await unseal(state, call)
      return sealed && (await isSameCaller(sealed, call)) ? sealed : 'invalid'
    },
  }
}

const stepDigest = ({ action, args }: Call): string => digestOf([action, args as JsonValue])

const proofDigest = ({ proof }: Call): string => (typeof proof === 'string' ? hash('sha256', proof) : '')
