import type { Socket } from 'node:net'

/** Open connections, in order of how long each has waited since it opened or was last answered. */
export class WaitingLine {
  readonly #sockets = new Set<Socket>()
  readonly #capacity: number
  readonly #evict: (socket: Socket) => void

  constructor(capacity: number, evict: (socket: Socket) => void) {
    this.#capacity = capacity
    this.#evict = evict
  }

  /** The longest wait gives way, so that silent connections cannot lock a newcomer out (STRICT-HTTP-6). */
  join(socket: Socket): void {
    this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)))
    const [first] = this.#sockets
    if (!first || this.#sockets.size <= this.#capacity) return
    this.#sockets.delete(first)
    this.#evict(first)
  }

  /** Only an answer ends a wait. If bytes did, a sender could keep its place by dripping them. */
  answered(socket: Socket): void {
    if (this.#sockets.delete(socket)) this.#sockets.add(socket)
  }
}
