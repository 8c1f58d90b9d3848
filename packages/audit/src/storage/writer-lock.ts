import { randomUUID } from 'node:crypto'
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { A2AError, errorCode } from '@a2a/core'

/** Tells our own claims from those of a dead process that had our id, as every process in a container may. */
const heldHere = new Set<string>()

/**
 * Each would-be writer leaves a claim in `PATH.lock/` and then looks for others. Of two that race, at least one
 * sees the other, and a dead writer's claim can be removed without touching a live one's. Resolves to the release.
 *
 * @throws A2AError `log_locked`
 */
export async function lockForWriting(path: string): Promise<() => Promise<void>> {
  const folder = `${path}.lock`
  const claim = `${process.pid}.${randomUUID()}`
  async function release() {
    heldHere.delete(claim)
    await rm(join(folder, claim), { force: true })
  }

  heldHere.add(claim)
  try {
    await mkdir(folder, { recursive: true })
    await writeFile(join(folder, claim), '')
    for (const other of await readdir(folder)) {
      const pid = Number(/^([1-9]\d*)\./.exec(other)?.[1])
      if (other === claim || Number.isNaN(pid)) continue
      if (pid === process.pid ? heldHere.has(other) : isRunning(pid))
        throw new A2AError(
          'log_locked',
          `process ${pid} is writing to ${path}; if it is not, remove ${folder}`,
        )
      await rm(join(folder, other), { force: true })
    }
    return release
  } catch (error) {
    await release()
    throw error
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}
