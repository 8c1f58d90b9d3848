import type { ExperiencePacket } from '../generated/types.ts'
import { error, type PublishingRuleViolation, warning } from './problem.ts'

const runPrefix = 'local_run:'

const alone = (pattern: string): string => `(?<![a-z0-9])(?:${pattern})(?![a-z0-9])`
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i')

const day = String.raw`20\d\d[-_./]?(?:0[1-9]|1[0-2])[-_./]?(?:[0-2]\d|3[01])`
const minute = String.raw`(?:[01]\d|2[0-3])[-_.:h]?[0-5]\d`

// A day alone is not precise.
const preciseTime = anyOf(
  String.raw`(?<!\d)${day}[-_.:t ]?${minute}(?:[-_.:m]?[0-5]\d(?:\d{3})?)?(?![0-9a-f])`,
  String.raw`(?<!\d)(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?!\d)`,
  // This is a Unix time since 2014, from seconds to nanoseconds.
  alone(String.raw`1[4-9]\d{8}(?:\d{3}){0,3}`),
  // UUIDs of versions 1, 6 and 7 hold the time of their making.
  alone('[0-9a-f]{8}-[0-9a-f]{4}-[167][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}'),
)

const fingerprint = anyOf(
  String.raw`(?:sha-?256|ed25519|fingerprint|thumbprint)[-_:=][\w+/-]{16}`,
  '(?:[0-9a-f]{2}:){15}[0-9a-f]{2}',
)

/** These are the lengths of SHA-1 and SHA-256 in hex, and of a JWK thumbprint. A commit's id looks the same. */
const hexDigest = anyOf(alone('[0-9a-f]{40}|[0-9a-f]{64}'))
const thumbprint = /(?<![\w-])(?=[\w-]{0,42}[A-Z])[\w-]{43}(?![\w-])/

/** Checks PUB-2 for the packet's own run and those in its chain. `fingerprints` are those that the corpus names. */
export function* checkRunIds(
  { provenance }: ExperiencePacket,
  fingerprints: string[],
): Generator<PublishingRuleViolation> {
  const { source_ref = '', chain = [] } = provenance ?? {}
  for (const [place, reference] of [source_ref, ...chain].entries()) {
    if (!reference.startsWith(runPrefix)) continue
    const path = place === 0 ? 'provenance.source_ref' : `provenance.chain.${place - 1}`
    const id = reference.slice(runPrefix.length)
    if (preciseTime.test(id)) yield error('run_id', path, 'the run id holds a precise time')
    if (fingerprint.test(id) || fingerprints.some((known) => id.includes(known)))
      yield error('run_id', path, 'the run id holds a key fingerprint')
    else if (hexDigest.test(id) || thumbprint.test(id))
      yield warning('run_id', path, 'the run id holds a digest; make sure that it is no key fingerprint')
  }
}
