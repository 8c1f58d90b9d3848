export const knownOutcomes = [
  'allow',
  'deny',
  'admitted',
  'started',
  'resumed',
  'handed_over',
  'completed',
  'failed',
  'lapsed',
  'absorbed',
  'rolled_back',
  'agreed',
  'revoked',
  'folded',
  'epoch_opened',
] as const

/** The set is open: any lower-case word of up to 32 characters is an outcome. */
export type Outcome = (typeof knownOutcomes)[number] | (string & {})

/**
 * A caller drafts a decision, which holds codes, names and digests, and never content: `toCode`, `toName` and `sha256`
 * make those from any text. Members are spelled as they are signed, and times are milliseconds since 1970.
 */
export type Decision = {
  outcome: Outcome
  /** This code says what was asked. */
  action: string
  /** This code says why the decision was made. */
  reason?: string
  /** This is a name: a fingerprint, a key thumbprint, or a word such as `operator` or `anonymous`. */
  asker: string
  /** This is the SHA-256 of the request, in base64url or hex. */
  request?: string
  /** This is the SHA-256 of what was decided about, in base64url or hex. */
  subject?: string
  authority?: RecordedGrantChain
  commitment?: CommitmentClaim
  /** Only a `folded` record has this. It counts the refusals that the record stands for. */
  count?: number
  /** Only a `folded` record has this. It says when the first and the last refusal came. */
  span?: { from_ms: number; to_ms: number }
  /** Only an `epoch_opened` record has this. It says what is left of the epoch before, if anything is known. */
  previous?: TreeHead
}

export type RecordedGrantChain = {
  /** This name is that of the root grant's issuer. */
  root: string
  /** Together with `root`, this name identifies the workflow. */
  workflow: string
  /** This is the hash of the leaf grant. */
  grant: string
  holder: string
  /** These are the hashes of the grants from the root to the leaf, so it ends with `grant`. */
  chain: string[]
}

export type CommitmentClaim = {
  /** The issuer uses this name for one promise only. */
  id: string
  deadline_ms?: number
  /** Attempts count from 1. */
  attempt?: number
  /** These are codes for what a successor took over, such as `commitment` and `grant`. */
  inherited?: string[]
  /** In a hand-over, this names the other operator. */
  operator?: string
  /** In a hand-over, this is the hash of the other operator's record, or of the earlier promise's. */
  record?: string
}

export type TreeHead = { epoch: string; size: number; root: string }

export type RecordClaims = Decision & {
  /** This is the signer's fingerprint. */
  issuer: string
  epoch: string
  /** Records count from 0 in each epoch. */
  seq: number
  /** This is the `hash` of the record before. The first of an epoch has none. */
  prev?: string
  time_ms: number
}

export type AuditRecord = {
  /** This text is what is stored, sent and put in the tree. */
  jws: string
  /** This is the SHA-256 of `header.payload`, by which other records cite this one. */
  hash: string
  kid: string
  claims: RecordClaims
}

/** This is where the next record goes. It follows from the last record, by `headAfter`. */
export type Head = {
  epoch: string
  /** This counts the epoch's records, so it is also the next `seq`. */
  size: number
  /** This is the last record's `hash`. */
  prev?: string
  /** This key signed the last record. */
  kid?: string
}
