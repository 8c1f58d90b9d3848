export const extensionId = 'a2a/authority'

export const metaKeys = {
  /** A request carries the chain, or its citation, under this key. */
  grant: 'a2a/grant',
  proof: 'a2a/proof',
  /** A result carries what `onDecision` returned under this key. */
  record: 'a2a/decision',
  /** A result says under this key why the tool was not run. */
  refusal: 'a2a/refusal',
  /** A result carries a newly granted chain under this key. */
  granted: 'a2a/granted',
} as const
