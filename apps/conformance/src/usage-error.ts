/** The suite was called wrongly, and no peer is at fault. */
export class UsageError extends Error {
  readonly code = 'usage'
}
