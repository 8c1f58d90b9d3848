import { printStderr } from '../output.ts'

const clearLine = '\r\x1b[K'

/** Shows a long job's progress on stderr, as a live line on a terminal and an occasional one in a log. */
export class Progress {
  readonly #isLive = process.stderr.isTTY && process.env.TERM !== 'dumb'
  readonly #intervalMs = this.#isLive ? 100 : 2000
  // The first one comes soon, to show that the job is under way.
  #dueMs = performance.now() + this.#intervalMs / 4
  #isShown = false

  update(describe: () => string): void {
    if (performance.now() < this.#dueMs) return
    this.#dueMs = performance.now() + this.#intervalMs
    this.#isShown = this.#isLive
    // A line that wraps cannot be drawn again.
    if (this.#isLive)
      process.stderr.write(clearLine + describe().slice(0, (process.stderr.columns || 80) - 1))
    else printStderr(describe())
  }

  /** Prints a line that later progress does not overwrite. */
  print(line: string): void {
    this.clear()
    printStderr(line)
  }

  clear(): void {
    if (this.#isShown) process.stderr.write(clearLine)
    this.#isShown = false
  }
}
