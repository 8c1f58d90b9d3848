import { createHmac, randomUUID } from 'node:crypto'
import { sign } from '../src/json/signature.ts'
import { isObject, type JsonObject } from '../src/json/value.ts'
import { canonicalJson } from '../src/json/write.ts'
import { type Call, type Fault, objectIn } from './fault-proxy.ts'

/** A fault that changes the sound peer's reply, if `change` returns any changes for it. */
export const onReply =
  (change: (body: JsonObject, call: Call) => JsonObject | false | undefined): Fault =>
  async (call) => {
    const reply = await call.forward()
    const body = objectIn(reply.bytes)
    const changes = body && change(body, call)
    return changes ? call.rewrite(reply, changes) : reply
  }

export const unsignedWhen =
  (applies: (http: number) => boolean): Fault =>
  async ({ forward }) => {
    const reply = await forward()
    const body = applies(reply.http) && objectIn(reply.bytes)
    return body ? { ...reply, bytes: Buffer.from(canonicalJson({ ...body, signature: undefined })) } : reply
  }

/** Verifies over another canonical form, and makes the sound peer reach the same verdict. */
export const verifiesOver =
  (form: (message: JsonObject) => string): Fault =>
  ({ message, settings: { signKey }, forward }) => {
    if (!signKey || !isObject(message?.signature) || message.signature.alg !== 'hmac-sha256') return forward()
    const { signature, ...covered } = message
    const isGood = signature.value === createHmac('sha256', signKey).update(form(covered)).digest('hex')
    return forward(canonicalJson(sign(message, isGood ? signKey : 'another key')))
  }

export function inJavaScriptOrder(value): string {
  if (Array.isArray(value)) return `[${value.map(inJavaScriptOrder)}]`
  if (!isObject(value)) return canonicalJson(value)
  const rebuilt = Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, value[key]]),
  )
  return `{${Object.entries(rebuilt).map(([key, member]) => `${canonicalJson(key)}:${inJavaScriptOrder(member)}`)}}`
}

/** Shows the sound peer a new nonce in place of each one that `prune` has dropped. */
export const forgetsNonces =
  (prune: (memory: Map<string, { arrivedMs: number }>, windowMs: number) => void): Fault =>
  ({ message, settings, memory, forward, forwardChanged }) => {
    const nonce = message?.nonce
    if (!settings.replayWindowSeconds || typeof nonce !== 'string' || nonce === '') return forward()
    prune(memory, settings.replayWindowSeconds * 1000)
    if (!memory.has(nonce)) memory.set(nonce, { alias: randomUUID(), arrivedMs: Date.now() })
    return forwardChanged({ nonce: memory.get(nonce).alias })
  }
