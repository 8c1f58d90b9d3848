/** The verifier's bounds on what an export can grow. The format fixes those of a line, and the number of epochs. */
export const AUDIT_LIMITS = {
  unendedPromises: 1_000_000,
  listedBrokenPromises: 1000,
  namedOutcomes: 1000,
}

export type AuditLimits = typeof AUDIT_LIMITS
