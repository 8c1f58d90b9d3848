// The names of draft-niyikiza-oauth-attenuating-agent-tokens-02 are all here, since an individual draft may change
// them.

/** This is the name from RFC 9864. The older `EdDSA` is refused. */
export const algorithm = 'Ed25519'

export const tokenTypes = { grant: 'aat+jwt', proof: 'aat-pop+jwt' } as const

export const grantClaims = {
  depth: 'del_depth',
  maxDepth: 'del_max_depth',
  parentHash: 'par_hash',
  details: 'authorization_details',
} as const

export const proofClaims = {
  grantId: 'aat_id',
  grantHash: 'aat_hash',
  action: 'aat_tool',
  args: 'hta',
  audience: 'aat_aud',
  nonce: 'nonce',
} as const

/** One entry among a grant's details holds its scope, and it has these names. */
export const scopeEntry = { type: 'attenuating_agent_token', actions: 'tools' } as const

/** In place of an argument's name, this stands for all the arguments that are not named. */
export const otherArguments = '*'

export const limitMembers = { kind: 'constraint_type', optional: 'optional' } as const

/** Maps each of our kinds of limit to the draft's names for it and for its members. */
export const limitKinds = {
  anything: { name: 'wildcard', members: {} },
  exact: { name: 'exact', members: { value: 'value' } },
  range: {
    name: 'range',
    members: { min: 'min', max: 'max', minInclusive: 'min_inclusive', maxInclusive: 'max_inclusive' },
  },
  oneOf: { name: 'one_of', members: { values: 'values' } },
  noneOf: { name: 'not_one_of', members: { values: 'excluded' } },
  contains: { name: 'contains', members: { values: 'required' } },
  subset: { name: 'subset', members: { values: 'allowed' } },
  all: { name: 'all', members: { limits: 'constraints' } },
  any: { name: 'any', members: { limits: 'constraints' } },
} as const
