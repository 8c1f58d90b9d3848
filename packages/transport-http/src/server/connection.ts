import type { ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import { type Answer, headersOf } from './answer.ts'
import { lastAnswerText } from './last-answer.ts'

/** The phase says whether we await the rest of a request, the start of the next, or the client's close. */
export type Phase = 'reading' | 'idle' | 'closing'

/** Tracks one client's socket and the replies that it is owed. */
export class Connection {
  readonly #socket: Socket
  #phase: Phase = 'reading'
  #sinceMs = performance.now()
  #bytesReadWhenIdle = 0
  /** The responses are in the order of their requests. There are several only when the client pipelines. */
  readonly #responses: ServerResponse[] = []

  constructor(socket: Socket) {
    this.#socket = socket
  }

  get phase(): Phase {
    return this.#phase
  }

  /** Returns when the phase began, on the clock of `performance.now()`. */
  get sinceMs(): number {
    return this.#sinceMs
  }

  /** The client has sent a whole request and is waiting for us, so no limit on its time applies. */
  get isBeingAnswered(): boolean {
    return this.#responses.some((response) => response.req.complete && !response.writableEnded)
  }

  get unsentReplies(): number {
    while (this.#responses[0]?.writableFinished) this.#responses.shift()
    return this.#responses.length
  }

  /** Node says nothing of a request until its head is complete, but the byte count gives it away. */
  noticeNewRequest(): void {
    if (this.#phase === 'idle' && this.#socket.bytesRead > this.#bytesReadWhenIdle) this.#enter('reading')
  }

  accept(response: ServerResponse): void {
    this.#responses.push(response)
    if (this.#phase === 'idle') this.#enter('reading')
  }

  answer(response: ServerResponse, answer: Answer): void {
    response.writeHead(answer.status, headersOf(answer)).end(answer.body)
    this.#bytesReadWhenIdle = this.#socket.bytesRead
    if (this.#phase === 'closing') this.#enter('closing')
    else this.#enter(this.#responses.at(-1) === response ? 'idle' : 'reading')
  }

  /**
   * Sends a last answer, after any that are owed, and closes our half only. Node would close both,
   * and the reset that follows unread data makes a client that is still uploading lose the answer.
   */
  hangUp(answer: Answer | Promise<Answer>, method?: string): void {
    if (this.#phase === 'closing') return
    this.#stopParsing()
    const end = async (): Promise<void> => {
      const text = lastAnswerText(await answer, method)
      if (this.#socket.writable) this.#socket.end(text)
    }
    const owed = this.#lastPendingResponse()
    if (owed) owed.once('finish', end)
    else void end()
  }

  /** Closes now, or after the replies that are owed. */
  close(): void {
    const owed = this.#lastPendingResponse()
    if (owed === undefined) {
      this.drop()
      return
    }
    this.#stopParsing()
    owed.shouldKeepAlive = false
  }

  drop(): void {
    this.#socket.destroy()
  }

  #lastPendingResponse(): ServerResponse | undefined {
    return this.#responses.findLast((response) => response.req.complete && !response.writableFinished)
  }

  /** A `data` listener of our own takes the socket from Node's parser, so what follows is only discarded. */
  #stopParsing(): void {
    this.#enter('closing')
    this.#socket.removeAllListeners('data').on('data', () => {})
  }

  #enter(phase: Phase): void {
    this.#phase = phase
    this.#sinceMs = performance.now()
  }
}
