export type PublishingRule =
  | 'redaction'
  | 'source_ref'
  | 'unknown_source'
  | 'run_id'
  | 'numeric_gain'
  | 'hop_limit'
  | 'truncation_mark'
  | 'verification_claim'
  | 'counter_example'
  | 'expected_rejection'
  | 'duplicate_id'
  | 'unmatched_result'
  | 'licence'

/** Holds what one rule has against one packet or message. It never quotes a secret. */
export type PublishingRuleViolation = {
  rule: PublishingRule
  /** A warning leaves the corpus publishable. */
  severity: 'error' | 'warning'
  /** Names the field, as in `provenance.chain.2`. It is empty for the whole message. */
  path: string
  detail: string
}

/** `index` is the message's place in the corpus. A problem of the corpus as a whole has none. */
export type PublishingProblem = PublishingRuleViolation & { index?: number }

const objection =
  (severity: PublishingRuleViolation['severity']) =>
  (rule: PublishingRule, path: string, detail: string): PublishingRuleViolation => ({
    rule,
    severity,
    path,
    detail,
  })

export const error = objection('error')
export const warning = objection('warning')
