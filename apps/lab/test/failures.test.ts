import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, expect, test, vi } from 'vitest'
import { measureFailures } from '../src/failures/command.ts'
import { a2aBin } from '../src/processes.ts'
import { makeScratchFolder, removeFolder } from '../src/scratch.ts'

const root = makeScratchFolder()
afterAll(() => removeFolder(root))
afterEach(() => {
  process.exitCode = undefined
  vi.restoreAllMocks()
})

const portTaken = (port: number) => `Error: listen EADDRINUSE: address already in use 127.0.0.1:${port}`
const noModule = (name: string) => `ModuleNotFoundError: No module named '${name}'`

const port = { id: 'port', problem: portTaken(3000), fix: 'Stop the old server.' }
const yaml = { id: 'yaml', problem: noModule('yaml'), fix: 'Install PyYAML, which provides yaml.' }

const failure = (id: string, output: string, expect: string | null, tolerated: string[] = []) => ({
  id,
  output,
  expect,
  tolerated,
})

function writeFolder(name: string, files: Record<string, object[]>): string {
  const folder = join(root, name)
  mkdirSync(folder)
  for (const [file, rows] of Object.entries(files))
    writeFileSync(join(folder, `${file}.jsonl`), rows.map((row) => JSON.stringify(row)).join('\n'))
  return folder
}

async function printedBy(...args: Parameters<typeof measureFailures>): Promise<string> {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  await measureFailures(...args)
  return log.mock.calls.join('\n').replaceAll(/ +/g, ' ')
}

const both = `${portTaken(8080)}\n${noModule('yaml')}`
const sound = writeFolder('sound', {
  lessons: [port, yaml],
  failures: [
    failure('repeat', portTaken(8080), 'port'),
    failure('two-errors', both, 'yaml', ['port']),
    failure('near-miss', noModule('requests'), null),
  ],
})

test('the targets are met where the signature is right, however the search by words does', async () => {
  const [bySignature, byWords] = (await printedBy([sound], {})).split('By words')
  expect(bySignature).toContain('Right lesson first (2 of 2), % 100 meets')
  expect(bySignature).toContain('Near misses served (0 of 1), % 0 meets')
  expect(bySignature).toContain('Wrong beside right (0 of 2), % 0 meets')
  expect(byWords).toContain('Right lesson first (2 of 2), % 100\n')
  expect(process.exitCode).toBeUndefined()
})

test('each kind of wrong answer is counted and listed, and folders do not share lessons', async () => {
  const mislabelled = writeFolder('mislabelled', {
    lessons: [port, yaml],
    failures: [
      failure('missed', noModule('requests'), 'yaml'),
      failure('served', portTaken(8080), null),
      failure('beside', both, 'yaml'),
    ],
  })
  const other = writeFolder('other', { lessons: [yaml], failures: [failure('quiet', portTaken(80), null)] })

  const printed = await printedBy([mislabelled, other], { verbose: true })
  expect(printed).toMatch(/missed expects yaml\n.*\n not served: yaml, because .*requests/)
  expect(printed).toMatch(/served expects no lesson\n.*\n wrong: port/)
  expect(printed).not.toContain('quiet expects')
  const [, inAll] = printed.split('In all')
  expect(inAll).toContain('Near misses served (1 of 2), % 50 MISSES')
  expect(inAll).toContain('Wrong beside right (1 of 1), % 100 MISSES')
  expect(process.exitCode).toBe(1)
})

test('a distractor that is served counts as wrong, in this build and in the other', async () => {
  const distractors = writeFolder('distractors', {
    reports: [{ id: '1', title: 'The garden gate sticks', text: 'Oil the hinges' }],
    packets: [
      {
        id: 'requests',
        type: 'failure_mode',
        content: { problem: noModule('requests'), fix: 'Install requests.' },
        absorption: { method: 'retrieval' },
      },
    ],
  })
  const printed = await printedBy([sound], {
    against: a2aBin,
    lessonsFrom: [join(distractors, 'packets.jsonl')],
    synthetic: 20,
    reports: distractors,
  })
  expect(printed.match(/Near misses served \(1 of 1\)/g)).toHaveLength(2)
  expect(printed).toContain('Failures that were served a distractor 1\nBy words, in')
  expect(process.exitCode).toBe(1)
})

test('a label that names no lesson is refused', async () => {
  const folder = writeFolder('unknown', { lessons: [port], failures: [failure('lost', both, 'yaml')] })
  await expect(measureFailures([folder], {})).rejects.toThrow('lost expects yaml')
})
