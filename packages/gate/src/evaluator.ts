import type { ExperiencePacket, JsonObject, PacketType } from '@a2a/core'

/** A topic tells a run what to exercise. It is the candidate's `type` and `absorption.target`, or a guard topic. */
export type Topic = JsonObject & { type: PacketType; target?: string }

export type TrialRequest = {
  /** The seed is a non-negative 31-bit integer, the same for both runs of a pair. */
  seed: number
  topic: Topic
  lessons: ExperiencePacket[]
  /** This holds `lessons` in the untrusted wrapper, ready for a prompt. */
  context: string
}

/** `score` runs from 0 to 1. `skip` says that the evaluator has nothing to test for the topic. */
export type TrialAnswer = { score: number; cost?: number } | { skip: true }

/** Runs one task with the given lessons. `signal` aborts when the answer is no longer wanted. */
export type Evaluator = (
  request: TrialRequest,
  options: { signal: AbortSignal },
) => TrialAnswer | Promise<TrialAnswer>
