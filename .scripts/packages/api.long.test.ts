// After a deliberate change, `pnpm build` and then `pnpm vitest run api.long --update` rewrite each api.txt.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { reportApi } from './api-report.ts'
import { libraries } from './libraries.ts'

describe('the public API', () => {
  const entries = libraries.flatMap(({ folder, entries }) => entries.map((entry) => ({ ...entry, folder })))
  let reports = []
  beforeAll(() => {
    reports = reportApi(entries).map((report, index) => ({ ...entries[index], ...report }))
  }, 300_000)

  test.each(libraries)('of $name is as recorded, and names only public types', async ({ name, folder }) => {
    const own = reports.filter((report) => report.folder === folder)
    // The store's tables need no names of their own, since a caller reaches them as `Store['lessons']` and the like.
    if (name !== '@a2a/absorption-store') expect(own.flatMap(({ unnameable }) => unnameable)).toEqual([])
    const text = own.map(({ specifier, signatures }) => `// ${specifier}\n${signatures}\n`).join('\n')
    await expect(text).toMatchFileSnapshot(join(folder, 'api.txt'))
  })
})

test('a report shows a changed member and a type with no export, but no comment or internal member', () => {
  const folder = mkdtempSync(join(tmpdir(), 'a2a-api-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'package.json'), '{ "name": "sample", "type": "module" }')
  const entries = [
    'export type Options = { port: number }',
    'export type Options = {\n/** Says more. */\nport: number\n/** @internal */\nseed: Seed\n}\ntype Seed = 1',
    'export type Options = { port?: number }',
    'export type Options = { port: Port }\ntype Port = number',
  ].map((source, index) => {
    const types = join(folder, `${index}.d.ts`)
    writeFileSync(types, `${source}\nexport {}`)
    return { folder, types }
  })

  const [original, annotated, changed, leaking] = reportApi(entries)
  expect(original).toEqual({ signatures: 'export type Options = { port: number }', unnameable: [] })
  expect(annotated).toEqual(original)
  expect(changed.signatures).toBe('export type Options = { port?: number }')
  expect(leaking.unnameable).toEqual(['Port'])
})
