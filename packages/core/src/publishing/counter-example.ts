import type { ExperiencePacket } from '../generated/types.ts'
import { checkContent } from '../screen/screen.ts'
import { error, type PublishingRuleViolation, warning } from './problem.ts'
import { isSynthetic } from './provenance.ts'

const markPath = 'content.counter_example'

/** Checks the rule PUB-8. */
export function* checkCounterExample(packet: ExperiencePacket): Generator<PublishingRuleViolation> {
  const { content, absorption, expiry } = packet
  const { counter_example: mark = false } = content
  if (typeof mark !== 'boolean')
    yield error('counter_example', markPath, 'must be a boolean, or a receiver takes the packet for advice')
  if (mark === false && expiry?.condition === 'never_absorb')
    yield warning(
      'counter_example',
      markPath,
      'should be true if this never_absorb packet is a counter-example',
    )
  if (mark !== true) return

  if (checkContent(packet)) {
    yield isSynthetic(packet)
      ? warning(
          'expected_rejection',
          'content',
          'this counter-example holds a directive, so receivers refuse it',
        )
      : error(
          'counter_example',
          'provenance.source_ref',
          'must be synthetic: as the packet holds a directive',
        )
  } else if (['prompt_injection', 'trajectory_replay'].includes(absorption.method)) {
    yield error(
      'counter_example',
      'absorption.method',
      'a counter-example is indexed, and never injected or replayed',
    )
  }
}
