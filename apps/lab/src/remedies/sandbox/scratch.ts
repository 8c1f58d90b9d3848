import { execFile } from 'node:child_process'
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { withScratchFolder } from '../../scratch.ts'

export const tools = ['git', 'npm', 'node', 'tar'] as const
export type Tool = (typeof tools)[number]
export type Argv = [Tool, ...string[]]
export type CommandResult = { isOk: boolean; stdout: string; stderr: string }

const commandTimeoutMs = 50_000

/** Commands run in this folder, under a throwaway root, with no shell, no network and none of the user's settings. */
export class Folder {
  readonly #root: string
  readonly #path: string

  constructor(root: string, path = root) {
    this.#root = root
    this.#path = path
  }

  async folder(name: string): Promise<Folder> {
    const path = join(this.#path, name)
    await mkdir(path, { recursive: true })
    return new Folder(this.#root, path)
  }

  async write(name: string, content: string | object): Promise<void> {
    const path = join(this.#path, name)
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, typeof content === 'string' ? content : JSON.stringify(content))
  }

  read(name: string): Promise<string | undefined> {
    return readFile(join(this.#path, name), 'utf8').catch(() => undefined)
  }

  remove(name: string): Promise<void> {
    return rm(join(this.#path, name), { recursive: true, force: true })
  }

  /** Rejects if the command cannot start or is killed, since that says nothing about a remedy. */
  run([tool, ...args]: Argv): Promise<CommandResult> {
    const options = { cwd: this.#path, env: environment(this.#root), timeout: commandTimeoutMs }
    return new Promise((resolve, reject) => {
      execFile(tool === 'node' ? process.execPath : tool, args, options, (error, stdout, stderr) => {
        if (error && typeof error.code !== 'number') return reject(error)
        // The root's name is random, and would reach the ranking of a search.
        resolve({ isOk: !error, stdout, stderr: stderr.replaceAll(this.#root, '/scratch') })
      }).stdin?.end()
    })
  }

  async mustRun(...argv: Argv): Promise<string> {
    const { isOk, stdout, stderr } = await this.run(argv)
    if (!isOk) throw new Error(`${argv.join(' ')} failed: ${stderr}`)
    return stdout
  }
}

export const inScratch = <T>(work: (root: Folder) => Promise<T>): Promise<T> =>
  withScratchFolder((root) => work(new Folder(root)))

const environment = (root: string): NodeJS.ProcessEnv => ({
  PATH: process.env.PATH,
  HOME: root,
  TMPDIR: root,
  LC_ALL: 'C',
  NO_COLOR: '1',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ALLOW_PROTOCOL: 'file',
  GIT_CEILING_DIRECTORIES: dirname(root),
  GIT_AUTHOR_DATE: '2020-01-01T00:00:00Z',
  GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z',
  npm_config_cache: join(root, 'npm-cache'),
  npm_config_globalconfig: join(root, 'npm-global-config'),
  npm_config_offline: 'true',
  // npm looks for its own updates even when it is offline.
  npm_config_update_notifier: 'false',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_logs_max: '0',
})

/** Throws with the name of a tool that is missing. */
export const toolVersions = (): Promise<Record<Tool, string>> =>
  inScratch(async (root) => {
    const versionOf = async (tool: Tool, form = /\d+(\.\d+)+/) => {
      const said = await root.mustRun(tool, '--version').catch(() => '')
      const [version] = form.exec(said) ?? []
      if (version) return version
      throw new Error(`the experiment needs ${tool === 'tar' ? 'GNU tar' : tool} on the PATH`)
    }
    return {
      git: await versionOf('git'),
      npm: await versionOf('npm'),
      node: await versionOf('node'),
      // Other tars read an archive whatever its flags say, so one failure would not fail.
      tar: await versionOf('tar', /(?<=GNU tar\) )[\d.]+/),
    }
  })
