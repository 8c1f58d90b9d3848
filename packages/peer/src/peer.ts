import type { Lesson } from '@a2a/absorption-store'
import type { AbsorptionResult, Ack, ExperiencePacket, JsonObject, Receiver } from '@a2a/core'
import type { LearnInput } from './lessons/learn.ts'
import type { LessonDetail, ListOptions } from './lessons/lookup.ts'
import type { RecallOptions, Recollection } from './lessons/recall.ts'
import type { ReviewOptions } from './lessons/review.ts'
import type { SendOptions } from './send.ts'
import type { ListenOptions } from './serve.ts'

/**
 * The operations that every front end calls. An `id` is a packet's id or a `delta_id`.
 * Failures throw an `A2AError`; what another peer refuses is returned.
 */
export type Peer = Receiver & {
  /** Stores a lesson of this peer's own, which is active at once unless the screen holds it. */
  learn(lesson: LearnInput): Promise<Lesson>
  /** Active lessons, wrapped for a prompt. */
  recall(options?: RecallOptions): Promise<Recollection>

  /** Sends an active lesson of this peer, and notes the answer in its history. */
  send(lesson: Lesson | string, options: SendOptions): Promise<AbsorptionResult>
  /** Sends a message of any kind without storing it. */
  sendMessage(packet: ExperiencePacket, options: SendOptions): Promise<AbsorptionResult>
  sendMessage(message: JsonObject, options: SendOptions): Promise<AbsorptionResult | Ack>
  /** Serves `POST /a2a/message` until `close()`. */
  listen(options?: ListenOptions): Promise<{ url: string; port: number }>

  list(options?: ListOptions): Promise<Lesson[]>
  /** As `list`, a page at a time. */
  lessons(options?: ListOptions): AsyncIterable<Lesson>
  show(id: string): Promise<LessonDetail>

  /** Puts a lesson to use on the operator's word. Nothing else brings back one that was rolled back. */
  approve(id: string, options?: ReviewOptions): Promise<Lesson>
  /** Turns down an isolated lesson, and keeps its content out from now on. */
  reject(id: string, options?: ReviewOptions): Promise<Lesson>
  /** Takes one active lesson out of use, and keeps its content out from now on. */
  rollback(id: string, options?: ReviewOptions): Promise<Lesson>
  /**
   * Tries a lesson that is isolated or failed a trial, and waits for the decision.
   * A peer with no evaluator only queues it, for one that has.
   */
  trial(id: string): Promise<Lesson>

  /** Answers the requests in flight, hands back running trials and closes the store. */
  close(): Promise<void>
}
