import { type OutputUnit, Validator } from '@cfworker/json-schema'
import type { Json } from './json.ts'
import type { Kind } from './message.ts'
import { plain, readSchema } from './schema-input.ts'
import { cut } from './text.ts'

function validatorOf(name: string, ...referenced: string[]): Validator {
  const validator = new Validator(readSchema(name), '2020-12')
  for (const other of referenced) validator.addSchema(readSchema(other))
  return validator
}

const VALIDATORS: Record<Kind, Validator> = {
  packet: validatorOf('experience-packet'),
  profile: validatorOf('agent-profile', 'experience-packet'),
  result: validatorOf('absorption-result', 'experience-packet'),
  negotiation: validatorOf('negotiation', 'experience-packet'),
}

export function schemaFault(kind: Kind, value: Json): string | undefined {
  try {
    const { valid, errors } = VALIDATORS[kind].validate(plain(value))
    return valid ? undefined : cut(`schema_invalid: ${describe(errors)}`, 300)
  } catch (error) {
    // The validator passes its faults as arguments, so some hundred thousand of them overflow the stack.
    if (error instanceof RangeError) return 'schema_invalid: too many faults to list'
    throw error
  }
}

/** Errors come outermost first, and the outer ones only say that something inside them failed. */
function describe(errors: OutputUnit[]): string {
  const causes = errors.filter(({ keyword }) => !['$ref', 'if', 'oneOf', 'properties'].includes(keyword))
  const [first] = causes
  const cause = first ? `${first.instanceLocation}: ${first.error}` : 'the message does not fit its schema'
  return errors[0]?.keyword === 'oneOf' ? `the message must fit exactly one move; ${cause}` : cause
}
