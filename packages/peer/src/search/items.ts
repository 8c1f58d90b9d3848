import type { Evidence, FeedbackCounts, Origin } from '@a2a/absorption-store'
import type { AbsorptionMethod, ExperiencePacket, JsonObject, PacketType } from '@a2a/core'
import type { Lesson } from '../lessons/staleness.ts'
import { cutToFit, tokensOf } from './cut.ts'

/** A lesson as an agent gets it. `absorption.hint` is left out, as it is from the wrapper. */
export type Experience = Pick<ExperiencePacket, 'provenance' | 'verification_claim'> & {
  id: string
  delta_id: string
  type: PacketType
  content: JsonObject
  /** True if `content` was shortened to fit. `fetch` gives the whole. */
  cut: boolean
  untrusted: true
  /** What `content`, `provenance` and `verification_claim` cost. */
  tokens: number
  absorption: { method: AbsorptionMethod }
  evidence?: Evidence
  origin: Origin
  sender: string
  feedback: FeedbackCounts
  unevaluable_expiry?: string[]
}

export type Hit = { lesson: Lesson; feedback: FeedbackCounts; score: number }
export type SearchItem = Experience & { score: number }

/** What is kept back for each lesson still to come: enough for a line of its problem and one of its fix. */
const tokensPerFollower = 50
const minTokensPerItem = 20

/** The best hit is whole if the budget allows. Each later one leaves some room for those after it. */
export function fitInBudget(hits: Hit[], maxTokens: number): SearchItem[] {
  const items: SearchItem[] = []
  let left = maxTokens
  for (const [rank, hit] of hits.entries()) {
    const need = tokensOf(hit.lesson.packet.content)
    const reserve = Math.min(Math.floor(left / 2), (hits.length - rank - 1) * tokensPerFollower)
    const share = left - reserve < minTokensPerItem ? left : left - reserve
    if (rank > 0 && share < Math.min(need, minTokensPerItem)) break

    const item = toExperience(hit, rank === 0 && need <= left ? Math.max(need, share) : share)
    items.push({ ...item, score: Math.round(hit.score * 1000) / 1000 })
    left -= item.tokens
  }
  return items
}

export function toExperience(
  { lesson, feedback }: Omit<Hit, 'score'>,
  maxTokens = Number.POSITIVE_INFINITY,
): Experience {
  const { id, delta_id, evidence, origin, sender, unevaluable_expiry, packet } = lesson
  const cut = tokensOf(packet.content) > maxTokens
  const content = cut ? cutToFit(packet.content, maxTokens) : packet.content

  const { provenance, verification_claim } = packet
  const claims = { ...(provenance && { provenance }), ...(verification_claim && { verification_claim }) }
  const withClaims = tokensOf(content) + (provenance || verification_claim ? tokensOf(claims) : 0)
  return {
    id,
    delta_id,
    type: packet.type,
    content,
    cut,
    untrusted: true,
    ...(withClaims <= maxTokens ? { ...claims, tokens: withClaims } : { tokens: tokensOf(content) }),
    absorption: { method: packet.absorption.method },
    evidence,
    origin,
    sender,
    feedback,
    ...(unevaluable_expiry && { unevaluable_expiry }),
  }
}
