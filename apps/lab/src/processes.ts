import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'

export const a2aBin = createRequire(import.meta.url).resolve('@a2a/reference-peer/bin/a2a.js')

/** Waits for the process to exit, unless it has done so already. */
export async function stopProcess(child: ChildProcess | undefined, signal: NodeJS.Signals): Promise<void> {
  if (child?.kill(signal)) await once(child, 'exit')
}
