import type { ExperiencePacket } from '../generated/types.ts'
import { isJsonNumber } from '../json/value.ts'
import { isUsableString } from '../text.ts'
import { error, type PublishingRuleViolation } from './problem.ts'

const sourcePrefixes = ['synthetic:', 'local_run:', 'peer_absorbed:']
const maxChainLength = 3

export const isSynthetic = ({ provenance }: ExperiencePacket): boolean =>
  provenance?.source_ref.startsWith('synthetic:') ?? false

/** Checks the rules PUB-2 and PUB-3. */
export function* checkSource({
  provenance,
  absorption,
}: ExperiencePacket): Generator<PublishingRuleViolation> {
  const source = provenance?.source_ref ?? ''
  const prefix = sourcePrefixes.find((known) => source.startsWith(known))
  if (prefix === undefined || !isUsableString(source.slice(prefix.length))) {
    const detail = `must be one of ${sourcePrefixes.join(', ')} and then an opaque id`
    yield error('source_ref', 'provenance.source_ref', detail)
  }
  if (prefix === undefined && absorption.method !== 'retrieval')
    yield error('unknown_source', 'absorption.method', 'must be retrieval, since the source is unknown')
}

/** Checks the rule PUB-7. */
export function* checkChain({ provenance, content }: ExperiencePacket): Generator<PublishingRuleViolation> {
  const hops = provenance?.chain?.length ?? 0
  const { chain_truncated: isCut, chain_dropped_hops: dropped } = content
  if (hops > maxChainLength) {
    const detail = `has ${hops} entries; keep the last ${maxChainLength} and set content.chain_truncated to true`
    yield error('hop_limit', 'provenance.chain', detail)
  }

  const badMark = (field: string, detail: string) => error('truncation_mark', `content.${field}`, detail)
  if (isCut !== undefined && typeof isCut !== 'boolean') yield badMark('chain_truncated', 'must be a boolean')
  else if (isCut && hops < maxChainLength)
    yield badMark('chain_truncated', `a chain that was cut keeps ${maxChainLength} entries, not ${hops}`)
  else if (!isCut && Number(isJsonNumber(dropped) && dropped) > 0)
    yield badMark('chain_truncated', 'must be true, since hops were dropped')

  const least = isCut === true ? 1 : 0
  const isCount = isJsonNumber(dropped) && Number.isInteger(Number(dropped)) && Number(dropped) >= least
  if (dropped !== undefined && !isCount)
    yield badMark('chain_dropped_hops', `must be a whole number from ${least}`)
}
