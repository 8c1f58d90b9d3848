import { Worker } from 'node:worker_threads'

type BacklogSize = { resolve(result: never): void; reject(error: unknown): void }

const tasksTogether = Number(process.env.TT ?? 8)

/** Runs tasks in order on a second thread. Its script answers each array of tasks with an array of their results. */
export class WorkerThread {
  readonly #script: URL
  #worker: Worker | undefined
  #unsent: unknown[] = []
  #waiting: BacklogSize[] = []

  constructor(script: URL) {
    this.#script = script
  }

  run<Result>(task: unknown): Promise<Result> {
    const count = this.#unsent.push(task)
    if (count === 1) setImmediate(() => this.#send())
    if (count === tasksTogether) this.#send()
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }))
  }

  async close(): Promise<void> {
    await this.#worker?.terminate()
  }

  #send(): void {
    if (this.#unsent.length === 0) return
    this.#worker ??= this.#start()
    this.#worker.postMessage(this.#unsent.splice(0))
  }

  #start(): Worker {
    return new Worker(this.#script)
      .on('message', (results: never[]) => {
        for (const result of results) this.#waiting.shift()?.resolve(result)
      })
      .on('error', (error) => {
        // The next task starts a new thread.
        this.#worker = undefined
        this.#unsent = []
        for (const { reject } of this.#waiting.splice(0)) reject(error)
      })
  }
}
