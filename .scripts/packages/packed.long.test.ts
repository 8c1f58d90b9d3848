import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { publint } from 'publint'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { libraries, manifestIn, root } from './libraries.ts'
import { unpackInto } from './unpack.ts'

const scratch = mkdtempSync(join(tmpdir(), 'a2a-packed-'))
const packed = {}
beforeAll(() => void Object.assign(packed, unpackInto(scratch)), 300_000)
afterAll(() => rmSync(scratch, { recursive: true }))

/** Gives what it printed. tsc prints its errors to stdout, so a failure shows that too. */
const run = (command, args, cwd) =>
  promisify(execFile)(command, args, { cwd, timeout: 120_000, env: { ...process.env, NO_COLOR: '1' } }).then(
    ({ stdout }) => stdout,
    (error) => Promise.reject(new Error(error.message + error.stdout)),
  )

// With no global types, so that a package has to bring those that it needs.
const compilerOptions = { module: 'nodenext', lib: ['es2023'], types: [], strict: true, skipLibCheck: false }

describe.each(libraries)('$name', (library) => {
  const readme = readFileSync(join(library.folder, 'README.md'), 'utf8')

  test('packs its build, README and licence, and nothing else', async () => {
    const files = (await run('tar', ['-tzf', packed.tarballOf(library)])).trim().split(/\r?\n/)
    const isBuilt = (file) => /^package\/(dist|generated)\/.*(?<!\.test)\.(js|d\.ts)$/.test(file)
    expect(files.filter((file) => !isBuilt(file)).sort()).toEqual(
      ['LICENSE', 'README.md', 'api.txt', 'package.json'].map((name) => `package/${name}`),
    )
    const folder = packed.folderOf(library.name)
    const hasMap = (file) =>
      /^\/\/# sourceMappingURL=/m.test(readFileSync(file.replace('package', folder), 'utf8'))
    expect(files.filter(isBuilt).filter(hasMap)).toEqual([])
  })

  test('passes a strict publint, and pins its siblings', async () => {
    const tarball = new Uint8Array(readFileSync(packed.tarballOf(library))).buffer
    expect((await publint({ pack: { tarball }, strict: true })).messages).toEqual([])

    const { version, dependencies = {} } = manifestIn(packed.folderOf(library.name))
    const loose = Object.entries(dependencies).filter(
      ([name, range]) => name.startsWith('@a2a/') && range !== version,
    )
    expect(loose).toEqual([])
  })

  test('has a README whose example compiles, and prints what it says', async () => {
    const [, example, output] = /```ts\n(.*?)```\n\nIt prints:\n\n```text\n(.*?)```/s.exec(readme)
    const project = join(scratch, 'projects', library.name)
    mkdirSync(project, { recursive: true })
    for (const name of new Set(Array.from(example.matchAll(/ from '([^']+)'/g), ([, name]) => name)))
      packed.link(project, name, library)

    const entries = library.entries.map(({ specifier }) => `import '${specifier}'\n`).join('')
    const prelude = `${entries}declare const console: { log(...values: unknown[]): void }\n`
    writeFileSync(join(project, 'example.mts'), prelude + example)
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['example.mts'] }))
    await run(process.execPath, [join(root, 'node_modules/typescript/bin/tsc')], project)
    expect(await run(process.execPath, ['example.mjs'], project)).toBe(output)
  })

  test('has a README that names real exports and files, and installs nothing by name', () => {
    const api = readFileSync(join(library.folder, 'api.txt'), 'utf8')
    const listed = readme.match(/^\| `[^|]+/gm).flatMap((cell) => cell.match(/\w+/g))
    expect(listed.filter((name) => !new RegExp(`^export \\w+ ${name}\\b`, 'm').test(api))).toEqual([])
    const links = Array.from(readme.matchAll(/\]\(([^)#]+)/g), ([, path]) => path)
    expect(links.filter((path) => !existsSync(join(library.folder, path)))).toEqual([])
    expect(readme).not.toMatch(/\b(npm|npx|pnpm|yarn)\b.*@a2a/)
  })
})

test('signing and checking a message needs no database, HTTP or MCP package', () => {
  const closureOf = (name) => {
    const folder = name.startsWith('@a2a/')
      ? packed.folderOf(name)
      : join(root, 'packages/core/node_modules', name)
    return [name, ...Object.keys(manifestIn(folder).dependencies ?? {}).flatMap(closureOf)]
  }
  expect(closureOf('@a2a/crypto')).toEqual(['@a2a/crypto', '@a2a/core', 'semver'])
})

test('without pg, a peer loads, and says what to install once it is asked for PostgreSQL', async () => {
  const database = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  onTestFinished(() => void database.close())
  await once(database, 'listening')
  const databaseUrl = `postgres://nobody@127.0.0.1:${database.address().port}/none`
  const program = `
    const { createPeer } = await import('@a2a/peer')
    await createPeer({ databaseUrl: '${databaseUrl}' }).catch(({ message }) => console.log(message))`
  const output = await run(
    process.execPath,
    ['--input-type=module', '-e', program],
    packed.folderOf('@a2a/peer'),
  )
  expect(output).toContain('needs the package "pg"')
})
