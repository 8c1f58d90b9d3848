import { isJsonObject, type JsonObject, messageKind, omit } from '@a2a/core'

/** Returns `message` as a v0.3 peer accepts it: without `version` and the fields that v0.4 added. */
export function downgradeToV03(message: JsonObject): JsonObject {
  const copy = omit(message, ['version', 'core_constraints', 'negotiation_id'])
  if (messageKind(copy) === 'negotiation' && copy.revised_change !== undefined) delete copy.target_constraint
  if (isJsonObject(copy.verification_claim)) {
    copy.verification_claim = omit(copy.verification_claim, ['scenario_ref', 'metric', 'value', 'repro'])
  }
  for (const key of ['offered_packet', 'conditional_packet']) {
    const nested = copy[key]
    if (isJsonObject(nested)) copy[key] = downgradeToV03(nested)
  }
  return copy
}
