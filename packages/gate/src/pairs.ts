import { createHash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import {
  ExactNumber,
  type ExperiencePacket,
  errorMessage,
  isJsonObject,
  type JsonValue,
  wrapAllUntrusted,
} from '@a2a/core'
import type { Topic, TrialRequest } from './evaluator.ts'
import { type RunFailure, type RunSettings, runOnce } from './run.ts'
import type { SequentialTest } from './sequential-test.ts'

/** Holds the scores of two runs with one seed, without and with the candidate. */
export type PairResult = {
  seed: number
  without: number
  with: number
  /** This is the evidence once this pair is counted. */
  eValue: number
}

export type Comparison = {
  candidate: ExperiencePacket
  baseline: ExperiencePacket[]
  topic: Topic
  /** All seeds and the order of each pair's runs derive from this. */
  seedSource: string
}

export type Measurement<Verdict> = { pairs: PairResult[]; costs: number[] } & (
  | { verdict: Verdict; failure?: undefined; cause?: undefined }
  | ({ verdict: 'no_evidence' } & RunFailure)
)

type Side = 'without' | 'with'

/** Runs pairs on one topic until `test` has a verdict or a run gives no score. */
export async function runPairs<Verdict>(
  comparison: Comparison,
  test: SequentialTest<Verdict>,
  settings: RunSettings,
): Promise<Measurement<Verdict>> {
  const pairs: PairResult[] = []
  const costs: number[] = []
  let requestFor: RequestMaker
  try {
    requestFor = requestMaker(comparison)
  } catch (error) {
    const cause = `the lessons cannot be written as JSON: ${errorMessage(error)}`
    return { pairs, costs, verdict: 'no_evidence', failure: 'error', cause }
  }

  for (;;) {
    // An evaluator that answers at once would otherwise keep a server from its sockets.
    await setImmediate()
    const { seed, order } = drawPair(comparison.seedSource, pairs.length)
    const scores = { without: 0, with: 0 }
    for (const side of order) {
      const result = await runOnce(requestFor(side, seed), settings)
      if ('failure' in result) return { pairs, costs, verdict: 'no_evidence', ...result }
      scores[side] = result.score
      if (result.cost !== undefined) costs.push(result.cost)
    }
    const { eValue, verdict } = test(scores.with - scores.without)
    pairs.push({ seed, ...scores, eValue })
    if (verdict !== undefined) return { pairs, costs, verdict }
  }
}

/** A coin picks the order, so that whatever favours a second run, such as a warm cache, favours neither side. */
function drawPair(seedSource: string, index: number): { seed: number; order: Side[] } {
  const bits = createHash('sha256').update(`${seedSource}/${index}`).digest().readUInt32BE()
  return { seed: bits >>> 1, order: bits & 1 ? ['with', 'without'] : ['without', 'with'] }
}

type RequestMaker = (side: Side, seed: number) => TrialRequest

/** Each request is a copy of its own, so an evaluator may do with it what it likes. */
function requestMaker({ candidate, baseline, topic }: Comparison): RequestMaker {
  const template = (lessons: ExperiencePacket[]) =>
    copy({ topic, lessons, context: wrapAllUntrusted(lessons) })
  const templates = { without: template(baseline), with: template([...baseline, candidate]) }
  return (side, seed) => ({ seed, ...copy(templates[side]) })
}

/** `structuredClone` would turn an exact number into a plain object. */
function copy<Value extends JsonValue>(value: Value): Value
function copy(value: JsonValue): JsonValue {
  if (Array.isArray(value)) return value.map(copy)
  if (value instanceof ExactNumber) return new ExactNumber(value.text)
  if (!isJsonObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copy(member)]))
}
