import { spawnSync } from 'node:child_process'
import { closeSync, openSync } from 'node:fs'
import { devNull } from 'node:os'
import { a2aBin } from '../processes.ts'

export type ResourceUse = { seconds: number; cpuSeconds: number; peakMb: number }

const tellUsage = `import { writeSync } from 'node:fs'
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())))`

/** Runs `a2a` to its end, with what it prints going to a file. */
export function runCli(args: string[], outPath = devNull): ResourceUse {
  const out = openSync(outPath, 'w')
  const startedAt = performance.now()
  const { status, output } = spawnSync(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(tellUsage)}`, a2aBin, ...args],
    { stdio: ['ignore', out, 'pipe', 'pipe'], encoding: 'utf8', maxBuffer: 2 ** 28 },
  )
  closeSync(out)
  if (status !== 0) throw new Error(`a2a ${args.join(' ')} failed: ${output[2]?.slice(-2000)}`)
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(String(output[3]))
  return {
    seconds: (performance.now() - startedAt) / 1000,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    peakMb: (maxRSS * 1024) / 1e6,
  }
}
