import { Agent, type IncomingMessage, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import type { AbsorptionResult, JsonObject } from '@a2a/core'
import { parseRefusalCode } from '@a2a/core'
import { signMessage, stampMessage, verifyMessage } from '@a2a/crypto'
import { messagePath } from '@a2a/transport-http'
import { until } from '../wait.ts'
import { type Replica, signKey } from './replica.ts'

/** The ledger holds all that the senders were told. It is kept in this process, which no fault reaches. */
export type Ledger = {
  /** The answers are keyed by packet id. A verdict replaces `isolated`, and never the other way round. */
  answers: Map<string, AbsorptionResult['status']>
  /** This keeps the body of each request that was answered. */
  requests: string[]
  records: Set<string>
  cutOff: number
  askedToRetry: number
  replaysRefused: number
  replaysAccepted: string[]
  falseAnswers: string[]
}

/** The kind says how the evaluator treats a packet. One that `waits` gets no trial. */
export type PacketKind = 'waits' | 'helps' | 'harms' | 'stalls'

const verdicts = { waits: 'isolated', helps: 'absorbed', harms: 'rejected', stalls: 'absorbed' }

const isStale = ({ reason = '' }: AbsorptionResult) => parseRefusalCode(reason) === 'replay_or_stale'

/** The senders sign their packets, spread them over the replicas, try again as clients do, and replay what has been answered. */
export class Traffic {
  readonly ledger: Ledger = {
    answers: new Map(),
    requests: [],
    records: new Set(),
    cutOff: 0,
    askedToRetry: 0,
    replaysRefused: 0,
    replaysAccepted: [],
    falseAnswers: [],
  }
  /** Once set, a new message may be called stale, since the clocks do not jump at the same instant. */
  clockOffsetMs: number | undefined
  readonly #replicas: Replica[]
  readonly #random: () => number
  readonly #agent = new Agent({ keepAlive: true, timeout: 4000 })
  readonly #running = new Set<Promise<unknown>>()
  #isFlowing = false
  #isClosed = false
  #made = 0

  constructor(replicas: Replica[], random: () => number) {
    this.#replicas = replicas
    this.#random = random
  }

  start(): void {
    this.#isFlowing = true
    const lane = async (step: () => Promise<unknown>) => {
      while (this.#isFlowing) await step().then(() => sleep(this.#random() * 40))
    }
    const tried = () => {
      const packet = this.packet(this.#random() < 0.9 ? 'helps' : 'harms')
      // It is sent twice at once, so that two replicas race to admit and to try it.
      return Promise.all([this.send(packet), this.send(packet)])
    }
    const replayed = () => this.#replay(this.ledger.requests.at(-1 - Math.floor(this.#random() * 50)))
    const waiting = () => this.send(this.packet('waits'))
    for (const step of [waiting, waiting, waiting, waiting, tried, tried, tried, replayed])
      this.#track(lane(step))
  }

  burst(packets: number): void {
    for (let count = 0; count < packets; count++) this.#track(this.send(this.packet('waits')))
  }

  /** Resolves once so many more packets have been answered. */
  async flows(packets: number): Promise<void> {
    const wanted = this.ledger.answers.size + packets
    await until(`${packets} more packets are answered`, () => this.ledger.answers.size >= wanted)
  }

  /** Sends nothing new, and waits until all that was begun has an answer. */
  async stop(): Promise<void> {
    this.#isFlowing = false
    await until('every packet is answered', () => this.#running.size === 0)
  }

  close(): void {
    this.#isFlowing = false
    this.#isClosed = true
    this.#agent.destroy()
  }

  packet(kind: PacketKind): JsonObject & { id: string } {
    const id = `${kind}-${this.#made++}`
    const content = { tip: `advice ${id}`, ...(kind === 'waits' && { counter_example: true }) }
    return { id, type: 'other', content, absorption: { method: 'retrieval', target: id } }
  }

  /** Tries until it has an answer, each time under a new nonce. */
  async send(packet: JsonObject & { id: string }): Promise<void> {
    const { answers, requests, falseAnswers } = this.ledger
    for (; !this.#isClosed; await sleep(50)) {
      const stamped = stampMessage(packet, Date.now() + (this.clockOffsetMs ?? 0))
      const body = JSON.stringify(signMessage(stamped, signKey))
      const result = await this.#post(body)
      if (result === undefined || (isStale(result) && this.clockOffsetMs !== undefined)) continue

      const { packet_ref, status, reason } = result
      const isDue = status === 'isolated' || status === verdicts[packet.id.split('-')[0] as PacketKind]
      if (packet_ref !== packet.id || !isDue || isStale(result))
        falseAnswers.push(`${packet.id}: ${status}, ${reason}`)
      if (status !== 'isolated' || !answers.has(packet.id)) answers.set(packet.id, status)
      requests.push(body)
      return
    }
  }

  /** Sends every request that was answered again, byte for byte. */
  async replayAll(): Promise<void> {
    const bodies = this.ledger.requests.slice().values()
    const lane = async () => {
      for (const body of bodies) await until('a replay is answered', () => this.#replay(body))
    }
    await Promise.all(Array.from({ length: 16 }, lane))
  }

  async #replay(body: string | undefined): Promise<boolean> {
    const result = body === undefined ? undefined : await this.#post(body)
    if (result && isStale(result)) this.ledger.replaysRefused++
    else if (result) this.ledger.replaysAccepted.push(result.packet_ref)
    return result !== undefined
  }

  /** Returns `undefined` unless the reply is a result. */
  async #post(body: string): Promise<AbsorptionResult | undefined> {
    const { ledger } = this
    const ports = this.#replicas.flatMap(({ port }) => port ?? [])
    const port = ports[Math.floor(this.#random() * ports.length)]
    if (port === undefined) return undefined
    let reply: IncomingMessage
    let said: string
    try {
      reply = await new Promise((resolve, reject) => {
        const options = { host: '127.0.0.1', port, path: messagePath, method: 'POST', agent: this.#agent }
        request(options, resolve).on('error', reject).end(body)
      })
      said = await text(reply)
    } catch {
      ledger.cutOff++
      return undefined
    }

    const { 'a2a-decision': record, 'retry-after': retryAfter } = reply.headers
    if (typeof record === 'string') ledger.records.add(record)
    if (reply.statusCode === 200 && verifyMessage(JSON.parse(said), signKey)) return JSON.parse(said)
    if (reply.statusCode === 503 && retryAfter !== undefined) ledger.askedToRetry++
    else ledger.falseAnswers.push(`HTTP ${reply.statusCode}: ${said}`)
    return undefined
  }

  #track(work: Promise<unknown>): void {
    this.#running.add(work)
    void work.finally(() => this.#running.delete(work))
  }
}
