import type { ProofId } from '@a2a/authority'
import type { JsonObject, Refusal } from '@a2a/core'
import { checkNonceVerdict, checkStamp, type NonceVerdict } from '@a2a/crypto'
import { minuteMs } from '../../context/durations.ts'
import { signatureWindowSeconds } from '../../context/limits.ts'
import type { WriteContext } from '../../context/services.ts'
import { updatePeerKeys } from '../peers/known-peers.ts'
import { refusalForDenial } from '../peers/presented-grant.ts'
import type { Sender } from '../peers/sender.ts'

type Rate = { name: string; sender: string; perMinute: number }

/**
 * Spends the request's nonce and one unit of its sender's rate, or neither. A replay costs no rate,
 * or whoever captured one message could use up its sender's.
 */
export async function checkRateAndReplay(
  write: WriteContext,
  sender: Sender,
  message: JsonObject = {},
  { perMinute: limit, ...key }: Rate = {
    name: 'messages',
    sender: sender.name,
    perMinute: write.settings.limits.messagesPerSenderPerMinute,
  },
): Promise<Refusal | undefined> {
  const { tx, nowMs } = write
  const counter = Number.isFinite(limit) ? key : undefined
  const sent = counter && (await tx.counters.read(counter, nowMs))
  if (sent && sent.value >= limit) {
    const retryAfterSeconds = Math.ceil((sent.expiresAtMs - nowMs) / 1000)
    return { code: 'rate_limited', detail: `more than ${limit} ${key.name} a minute`, retryAfterSeconds }
  }

  const replayed = (await checkReplay(write, sender, message)) ?? (await spendProof(write, sender))
  if (replayed) return replayed
  if (counter) await tx.counters.increment(counter, nowMs, minuteMs)
  if (sender.caller && sender.caller.keys !== sender.peer?.keys)
    await updatePeerKeys(write, sender.name, sender.caller.keys)
  return undefined
}

/** A paired peer's signature is always checked for replay, and a message's own stamp only under a window. */
async function checkReplay(
  write: WriteContext,
  { name, caller, isInPage, isHolder }: Sender,
  message: JsonObject,
): Promise<Refusal | undefined> {
  const { tx, settings, nowMs } = write
  const rules = nonceRules(write)
  const windowSeconds = caller ? rules.windowSeconds : settings.replayWindowSeconds
  if (isInPage || isHolder || windowSeconds === undefined) return undefined
  const { stamp, refusal } = checkStamp(caller ?? message, { windowSeconds, nowMs })
  if (refusal) return refusal
  return checkNonceVerdict(await tx.nonces.remember(name, stamp, rules))
}

/** The nonce that `checkReplay` is likely to look up. */
export function nonceOf(
  { name, caller }: Sender,
  message: JsonObject = {},
): { sender: string; nonce: string } | undefined {
  const { nonce } = caller ?? message
  return typeof nonce === 'string' ? { sender: name, nonce } : undefined
}

/** One table holds the nonces of messages, signatures and proofs, so it forgets by the widest window. */
function nonceRules({ settings, nowMs }: WriteContext) {
  const windowSeconds = Math.max(settings.replayWindowSeconds ?? 0, signatureWindowSeconds)
  return { windowSeconds, nowMs, capacity: settings.limits.liveNonces }
}

/** A proof is good for one request, whoever shows it. */
async function spendProof(write: WriteContext, { presented }: Sender): Promise<Refusal | undefined> {
  if (presented?.outcome !== 'verified') return undefined
  const verdict = await rememberProof(write, presented.proof)
  if (verdict === 'duplicate')
    return refusalForDenial({ code: 'proof_reused', detail: 'the proof has been used before' })
  return checkNonceVerdict(verdict)
}

/** Proofs share the table of the nonces, under a name that no sender can have. */
export function rememberProof(write: WriteContext, { id, expiresAtMs }: ProofId): Promise<NonceVerdict> {
  return write.tx.nonces.remember(':proof', { nonce: id, timestamp: expiresAtMs / 1000 }, nonceRules(write))
}
