/** Builds a value on first use, so that a command that screens nothing pays nothing. */
export function lazy<Value>(build: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= build())
}
