import { closeSync, openSync, readSync, statSync } from 'node:fs'

const maxTailBytes = 2 * 1024 * 1024

/** Returns the end of a file that a host wrote, or `undefined` if it cannot be read. */
export function readFileTail(path: string): Buffer | undefined {
  let file: number | undefined
  try {
    const stats = statSync(path)
    // Opening a pipe would wait for its writer.
    if (!stats.isFile()) return undefined
    const tail = Buffer.allocUnsafe(Math.min(stats.size, maxTailBytes))
    file = openSync(path, 'r')
    return tail.subarray(0, readSync(file, tail, 0, tail.length, stats.size - tail.length))
  } catch {
    return undefined
  } finally {
    if (file !== undefined) closeSync(file)
  }
}
