export const extensionId = 'a2a/authority'

/** Our keys in `_meta`. */
export const metaKeys = {
  /** In a request: the chain, or its citation. */
  grant: 'a2a/grant',
  /** In a request. */
  proof: 'a2a/proof',
  /** In a result: what `onDecision` returned. */
  record: 'a2a/decision',
  /** In a result: why the tool was not run. */
  refusal: 'a2a/refusal',
  /** In a result: the chain that the person has just granted. */
  granted: 'a2a/granted',
} as const
