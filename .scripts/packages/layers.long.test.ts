import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { root } from './libraries.ts'

/** Runs the check on a scratch workspace that holds these files. */
function checkLayers(files: Record<string, string>, ...flags: string[]) {
  const workspace = mkdtempSync(join(tmpdir(), 'a2a-layers-'))
  onTestFinished(() => rmSync(workspace, { recursive: true }))
  mkdirSync(join(workspace, 'apps'))
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true })
    writeFileSync(join(workspace, path), text)
  }
  const script = join(root, '.scripts/check-layers.js')
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, workspace, ...flags], {
    encoding: 'utf8',
  })
  return { status, lines: (stdout + stderr).trim().split('\n') }
}

const packageOf = (name: string, sources: Record<string, string>, manifest = {}) => ({
  [`packages/${name}/package.json`]: JSON.stringify({ name: `@a2a/${name}`, ...manifest }),
  ...Object.fromEntries(
    Object.entries(sources).map(([path, text]) => [`packages/${name}/src/${path}`, text]),
  ),
})

const failure = (...lines: string[]) => ({ status: 1, lines })

test('the layers check names each dependency that is undeclared, unused, or only for tests', () => {
  const dependencies = { used: '1', unused: '1', tested: '1' }
  const devDependencies = { '@types/used': '1', '@types/gone': '1' }
  const sources = {
    'index.ts': "import 'used/part'\nimport 'undeclared'\n",
    '../test/index.test.ts': "import 'tested'\n",
  }
  expect(checkLayers(packageOf('core', sources, { dependencies, devDependencies }))).toEqual(
    failure(
      `${join('packages/core/src/index.ts')} imports undeclared, which is not among its dependencies`,
      'packages/core declares unused, and does not use it',
      'packages/core needs tested only in its tests',
      'packages/core declares @types/gone, and does not use it',
    ),
  )
})

test('a package may not import a later layer', () => {
  const files = { ...packageOf('core', { 'a.ts': "import '@a2a/peer'" }), ...packageOf('peer', {}) }
  expect(checkLayers(files)).toEqual(failure(`${join('packages/core/src/a.ts')} may not import @a2a/peer`))
})

test.each([
  "import { a } from './a.ts'",
  "import type {\n  A,\n} from './a.ts'",
  "export * from './a.ts'",
  "const load = () => import('./a.ts')",
  "const load = () =>\n  import(\n    './a.ts'\n  )",
  "export type A = typeof import('./a.ts')",
])('a cycle of files is printed as a path when %j closes it', (closing) => {
  const sources = { 'a.ts': "import './b.ts'", 'b.ts': "import './c.ts'", 'c.ts': closing }
  expect(checkLayers(packageOf('core', sources))).toEqual(
    failure('packages/core/src has a cycle of files: a.ts -> b.ts -> c.ts -> a.ts'),
  )
})

test.each(['', 'deep/down/'])('sibling folders in src/%s may not import each other', (parent) => {
  const sources = {
    [`${parent}a/inner/one.ts`]: "import '../../b/one.ts'",
    [`${parent}b/two.ts`]: "import '../a/two.ts'",
  }
  expect(checkLayers(packageOf('core', sources))).toEqual(
    failure(
      `packages/core/src has a cycle of folders: ${parent}a/ -> ${parent}b/ -> ${parent}a/`,
      `  ${parent}a/inner/one.ts imports ${parent}b/one.ts`,
      `  ${parent}b/two.ts imports ${parent}a/two.ts`,
    ),
  )
})

test('the loose files of a folder count as one, apart from its entry files', () => {
  const importedBy = (file: string) =>
    checkLayers(packageOf('core', { 'a/one.ts': "import '../shared.ts'", [file]: "import './a/one.ts'" }))
  expect(importedBy('wiring.ts')).toEqual(
    failure(
      'packages/core/src has a cycle of folders: a/ -> * -> a/',
      '  a/one.ts imports shared.ts',
      '  wiring.ts imports a/one.ts',
    ),
  )
  for (const entry of ['index.ts', 'main.ts']) expect(importedBy(entry).status).toBe(0)
})

test('an entry file hides no cycle', () => {
  const sources = { 'a/one.ts': "import '../index.ts'", 'index.ts': "export * from './a/two.ts'" }
  expect(checkLayers(packageOf('core', sources)).lines[0]).toBe(
    'packages/core/src has a cycle of folders: a/ -> index.ts -> a/',
  )
})

test.each([
  ['context/a.ts', 'model/b.ts'],
  ['model/a.ts', 'features/b.ts'],
  ['features/a.ts', 'flows/b.ts'],
  ['flows/a.ts', 'http/b.ts'],
  ['http/a.ts', 'create-peer.ts'],
])('in the peer, %s may not import %s, though the reverse is allowed', (earlier, later) => {
  const importing = (from: string, to: string) =>
    checkLayers(packageOf('peer', { [from]: `import '${from.includes('/') ? '..' : '.'}/${to}'` }))
  expect(importing(earlier, later)).toEqual(
    failure(`packages/peer/src breaks its folder order: ${earlier} imports ${later}`),
  )
  expect(importing(later, earlier).status).toBe(0)
})

test('in the peer, no feature imports another, and every folder has a place in the order', () => {
  const sources = {
    'features/search/a.ts': "import './inner/b.ts'\nimport type { C } from '../trials/c.ts'",
    'utils/d.ts': "import '../model/e.ts'",
  }
  expect(checkLayers(packageOf('peer', sources))).toEqual(
    failure(
      'packages/peer/src has a folder utils/ that is not one of context, model, features, flows, http',
      'packages/peer/src must keep its features apart: features/search/a.ts imports features/trials/c.ts',
    ),
  )
})

test('--only checks one package, and refuses a name that is none', () => {
  const files = { ...packageOf('core', {}), ...packageOf('gate', { 'a.ts': "import './a.ts'" }) }
  expect(checkLayers(files, '--only', 'packages/core').status).toBe(0)
  expect(checkLayers(files, '--only', 'packages/gate').status).toBe(1)
  expect(checkLayers(files, '--only', 'gate')).toEqual({
    status: 2,
    lines: ['--only takes one of packages/core, packages/gate'],
  })
})
