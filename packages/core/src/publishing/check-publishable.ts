import type { AbsorptionResult, ExperiencePacket } from '../generated/types.ts'
import { canonicalJson } from '../json/write.ts'
import { unknownRef, withoutDeliveryFields } from '../protocol/messages.ts'
import type { ValidMessage } from '../protocol/validate.ts'
import { redactForSharing, type SharingOptions } from '../redact/redact.ts'
import { abbreviate } from '../text.ts'
import { checkClaim } from './claim.ts'
import { checkCounterExample } from './counter-example.ts'
import { checkNoGain } from './gain.ts'
import { error, type PublishingProblem, type PublishingRuleViolation, warning } from './problem.ts'
import { checkChain, checkSource, isSynthetic } from './provenance.ts'
import { checkRunIds } from './run-id.ts'

export type PublishingOptions = SharingOptions & {
  /** This is the text of the corpus's licence notice. Without it, the licence is not checked. */
  licence?: string
}

type PacketsById = Map<string, ExperiencePacket>

/** A shorter one could stand in a run id by chance. */
const minFingerprintLength = 8

const namesCc0 = /\bCC0[ -]1\.0\b|creativecommons\.org\/publicdomain\/zero\/1\.0/i

/** Checks messages that passed `validateMessage` against the rules for a published corpus, PUB-1 to PUB-8. */
export function checkPublishable(
  corpus: readonly ValidMessage[],
  { licence, ...sharing }: PublishingOptions = {},
): PublishingProblem[] {
  const packets: PacketsById = new Map()
  for (const [, packet] of corpus.flatMap(packetsOf))
    if (!packets.has(packet.id)) packets.set(packet.id, packet)
  const fingerprints = corpus
    .flatMap((valid) => (valid.kind === 'profile' && valid.message.identity?.fingerprint) || [])
    .filter(({ length }) => length >= minFingerprintLength)
  const standaloneIds = new Set<string>()

  function* objectionsTo(valid: ValidMessage): Generator<PublishingRuleViolation> {
    for (const { kind, path } of redactForSharing(valid.message, sharing).removed)
      yield error('redaction', path, `holds private data (${kind}); remove it`)
    if (valid.kind === 'result') yield* checkResult(valid.message, packets)

    for (const [prefix, packet] of packetsOf(valid)) {
      // A negotiation may offer a packet of the corpus, provided that it is the same one.
      const isRepeat = prefix === '' && standaloneIds.has(packet.id)
      if (prefix === '') standaloneIds.add(packet.id)
      if (isRepeat || differ(packet, packets.get(packet.id) ?? packet))
        yield error('duplicate_id', `${prefix}id`, `an earlier packet has the id ${abbreviate(packet.id)}`)
      for (const found of checkPacket(packet, fingerprints)) yield { ...found, path: prefix + found.path }
    }
  }

  const problems: PublishingProblem[] = corpus.flatMap((valid, index) =>
    Array.from(objectionsTo(valid), (objection) => ({ ...objection, index })),
  )
  if (licence !== undefined && !namesCc0.test(licence))
    problems.push(error('licence', '', 'no licence notice puts the corpus under CC0 1.0'))
  return problems
}

/** Pairs each packet of a message with the prefix of its fields' paths. */
function packetsOf(valid: ValidMessage): [string, ExperiencePacket][] {
  if (valid.kind === 'packet') return [['', valid.message]]
  if (valid.kind !== 'negotiation') return []
  return Object.entries(valid.message)
    .filter(([field]) => field === 'offered_packet' || field === 'conditional_packet')
    .map(([field, packet]) => [`${field}.`, packet as ExperiencePacket])
}

const differ = (one: ExperiencePacket, other: ExperiencePacket): boolean =>
  one !== other && canonicalJson(withoutDeliveryFields(one)) !== canonicalJson(withoutDeliveryFields(other))

function* checkPacket(packet: ExperiencePacket, fingerprints: string[]): Generator<PublishingRuleViolation> {
  yield* checkSource(packet)
  yield* checkRunIds(packet, fingerprints)
  yield* checkChain(packet)
  yield* checkClaim(packet)
  yield* checkCounterExample(packet)
}

function* checkResult(result: AbsorptionResult, packets: PacketsById): Generator<PublishingRuleViolation> {
  const packet = packets.get(result.packet_ref)
  if (!packet) {
    if (result.packet_ref !== unknownRef)
      yield warning(
        'unmatched_result',
        'packet_ref',
        'names no packet of the corpus, so its note is not checked',
      )
    return
  }
  if (isSynthetic(packet)) yield* checkNoGain(result.effect_summary?.note, 'effect_summary.note')
  if (packet.content.counter_example === true && result.status === 'absorbed')
    yield warning('counter_example', 'status', 'a counter-example may be indexed, but is never put to use')
}
