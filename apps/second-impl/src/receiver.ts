import type { JsonObject } from './json.ts'
import type { Limits } from './limits.ts'
import { hardGateFault, kindOf, refOf, UNKNOWN, versionFault } from './message.ts'
import { PacketStore, packetFault } from './packets.ts'
import { JsonError, parseObject } from './parse.ts'
import { ReplayGuard } from './replay.ts'
import { ack, isolated, rejected } from './replies.ts'
import { Rounds } from './rounds.ts'
import { schemaFault } from './schemas.ts'
import { screen } from './screen.ts'
import { verify } from './signature.ts'

const ROUND_CAP = 3

export interface Settings {
  key?: string
  /** In seconds. */
  replayWindow?: number
  coreConstraints?: string[]
  /** Told of a failure inside the receiver, of which the sender learns nothing (HTTP-9). */
  onError?: (error: unknown) => void
}

/** Steps 5 to 22 of the order of checks. They never wait, so two messages cannot race (STRICT-REPLAY-4). */
export class Receiver {
  readonly #settings: Settings
  readonly #replay: ReplayGuard | undefined
  readonly #rounds: Rounds
  readonly #store: PacketStore

  constructor(settings: Settings, limits: Limits) {
    const { key, replayWindow } = settings
    this.#settings = settings
    this.#replay = replayWindow === undefined ? undefined : new ReplayGuard(replayWindow, limits.nonces)
    this.#rounds = new Rounds(limits.negotiations)
    this.#store = new PacketStore(!key, limits)
  }

  /** The unsigned reply to a request's body. */
  answer(body: Buffer): JsonObject {
    let ref = UNKNOWN
    try {
      const message = parseObject(body)
      ref = refOf(message)
      const fault = this.#envelopeFault(message)
      return fault ? rejected(ref, fault) : this.#answerByKind(message, ref)
    } catch (error) {
      if (error instanceof JsonError) return rejected(UNKNOWN, `invalid json: ${error.message}`)
      this.#settings.onError?.(error)
      return rejected(ref, 'internal_error')
    }
  }

  #envelopeFault(message: JsonObject): string | undefined {
    const { key } = this.#settings
    return (
      versionFault(message) ??
      (key && !verify(message, key) ? 'signature verification failed' : undefined) ??
      this.#replay?.admit(message, Date.now() / 1000)
    )
  }

  #answerByKind(message: JsonObject, ref: string): JsonObject {
    const kind = kindOf(message)
    if (kind === 'packet') return this.#answerPacket(message, ref)
    if (kind === 'negotiation') {
      const round = this.#rounds.count(message.get('negotiation_id'))
      return screen(message) ?? rejected(ref, this.#negotiationFault(message, round))
    }
    const match = screen(message)
    if (match) return match
    const fault = (kind === 'result' ? hardGateFault(message) : undefined) ?? schemaFault(kind, message)
    return fault ? rejected(ref, fault) : ack(kind)
  }

  #answerPacket(packet: JsonObject, ref: string): JsonObject {
    const match = screen(packet)
    const fault = schemaFault('packet', packet) ?? packetFault(packet)
    if (fault) return match ?? rejected(ref, fault)
    // A match has its answer already, but still takes up its id (STRICT-RESEND-1).
    const result = this.#store.remember(packet, match ?? isolated(ref))
    return match ?? result
  }

  #negotiationFault(message: JsonObject, round: number): string {
    if (round > ROUND_CAP) return `negotiation_limit: more than ${ROUND_CAP} rounds`
    const status = message.get('status')
    const target = message.get('target_constraint')
    const isCore = this.#settings.coreConstraints?.some((constraint) => constraint === target)
    if (isCore && status !== 'accept' && status !== 'reject') {
      return 'immutable_constraint: the target is a core constraint'
    }
    return schemaFault('negotiation', message) ?? 'negotiation_unsupported: this receiver does not negotiate'
  }
}
