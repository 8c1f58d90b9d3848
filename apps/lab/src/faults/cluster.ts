import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { stopProcess } from '../processes.ts'
import { makeScratchFolder, removeFolder } from '../scratch.ts'
import { until } from '../wait.ts'

export type Cluster = {
  port: number
  urlAt(port: number): string
  start(): Promise<void>
  /** A `crash` skips the shutdown, so the next start has to recover. */
  stop(how: 'cleanly' | 'crash'): Promise<void>
  remove(): Promise<void>
}

/** Finds PostgreSQL's server programs on the PATH, or where Debian keeps them. */
export function findPostgres(): string | undefined {
  const debian = '/usr/lib/postgresql'
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : []
  return [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((name) => join(debian, name, 'bin')),
  ].find((folder) => ['initdb', 'postgres'].every((program) => existsSync(join(folder, program))))
}

/** Starts a throwaway PostgreSQL server in a scratch folder, on loopback. */
export async function startCluster(): Promise<Cluster> {
  const bin = findPostgres()
  if (bin === undefined) throw new Error("PostgreSQL's initdb and postgres are not installed")
  const folder = makeScratchFolder()
  const [data, passwordFile, password] = [join(folder, 'data'), join(folder, 'password'), randomUUID()]
  writeFileSync(passwordFile, password)
  const user = unprivilegedUser()
  if (user) for (const path of [folder, passwordFile]) chownSync(path, user.uid, user.gid)
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C' } }
  const login = ['-U', 'a2a', '-A', 'scram-sha-256', '--pwfile', passwordFile]
  await promisify(execFile)(join(bin, 'initdb'), ['-D', data, '-E', 'UTF8', '--no-sync', ...login], options)

  const port = await freePort()
  let server: ChildProcess | undefined
  const isRunning = () => server?.exitCode === null && server.signalCode === null

  const cluster: Cluster = {
    port,
    urlAt: (at) => `postgres://a2a:${password}@127.0.0.1:${at}/postgres?sslmode=disable`,

    async start() {
      const args = ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', '']
      server = spawn(join(bin, 'postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] })
      let log = ''
      server.stderr?.on('data', (chunk) => {
        log = (log + chunk).slice(-100_000)
      })
      await until('PostgreSQL starts', () => {
        if (!isRunning()) throw new Error(`PostgreSQL did not start: ${log}`)
        return log.includes('ready to accept connections')
      })
    },

    stop: (how) => stopProcess(server, how === 'crash' ? 'SIGQUIT' : 'SIGINT'),

    async remove() {
      await cluster.stop('crash')
      removeFolder(folder)
    },
  }
  await cluster.start()
  return cluster
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }))
  return { uid: idOf('-u'), gid: idOf('-g') }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
