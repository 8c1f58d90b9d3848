import type { ExperiencePacket } from '../generated/types.ts'
import { isUsableString } from '../text.ts'
import { checkNoGain } from './gain.ts'
import { error, type PublishingRuleViolation, warning } from './problem.ts'
import { isSynthetic } from './provenance.ts'

const wordedFields = ['expected_effect', 'replay_hint'] as const
const measuredFields = ['scenario_ref', 'metric', 'value', 'repro'] as const

/** Checks the rules PUB-4, PUB-5 and PUB-6. */
export function* checkClaim(packet: ExperiencePacket): Generator<PublishingRuleViolation> {
  const { verification_claim: claim, prior_outcomes: prior, content } = packet
  for (const field of wordedFields) {
    if (!isUsableString(claim?.[field]))
      yield error('verification_claim', `verification_claim.${field}`, 'must be given, and not be blank')
  }

  if (isSynthetic(packet)) {
    yield* checkNoGain(content, 'content')
    for (const field of wordedFields) yield* checkNoGain(claim?.[field], `verification_claim.${field}`)
    if (claim?.value !== undefined)
      yield error('numeric_gain', 'verification_claim.value', 'a synthetic packet has no measured value')
  } else if (prior?.last_status === 'absorbed' || Number(prior?.absorbed_count) > 0) {
    const missing = measuredFields.filter((field) => claim?.[field] === undefined)
    const detail = `a packet that claims to have been absorbed should give ${missing.join(', ')}`
    if (missing.length > 0) yield warning('verification_claim', 'verification_claim', detail)
  }
}
