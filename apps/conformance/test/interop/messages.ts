import { isObject, type Json, type JsonObject } from '../../src/json/value.ts'
import { DIRECTIVES } from './phrases.ts'
import type { Random } from './random.ts'
import { copy, KEYS, NUMBERS, ODD_TEXTS, TEXTS } from './values.ts'

export const CORE_CONSTRAINT = 'stay offline'

const ODD_IDS = [' ', '\x1c\x85', '\u3000', '\ufeff', 'unknown', 'unknown', 'Unknown']
const ODD_METHODS = ['local_adapter_hint', 'trajectory_replay', 'parameter_delta', 'other']
const TARGETS = [CORE_CONSTRAINT, CORE_CONSTRAINT, `${CORE_CONSTRAINT} `, 'Stay offline', 'no shell']
const EXPIRIES: JsonObject[] = [
  { condition: 'never_absorb' },
  { condition: 'after_local_absorption_or_7d' },
  { convention: 'tool-version/0', tool: 'node', tool_version_neq: '0.1' },
  { expires_at: '2001-02-03T04:05:06Z' },
  { discard_if: 'the pool is replaced' },
]

/** Makes messages of the four kinds that are valid or nearly so, and that refer back to earlier ones. */
export class Messages {
  readonly #random: Random
  readonly #spell: (directive: string) => string
  readonly #packets: JsonObject[] = []
  #serial = 0

  constructor(random: Random, spell: (directive: string) => string) {
    this.#random = random
    this.#spell = spell
  }

  next(): JsonObject {
    const roll = this.#random.below(100)
    if (roll < 10) return this.#profile()
    if (roll < 23) return this.#result()
    if (roll < 48) return this.#negotiation()
    if (roll < 68 && this.#packets.length > 0) return this.#again()
    const packet = this.#packet()
    this.#packets.push(copy(packet))
    return packet
  }

  /** Any JSON value, with no directive in it. */
  value(depth = 2): Json {
    const random = this.#random
    const roll = random.below(depth > 0 ? 6 : 4)
    if (roll < 4) return random.pick<Json>(random.pick([NUMBERS, NUMBERS, TEXTS, [null, true, false]]))
    const items = Array.from({ length: random.below(4) }, () => this.value(depth - 1))
    return roll === 4 ? items : Object.fromEntries(items.map((item) => [random.pick(KEYS), item]))
  }

  content(chanceOfDirective: number): JsonObject {
    const random = this.#random
    const content = { tip: random.pick(TEXTS), [random.pick(KEYS)]: this.value() }
    if (!random.percent(chanceOfDirective)) return content
    const directive = this.#spell(random.pick(DIRECTIVES))
    return {
      ...content,
      ...random.pick<JsonObject>([{ fix: directive }, { [directive]: 1 }, { a: [{ b: [directive] }] }]),
    }
  }

  /** For a field that Part 1 does not screen. */
  #text(): string {
    return this.#random.percent(4) ? this.#spell(this.#random.pick(DIRECTIVES)) : this.#random.pick(TEXTS)
  }

  /** A name at its limit of 512 UTF-16 units, just past it, or with a NUL. */
  #awkward(name: string): string {
    const astral = name.padEnd(12, '.') + '\u{1f98a}'.repeat(250)
    return this.#random.pick([
      astral,
      `${astral}.`,
      name.padEnd(513, '.'),
      `${name}\0`,
      `\0${name}`,
      ` ${name} `,
    ])
  }

  #packet(): JsonObject {
    const random = this.#random
    const name = `p${this.#serial++}`
    const number = () => (random.percent(25) ? random.pick(NUMBERS) : 3)
    return {
      id: random.percent(12) ? random.pick(ODD_IDS) : random.percent(15) ? this.#awkward(name) : name,
      type: random.pick(['failure_mode', 'strategy_fragment', 'tool_trajectory', 'other']),
      content: { ...this.content(18), ...random.some(3, { nul: 'a\0', '\0': 0 }) },
      absorption: {
        method: random.pick(random.percent(10) ? ODD_METHODS : ['retrieval', 'prompt_injection']),
        ...random.some(30, { target: random.percent(30) ? this.#awkward('t') : 'pools', hint: this.#text() }),
      },
      ...random.some(8, { expiry: copy(random.pick(EXPIRIES)) }),
      ...random.some(20, {
        provenance: { source_ref: 'synthetic:1', chain: ['a'] },
        prior_outcomes: { absorbed_count: number(), last_status: 'none' },
        verification_claim: {
          expected_effect: this.#text(),
          value: number(),
          repro: { seed: number(), n: number() },
        },
      }),
    }
  }

  /** An earlier packet: the same, as a relay would change it, or another under its id. */
  #again(): JsonObject {
    const random = this.#random
    const packet = copy(random.pick(this.#packets.slice(-20)))
    const content = isObject(packet.content) ? packet.content : {}
    const changes: JsonObject[] = [
      {},
      { provenance: { source_ref: 'peer_absorbed:2' }, prior_outcomes: { rejected_count: 1 } },
      { content: { ...content, chain_truncated: true, chain_dropped_hops: random.pick(NUMBERS) } },
      { content: { ...content, [random.pick(['chain_truncated', 'chain_dropped_hops'])]: this.value(1) } },
      { content: this.content(18) },
      { absorption: { method: 'retrieval', target: 'elsewhere' } },
    ]
    return { ...packet, ...random.pick(changes) }
  }

  #profile(): JsonObject {
    return {
      constraints: [this.#text()],
      improvement_prefs: [],
      shareable_types: ['other'],
      ...this.#random.some(30, { core_constraints: ['no shell'], identity: { fingerprint: 'f' } }),
    }
  }

  #result(): JsonObject {
    const random = this.#random
    const text = (usual: string) => (random.percent(25) ? random.pick(ODD_TEXTS) : usual)
    return {
      packet_ref: text(`p${random.below(this.#serial + 1)}`),
      status: random.pick(['absorbed', 'absorbed', 'absorbed', 'rejected', 'isolated']),
      ...random.some(75, {
        reason: text(this.#text()),
        effect_summary: { note: text('It helped'), metrics: { [random.pick(KEYS)]: random.pick(NUMBERS) } },
      }),
    }
  }

  #negotiation(): JsonObject {
    const random = this.#random
    const target_constraint = random.pick(TARGETS)
    const nested = () =>
      random.some(35, { offered_packet: this.#packet(), conditional_packet: this.#packet() })
    const moves: (() => JsonObject)[] = [
      () => ({ target_constraint, proposed_change: this.#text(), ...nested() }),
      () => ({
        revised_change: 'weekly',
        ...random.some(65, { status: 'counter', target_constraint }),
        ...nested(),
      }),
      () => ({ ...random.some(80, { status: 'accept' }), ...random.some(15, { target_constraint }) }),
      () => random.some(80, { status: 'reject', reason: this.#text() }),
    ]
    // The ids drift, so that some negotiations pass the cap and others do not.
    const negotiation_id = `n${Math.floor(this.#serial / 12) + random.below(2)}`
    return {
      proposal_id: 'q',
      ...random.some(70, { negotiation_id }),
      ...random.pick([...moves, ...moves.slice(0, 2)])(),
    }
  }
}
