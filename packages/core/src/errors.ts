/**
 * This error is a failure on this side of the wire. A peer's refusal is an answer and is returned, never thrown. Branch
 * on `code`: the message is for people, and `instanceof` fails across bundles.
 */
export class A2AError<Code extends string = string> extends Error {
  override readonly name = 'A2AError'
  readonly code: Code

  constructor(code: Code, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

export function isA2AError<Code extends string = string>(
  error: unknown,
  code?: Code,
): error is A2AError<Code> {
  return (
    error instanceof Error &&
    error.name === 'A2AError' &&
    (code === undefined || ('code' in error && error.code === code))
  )
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Returns the code of a system, Node or undici error, such as `ECONNREFUSED`, or an empty string. */
export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}
