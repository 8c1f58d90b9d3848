import { type SchemaError, validators } from '../../generated/validators.js'
import type {
  AbsorptionResult,
  AgentProfile,
  ExperiencePacket,
  NegotiationMessage,
} from '../generated/types.ts'
import { ExactNumber, type JsonLeaf, type JsonObject, mapLeaves } from '../json/value.ts'
import { abbreviate } from '../text.ts'
import { type MessageKind, messageKind, negotiationMove } from './messages.ts'
import type { Refusal } from './refusal.ts'

export type ValidMessage =
  | { kind: 'packet'; message: ExperiencePacket }
  | { kind: 'profile'; message: AgentProfile }
  | { kind: 'result'; message: AbsorptionResult }
  | { kind: 'negotiation'; message: NegotiationMessage }

export type Validation<Kind extends MessageKind = MessageKind> =
  (Extract<ValidMessage, { kind: Kind }> & { refusal?: undefined }) | { kind?: undefined; refusal: Refusal }

/** Checks a message against the schema of its kind, or of `kind` when the caller expects one. */
export function validateMessage<Kind extends MessageKind = MessageKind>(
  message: JsonObject,
  expectedKind?: Kind,
): Validation<Kind> {
  const kind = expectedKind ?? messageKind(message)
  const view = mapLeaves(message, asPythonValidatesIt)
  if (!validators[kind](view)) {
    const detail =
      kind === 'negotiation' ? explainNegotiation(message, view) : explain(validators[kind].errors)
    return { refusal: { code: 'schema_invalid', detail } }
  }
  // A result's metrics are there to be compared and added up, so they become plain numbers.
  const checked = kind === 'result' ? mapLeaves(message, toPlainNumber) : message
  return { kind, message: checked } as Validation<Kind>
}

const toPlainNumber = (leaf: JsonLeaf): JsonLeaf => (leaf instanceof ExactNumber ? Number(leaf) : leaf)

/** To Python's validators NaN is a number and no integer, and an integer of any size is one. */
function asPythonValidatesIt(leaf: JsonLeaf): JsonLeaf {
  if (leaf instanceof ExactNumber)
    return Math.max(-Number.MAX_VALUE, Math.min(Number(leaf), Number.MAX_VALUE))
  return typeof leaf === 'number' && !Number.isFinite(leaf) ? 0.5 : leaf
}

/** A failed `oneOf` lists every branch's faults. Only those of the move that was meant help. */
function explainNegotiation(message: JsonObject, view: unknown): string {
  const move = negotiationMove(message)
  if (move === undefined) return 'status: must be one of accept, reject, counter'
  validators[move](view)
  return explain(validators[move].errors)
}

function explain(errors: SchemaError[] | null | undefined): string {
  const [error] = errors ?? []
  if (error === undefined) return '(root): does not fit the schema'
  return `${abbreviate(error.instancePath.slice(1)) || '(root)'}: ${inPlainWords(error)}`
}

function inPlainWords({ keyword, params, message, instancePath }: SchemaError): string {
  switch (keyword) {
    case 'additionalProperties':
      return `unknown field '${abbreviate(String(params.additionalProperty))}'`
    case 'enum':
      return `must be one of ${[params.allowedValues].flat().join(', ')}`
    case 'const':
      return `must be ${params.allowedValue}`
    case 'minLength':
      return 'must not be empty'
    case 'pattern':
      if (instancePath.endsWith('/timestamp'))
        return 'must be Unix seconds, or written as 2026-01-31T09:30:00Z'
      return instancePath.endsWith('/version') ? 'must be written as 0.4 or 0.4.1' : 'must not be blank'
    default:
      return message
  }
}
