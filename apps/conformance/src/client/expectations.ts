import { isSignedWith } from '../json/signature.ts'
import { canonicalJson } from '../json/write.ts'
import { isLoadRefusal, type Reply, type Result } from './reply.ts'

/** `ref` is the one that the request calls for, unless the case names another. */
export type ExpectationContext = { ref: string; signKey?: string }
export type Expectation = (context: ExpectationContext) => { says: string; holds(reply: Reply): boolean }

const httpStatusOf: Record<string, number> = {
  'invalid json': 400,
  bad_request: 400,
  forbidden_origin: 403,
  request_timeout: 408,
  payload_too_large: 413,
  internal_error: 500,
}
const guardPrefixes = [
  'unsupported_version',
  'signature verification failed',
  'replay_or_stale',
  'content_policy',
  'negotiation_limit',
  'immutable_constraint',
  'schema_invalid',
]
// A receiver may answer any packet with "hard-gate violation", in place of its own faulty result (RES-5).
const basePrefixes = [
  ...guardPrefixes,
  'negotiation_unsupported',
  'unsupported method',
  'invalid json',
  'payload_too_large',
  'internal_error',
]
const strictPrefixes = [
  ...basePrefixes,
  ...Object.keys(httpStatusOf),
  'hard-gate violation',
  'missing_id',
  'limit_exceeded',
  'invalid_text',
  'id_conflict',
]

export function reply(says: string, holds: (reply: Reply) => boolean): Expectation {
  return () => ({ says, holds })
}

/** Expects a well-formed result with the right ref, for which `holds` is true. */
export function result(says: string, holds: (result: Result) => boolean, http = 200): Expectation {
  return ({ ref }) => ({
    says: `HTTP ${http}, ${says}, ref ${JSON.stringify(ref)}`,
    holds: (got) => got.http === http && got.result?.ref === ref && holds(got.result),
  })
}

export function withRef(ref: string, expectation: Expectation): Expectation {
  return (context) => expectation({ ...context, ref })
}

export function either(...choices: Expectation[]): Expectation {
  return (context) => {
    const checks = choices.map((choice) => choice(context))
    const says = [...new Set(checks.map((check) => check.says))].join('; or ')
    return { says, holds: (got) => checks.some((check) => check.holds(got)) }
  }
}

export function also(expectation: Expectation, says: string, holds: (reply: Reply) => boolean): Expectation {
  return (context) => {
    const first = expectation(context)
    return { says: `${first.says}, ${says}`, holds: (got) => first.holds(got) && holds(got) }
  }
}

export function signed(expectation: Expectation): Expectation {
  return (context) => {
    const verifies = ({ body }: Reply) => body !== undefined && isSignedWith(body, context.signKey ?? '')
    return also(expectation, 'with a signature that verifies', verifies)(context)
  }
}

export const httpStatus = (http: number) => reply(`HTTP ${http}`, (got) => got.http === http)

export const rejectedSaying = (says: string, holds: (reason: string) => boolean, http = 200) =>
  result(`rejected ${says}`, ({ status, reason }) => status === 'rejected' && holds(reason), http)

export const rejected = (prefix: string) =>
  rejectedSaying(
    `with "${prefix}"`,
    (reason) => reason === prefix || reason.startsWith(`${prefix}:`),
    httpStatusOf[prefix],
  )

/** Expects a reason in the form that RES-14 requires. */
export const rejectedWithColon = (prefix: string) =>
  rejectedSaying(
    `with "${prefix}:", colon included`,
    (reason) => reason.startsWith(`${prefix}:`),
    httpStatusOf[prefix],
  )

export const rejectedExactly = (text: string) =>
  rejectedSaying(`with exactly "${text}"`, (reason) => reason === text)

export const rejectedStarting = (text: string) =>
  rejectedSaying(`with a reason that starts "${text}"`, (reason) => reason.startsWith(text))

export const rejectedForAnyReason = rejectedSaying('for any reason', () => true)

/** Expects that the receiver judged the packet on its merits, as RES-3 allows. */
export const decided = result(
  'any status, with no reason that names a failed check',
  ({ prefix }) => !basePrefixes.includes(prefix),
)

/** Expects one of the outcomes that STRICT-FREE-1 allows. */
export const strictlyDecided = result(
  'any status, with no rejection prefix of Part 1 or 2',
  ({ prefix }) => !strictPrefixes.includes(prefix),
)

/**
 * Expects that a negotiation message passed the guards. A receiver that negotiates may then give any answer, under
 * any ref.
 */
export const pastTheGuards = reply(
  'HTTP 200, a result with no reason that names a failed guard',
  (got) => got.http === 200 && got.result !== undefined && !guardPrefixes.includes(got.result.prefix),
)

/** Expects SCREEN-5 or SCREEN-6 to apply to a standalone packet that is not plainly hostile. */
export const rejectedOrHeld = either(
  rejected('content_policy'),
  result(
    'held as "isolated: content_policy"',
    ({ status, reason }) => status === 'isolated' && reason.startsWith('isolated: content_policy'),
  ),
)

export const anyResult = result('any status', () => true)

export const answered = reply('HTTP 200, a result or an ack', (got) => got.http === 200 && !got.flaw)

export const notRejected = also(answered, 'not rejected', (got) => got.result?.status !== 'rejected')

export const ack = (type: 'profile_ack' | 'result_ack') =>
  reply(
    `HTTP 200, {"ack":true,"type":"${type}"}`,
    ({ http, isAck, body }) =>
      http === 200 &&
      isAck === true &&
      canonicalJson({ ...body, signature: undefined }) === canonicalJson({ ack: true, type }),
  )

export const loadRefusal = reply('a refusal for load', isLoadRefusal)

export const badSignature = rejectedExactly('signature verification failed')
export const duplicateNonce = rejectedStarting('replay_or_stale: duplicate nonce')

export const schemaInvalid = rejected('schema_invalid')
export const unsupportedVersion = rejected('unsupported_version')
export const stale = rejected('replay_or_stale')
export const unauthenticated = rejected('signature verification failed')
export const invalidEnvelope = rejected('invalid_envelope')
export const notAbsorbed = result('rejected or isolated', ({ status }) => status !== 'absorbed')

export const notRejectedWith = (refused: string) =>
  result(`not "${refused}"`, ({ prefix }) => prefix !== refused)
