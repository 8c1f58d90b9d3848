// What the scripts that build, pack and install have in common.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = resolve(fileURLToPath(new URL('..', import.meta.url)))

/** A failure that its message explains, so that it needs no stack. */
export class Refusal extends Error {
  constructor(message, status = 1) {
    super(message)
    this.status = status
  }
}

export function runScript(main) {
  try {
    main(process.argv.slice(2))
  } catch (error) {
    if (!(error instanceof Refusal || error.syscall)) throw error
    console.error(`Error: ${error.message}`)
    process.exitCode = error instanceof Refusal ? error.status : 1
  }
}

export function readManifest(folder) {
  const file = join(folder, 'package.json')
  const text = readFileSync(file, 'utf8')
  try {
    return JSON.parse(text.replace(/^\ufeff/, '')) ?? {}
  } catch (error) {
    throw new Refusal(`${file} is not JSON: ${error.message}`)
  }
}

/** pnpm runs scripts in the root, and the user's relative paths mean the folder that they typed them in. */
export const userPath = (path) => resolve(process.env.INIT_CWD ?? '.', path)

/** The manifests of all that ships, by name. */
export const shipped = () =>
  new Map(
    ['packages', 'apps']
      .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)))
      .filter((folder) => existsSync(join(folder, 'package.json')))
      .map(readManifest)
      .filter((manifest) => !manifest.private)
      .map((manifest) => [manifest.name, manifest]),
  )

const networkSetting =
  /^npm_config_(registry|.*:.*|_auth.*|.*proxy|ca|cafile|strict_ssl|cache|userconfig|.*offline)$/i

/** npm and pnpm hand their flags to a script, and `--global` or `--prefix` must not reach the installs that it starts. */
export const ownEnvironment = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name) || networkSetting.test(name)),
  )

/** On Windows npm and npx are batch files, which need a shell. So no argument of theirs may need quoting. */
export function run(command, args, options) {
  const shell = process.platform === 'win32' && /^np[mx]$/.test(command)
  const result = spawnSync(command, args, {
    cwd: root,
    env: ownEnvironment(),
    encoding: 'utf8',
    maxBuffer: 64 * 2 ** 20,
    shell,
    ...options,
  })
  if (result.status === 0) return result.stdout
  const output = result.error?.message ?? `${result.stdout ?? ''}${result.stderr ?? ''}`
  throw new Refusal(`"${[command, ...args].join(' ')}" failed\n${output}`.trim())
}

function runTool(script, args) {
  const modules = join(root, 'node_modules')
  const env = { ...ownEnvironment(), TURBO_TELEMETRY_DISABLED: '1' }
  // turbo looks for pnpm on the path.
  const path = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH'
  env[path] = [join(modules, '.bin'), env[path]].join(delimiter)
  return run(process.execPath, [join(modules, script), ...args], { env })
}

export const filters = (names) => names.map((name) => `--filter=${name}`)
const pnpm = (...args) => runTool('pnpm/bin/pnpm.cjs', args)
export const changeset = (...args) => runTool('@changesets/cli/bin.js', args)

export const build = (names) =>
  runTool('turbo/bin/turbo', ['run', 'build', '--output-logs=errors-only', ...filters(names)])

/** Builds and packs the named packages, and returns the path of each one's tarball by name. */
export function pack(names, folder) {
  console.error('Building and packing…')
  build(names)
  pnpm(...filters(names), 'pack', '--reporter=append-only', '--pack-destination', folder)
  const packages = shipped()
  const fileOf = (name) => `${name.slice(1).replace('/', '-')}-${packages.get(name).version}.tgz`
  return new Map(names.map((name) => [name, join(folder, fileOf(name))]))
}
