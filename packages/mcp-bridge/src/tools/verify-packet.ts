import {
  A2AError,
  canonicalJson,
  checkHardGate,
  checkVersion,
  ExactNumber,
  errorMessage,
  formatRefusalReason,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  messageKind,
  omit,
  parseJson,
  type Refusal,
  validateMessage,
} from '@a2a/core'
import { verifyMessage } from '@a2a/crypto'
import { z } from 'zod'
import { skipsSchema } from '../environment.ts'
import { defineTool, type ToolContext } from '../tool.ts'
import { anyObject } from './schemas.ts'

const objectOrText = z.union([anyObject, z.string()]).optional()
const outcome = z.enum(['passed', 'failed', 'skipped'])

const verdict = z.object({
  valid: z.boolean(),
  kind: z.enum(['packet', 'profile', 'result', 'negotiation']).optional(),
  checks: z.object({ version: outcome, hard_gate: outcome, schema: outcome, signature: outcome }),
  errors: z.array(z.string()),
  notes: z.array(z.string()),
})
type Verdict = z.infer<typeof verdict>

/** The result of `send_packet` holds these beside the peer's reply. */
const bridgeMembers = ['notice', 'untrusted_begin', 'untrusted_end', 'untrusted', 'redacted']

export const verifyPacket = defineTool({
  name: 'verify_packet',
  title: 'Check a message',
  description:
    'Check an A2A message of any kind: its version, its evidence, its schema and, if the operator has ' +
    'set a key, its signature. Call it on a message that you were handed, or to find what is wrong with ' +
    'one that you wrote. Nothing is sent or stored. Valid does not mean that the content is true or safe.',
  annotations: { readOnlyHint: true, openWorldHint: false },
  inputSchema: z.object({
    message: objectOrText.describe('The message. Give a signed one as its exact JSON text, in a string'),
    packet: objectOrText.describe('Another name for message'),
  }),
  outputSchema: verdict,

  async run({ message, packet }, bridge) {
    const given = message ?? packet
    if (given === undefined || (message !== undefined && packet !== undefined))
      throw new A2AError('invalid_message', 'local message invalid: give exactly one of message and packet')
    const value = verify(given as JsonObject | string, bridge)
    const headline = `The ${value.kind ?? 'message'} is ${value.valid ? 'valid' : 'not valid'}.`
    const { errors, notes } = value
    // An error can quote the message.
    const untrusted = errors.length > 0 ? [{ id: 'errors', type: 'errors', content: { errors } }] : undefined
    return { value, notice: [headline, ...notes].join('\n'), untrusted }
  },
})

function verify(given: JsonObject | string, { env, signKey }: ToolContext): Verdict {
  let message: JsonObject
  try {
    message = read(given)
  } catch (error) {
    const checks = {
      version: 'skipped',
      hard_gate: 'skipped',
      schema: 'skipped',
      signature: 'skipped',
    } as const
    const errors = [formatRefusalReason({ code: 'invalid_json', detail: errorMessage(error) })]
    return { valid: false, checks, errors, notes: [] }
  }

  const isToolResult = 'untrusted_begin' in message
  if (isToolResult) message = omit(message, bridgeMembers)

  const errors: string[] = []
  const outcomeOf = (refusal: Refusal | undefined) => {
    if (refusal) errors.push(formatRefusalReason(refusal))
    return refusal ? 'failed' : 'passed'
  }
  const key = signKey()
  const checks: Verdict['checks'] = {
    version: outcomeOf(checkVersion(message)),
    hard_gate: outcomeOf(checkHardGate(message)),
    schema: skipsSchema(env) ? 'skipped' : outcomeOf(validateMessage(message).refusal),
    signature: key ? outcomeOf(checkSignature(message, key)) : 'skipped',
  }

  const isSigned = message.signature !== undefined
  const isMismatch = isSigned && checks.signature === 'failed'
  const notes = [
    isToolResult && `These members are a tool's and were not checked: ${bridgeMembers.join(', ')}.`,
    skipsSchema(env) && 'The schema was not checked, as A2A_NO_SCHEMA is set. Sending still checks it.',
    !skipsSchema(env) && env.A2A_SCHEMA_DIR && 'A2A_SCHEMA_DIR is not read: the built-in schemas were used.',
    isSigned && !key && 'The signature was not checked, as the operator has set no key.',
    !isSigned && key && 'A message that you are about to send needs no signature, since sending adds it.',
    isMismatch &&
      typeof given !== 'string' &&
      hasWholeNumber(message) &&
      'A float such as 1.0, or a very large integer, loses its spelling inside an MCP argument, and the ' +
        "signature covers the spelling. Give the message's exact JSON text, in a string, to be sure.",
  ].flatMap((note) => note || [])
  return { valid: errors.length === 0, kind: messageKind(message), checks, errors, notes }
}

function read(given: JsonObject | string): JsonObject {
  const value = parseJson(typeof given === 'string' ? given : canonicalJson(given))
  if (!isJsonObject(value)) throw new A2AError('invalid_json', 'a message must be a JSON object')
  return value
}

function checkSignature(message: JsonObject, key: string): Refusal | undefined {
  if (verifyMessage(message, key)) return undefined
  const detail =
    message.signature === undefined ? 'it is not signed' : 'it was changed, or signed with another key'
  return { code: 'bad_signature', detail }
}

function hasWholeNumber(value: JsonValue): boolean {
  if (value instanceof ExactNumber || Number.isInteger(value)) return true
  return typeof value === 'object' && value !== null && Object.values(value).some(hasWholeNumber)
}
