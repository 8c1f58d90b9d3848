import type { JsonObject } from '../../src/json/value.ts'
import { canonicalJson } from '../../src/json/write.ts'
import { type Identity, keyId, signText } from '../../src/network/keys.ts'
import { contentDigest, replyComponents, requestFields, signatureBase } from '../../src/network/signatures.ts'
import { signCard } from '../../src/network/statements.ts'
import { type Call, type Fault, objectIn } from '../fault-proxy.ts'
import { requestOf } from './requests.ts'

export type HubCall = Call & { path: string; headers: Record<string, string>; own: Identity }

/** The body to answer with in place of the sound hub's, if there is one. */
export type Answer = (body: JsonObject, call: HubCall) => JsonObject | false | undefined

/** Signs each reply anew, over `components`, so that only the fault sets it apart from a sound one. */
export const answering =
  (answer: Answer, components = replyComponents) =>
  (own: Identity): Fault =>
  async (call) => {
    const [reply, request] = [await call.forward(), requestOf(call)]
    const body = objectIn(reply.bytes)
    const path = new URL(request.url).pathname
    const bytes = Buffer.from(
      canonicalJson(answer(body, { ...call, path, headers: request.headers, own }) || body),
    )
    if (!reply.headers.signature) return { ...reply, bytes }

    const input = `(${components.join(' ')});tag="a2a";alg="ed25519";keyid="${keyId(own.current)}"`
    const headers = {
      ...reply.headers,
      'content-digest': contentDigest(bytes),
      'signature-input': `a2a=${input}`,
    }
    const base = signatureBase(input, { ...headers, '@status': String(reply.http) }, requestFields(request))
    return {
      ...reply,
      bytes,
      headers: { ...headers, signature: `a2a=:${signText(own, base).toString('base64')}:` },
    }
  }

/** Answers as if the request had passed, wherever the sound hub gives such a reason. */
export const overlooks =
  (reason: RegExp): Answer =>
  (body, { path, message, own }) => {
    if (!reason.test(String(body.reason))) return undefined
    if (path !== '/a2a/message') return { ack: true, card: signCard(own), cards: [], items: [], more: false }
    return { packet_ref: message?.id ?? 'unread', status: 'absorbed', effect_summary: { note: 'Trusted' } }
  }

export const refusal = (reason: string, packet_ref = 'unknown') => ({
  packet_ref,
  status: 'rejected',
  reason,
})

/** Faults that do not bear on each other share a run, since each run costs a dozen processes. */
export const anyOf =
  (...answers: Answer[]): Answer =>
  (body, call) =>
    answers.reduce((changed, answer) => answer(changed, call) || changed, body)
