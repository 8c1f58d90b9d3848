import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { report } from '../figures.ts'
import { residentMb } from '../load/memory.ts'
import { a2aBin, start } from '../load/servers.ts'
import { packetOf, type Report, readReports } from '../reports.ts'
import { syntheticLessons } from './corpus.ts'
import { runCli } from './run-cli.ts'

/** Times one `a2a sync` that pushes a backlog to a hub, and one that pulls it, beside the import of the same lessons. */
export async function measureSync(folder: string, { lessons }: { lessons: number }): Promise<void> {
  // V8 lets garbage pile up while there is room. Under this cap, whatever grew with the backlog would end the run.
  process.env.NODE_OPTIONS = '--max-old-space-size=96'
  const synthetic = syntheticLessons(readReports(folder))
  const few = await runTeam(synthetic, lessons)
  const many = await runTeam(synthetic, 10 * lessons)
  report([
    { name: `import of ${lessons}, seconds`, value: few.import.seconds },
    { name: `import of ${10 * lessons}, seconds`, value: many.import.seconds },
  ])
  for (const way of ['push', 'pull'] as const) {
    for (const { size, [way]: cost } of [few, many]) {
      report([
        { name: `${way} of ${size}, seconds`, value: cost.seconds },
        { name: `${way} of ${size}, laptop's CPU seconds`, value: cost.cpuSeconds },
        { name: `${way} of ${size}, laptop's peak MB`, value: cost.peakMb, atMost: 250 },
        { name: `${way} of ${size}, hub's peak MB`, value: cost.hubPeakMb, atMost: 250 },
      ])
    }
    report([
      {
        name: `${way} of ${lessons}, times its import`,
        value: few[way].seconds / few.import.seconds,
        atMost: 3,
      },
      {
        name: `${way} of ${10 * lessons}, times that of ${lessons}`,
        value: many[way].seconds / few[way].seconds,
        atMost: 12,
      },
    ])
  }
}

/** Follows the README's recipe for a team, with default settings. */
async function runTeam(synthetic: (n: number) => Report, size: number) {
  const scratch = mkdtempSync(join(tmpdir(), 'a2a-lab-'))
  const [packets, output] = [join(scratch, 'packets.jsonl'), join(scratch, 'output.json')]
  function run(home: string, ...args: string[]) {
    const cost = runCli([...args, '--json', '--home', join(scratch, home)], output)
    return { ...cost, printed: JSON.parse(readFileSync(output, 'utf8')) }
  }

  const hub = await start([a2aBin, 'serve', '--port', '0', '--home', join(scratch, 'hub')])
  function joinAndSync(name: string, expected: { pulled: number; pushed: number }) {
    const url = `https://127.0.0.1:${hub.port}`
    const { code } = run('hub', 'invite', '--url', url, '--trust', 'absorb', '--name', name).printed
    run(name, 'join', code, '--trust', 'absorb', '--share')
    const { printed, ...cost } = run(name, 'sync')
    if (!isDeepStrictEqual(printed, [{ peer: 'hub', ...expected, waiting: 0 }]))
      throw new Error(`one sync did not move ${size} lessons: ${JSON.stringify(printed)}`)
    return { ...cost, hubPeakMb: residentMb(hub.pid).peak }
  }

  try {
    for (let n = 0; n < size; n++) appendFileSync(packets, `${JSON.stringify(packetOf(synthetic(n)))}\n`)
    const imported = run('author', 'import', packets)
    // The screen holds a few of the synthetic lessons for review, and those are not shared.
    const active = size - imported.printed.isolated
    return {
      size,
      import: imported,
      push: joinAndSync('author', { pulled: 0, pushed: active }),
      // A result goes back for each lesson.
      pull: joinAndSync('newcomer', { pulled: active, pushed: active }),
    }
  } finally {
    await hub.stop()
    rmSync(scratch, { recursive: true, force: true })
  }
}
