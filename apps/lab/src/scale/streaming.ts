import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { report } from '../figures.ts'
import { packetOf, type Report, readReports } from '../reports.ts'
import { withScratchFolder } from '../scratch.ts'
import { syntheticLessons } from './corpus.ts'
import { runCli } from './run-cli.ts'

/** Measures CPU time, since the two sizes cannot be interleaved. */
export const measureStreaming = (folder: string, { lessons }: { lessons: number }): Promise<void> =>
  withScratchFolder((scratch) => {
    const synthetic = syntheticLessons(readReports(folder))
    const small = runCommands(join(scratch, 'small'), synthetic, lessons)
    const large = runCommands(join(scratch, 'large'), synthetic, 10 * lessons)
    for (const command of Object.keys(small) as (keyof typeof small)[]) {
      const [few, many] = [small[command], large[command]]
      report([
        { name: `${command} of ${lessons}, CPU seconds`, value: few.cpuSeconds },
        { name: `${command} of ${10 * lessons}, CPU seconds`, value: many.cpuSeconds },
        { name: `${command}, times as long`, value: many.cpuSeconds / few.cpuSeconds, atMost: 13 },
        { name: `${command} of ${lessons}, peak MB`, value: few.peakMb },
        { name: `${command} of ${10 * lessons}, peak MB`, value: many.peakMb, atMost: 250 },
      ])
    }
  })

function runCommands(folder: string, synthetic: (n: number) => Report, lessons: number) {
  mkdirSync(folder)
  const packets = join(folder, 'packets.jsonl')
  const log = join(folder, 'log.jsonl')
  const keys = join(folder, 'keys.json')
  for (let n = 0; n < lessons; n++) appendFileSync(packets, `${JSON.stringify(packetOf(synthetic(n)))}\n`)

  const home = ['--home', join(folder, 'home')]
  runCli(['identity', '--jwks', ...home], keys)
  return {
    import: runCli(['import', packets, ...home]),
    export: runCli(['export', ...home], join(folder, 'exported.jsonl')),
    'audit export': runCli(['audit', 'export', ...home], log),
    'audit verify': runCli(['audit', 'verify', log, '--jwks', keys]),
  }
}
