/** The code of an error from the system, Node or undici, such as `ECONNREFUSED`. Empty if it has none. */
export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}
