import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { root } from './libraries.ts'

test('the layers check names each dependency that is undeclared, unused, or only for tests', () => {
  const workspace = mkdtempSync(join(tmpdir(), 'a2a-layers-'))
  onTestFinished(() => rmSync(workspace, { recursive: true }))
  for (const folder of ['apps', 'packages/core/src', 'packages/core/test'])
    mkdirSync(join(workspace, folder), { recursive: true })
  const write = (path, text) => writeFileSync(join(workspace, 'packages/core', path), text)
  const dependencies = { used: '1', unused: '1', tested: '1' }
  const devDependencies = { '@types/used': '1', '@types/gone': '1' }
  write('package.json', JSON.stringify({ name: '@a2a/core', dependencies, devDependencies }))
  write('src/index.ts', "import 'used/part'\nimport 'undeclared'\n")
  write('test/index.test.ts', "import 'tested'\n")

  const script = join(root, '.scripts/check-layers.js')
  const { status, stdout } = spawnSync(process.execPath, [script, workspace], { encoding: 'utf8' })
  expect(stdout.trim().split('\n')).toEqual([
    `${join('packages/core/src/index.ts')} imports undeclared, which is not among its dependencies`,
    'packages/core declares unused, and does not use it',
    'packages/core needs tested only in its tests',
    'packages/core declares @types/gone, and does not use it',
  ])
  expect(status).toBe(1)
})
