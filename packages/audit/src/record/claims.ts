import { hash, list, object, type Shape, ShapeError, tryCanonicalJson, wholeNumber } from '../shape.ts'
import type { JwsKind } from '../signed-claims.ts'
import { code, digest, epochId, name, outcome } from './fields.ts'
import type { Decision, RecordClaims } from './types.ts'

const maxGrants = 64
const maxInherited = 8

const required = { outcome, action: code, asker: name }
const optional = {
  reason: code,
  request: digest,
  subject: digest,
  authority: object({ root: name, workflow: name, grant: hash, holder: name, chain: list(hash, maxGrants) }),
  commitment: object(
    { id: name },
    {
      deadline_ms: wholeNumber(),
      attempt: wholeNumber(1),
      inherited: list(code, maxInherited),
      operator: name,
      record: hash,
    },
  ),
  count: wholeNumber(1),
  span: object({ from_ms: wholeNumber(), to_ms: wholeNumber() }),
  previous: object({ epoch: epochId, size: wholeNumber(1), root: hash }),
}
const place = { issuer: hash, epoch: epochId, seq: wholeNumber(), time_ms: wholeNumber() }

/** Adds the rules that span members, which may take the members' own shapes for granted. */
function withRules<Value>(shape: Shape, brokenRule: (value: Value) => string | undefined): Shape {
  return (value) => {
    const written = shape(value)
    const rule = brokenRule(value as Value)
    if (rule) throw new ShapeError(rule)
    return written
  }
}

function brokenDecisionRule({ outcome, authority, count, span, previous }: Decision): string | undefined {
  const isFolded = outcome === 'folded'
  if (authority && authority.chain.at(-1) !== authority.grant)
    return 'must have an authority.chain that ends with authority.grant'
  if (isFolded !== (count !== undefined) || isFolded !== (span !== undefined))
    return 'must have count and span if its outcome is folded, and neither otherwise'
  if (span && span.from_ms > span.to_ms) return 'has a span that ends before it begins'
  if (previous && outcome !== 'epoch_opened') return 'may have previous only if its outcome is epoch_opened'
  return undefined
}

function brokenPlaceRule({ outcome, epoch, seq, prev, previous }: RecordClaims): string | undefined {
  if ((seq === 0) !== (outcome === 'epoch_opened'))
    return 'must have the outcome epoch_opened at seq 0, and only there'
  if ((seq === 0) !== (prev === undefined)) return 'must have prev at every seq but 0'
  if (previous?.epoch === epoch) return 'names its own epoch as the previous one'
  return undefined
}

const decisionShape = withRules(object(required, optional), brokenDecisionRule)

export const recordKind: JwsKind = {
  typ: 'a2a-decision+jwt',
  name: 'record',
  shape: withRules<RecordClaims>(
    object({ ...required, ...place }, { ...optional, prev: hash }),
    (claims) => brokenDecisionRule(claims) ?? brokenPlaceRule(claims),
  ),
}

/** Says why a decision cannot be recorded, if it cannot. Ask before a decision joins a batch, which fails as one. */
export function decisionProblem(decision: unknown): string | undefined {
  const written = tryCanonicalJson(decisionShape, decision, 'the decision')
  return typeof written === 'string' ? undefined : written.problem
}
