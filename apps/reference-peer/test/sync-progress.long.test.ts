import { execFile, spawnSync } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { bin, packet, sandbox } from './harness.ts'

const hasPython = spawnSync('python3', ['-c', 'import pty']).status === 0

test.skipIf(!hasPython)(
  'sync draws one line on a terminal, and none in a pipe or with --json (needs python3)',
  async () => {
    const [hub, ...laptops] = [sandbox(), sandbox(), sandbox(), sandbox()]
    const lessons = Array.from({ length: 250 }, (_, n) => JSON.stringify(packet(`p${n}`)))
    await hub.run(['import', hub.file('lessons.jsonl', lessons.join('\n'))])
    const { url } = await hub.serve()
    for (const laptop of laptops)
      await laptop.run([
        'join',
        (await hub.json('invite', '--url', url, '--share')).code,
        '--trust',
        'absorb',
      ])

    async function onTerminal({ env }, ...flags) {
      const args = ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', process.execPath, bin, 'sync', ...flags]
      return (await promisify(execFile)('python3', args, { env })).stdout
    }

    const [before, ...drawn] = (await onTerminal(laptops[0])).split('\r\x1b[K')
    expect([before, drawn.pop()]).toEqual(['', 'hub: pulled 250, pushed 250\r\n'])
    expect(drawn.length).toBeGreaterThan(0)
    for (const line of drawn) expect(line).toMatch(/^hub: pulled \d+, pushed \d+(, \d+ waiting)?$/)

    expect(JSON.parse(await onTerminal(laptops[1], '--json'))).toMatchObject([{ pulled: 250 }])
    expect(await laptops[2].run(['sync'])).toEqual({
      status: 0,
      stdout: 'hub: pulled 250, pushed 250\n',
      stderr: '',
    })
  },
  240_000,
)
