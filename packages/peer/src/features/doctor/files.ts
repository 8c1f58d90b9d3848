import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Finding, ok, problem, skipped } from './finding.ts'

/** This leaves room for the write-ahead log at its largest, several times over. */
const minFreeBytes = 256 * 2 ** 20

const nearestExisting = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path))

export function checkHome(home: string, holdsStore: boolean): Finding {
  const nearest = nearestExisting(home)
  if (nearest !== home && !holdsStore) return ok('home', `${home} does not exist, and PostgreSQL needs none`)
  if (!statSync(nearest).isDirectory())
    return problem('home', `${nearest} is not a folder`, 'name another with --home or A2A_HOME')
  accessSync(nearest, constants.X_OK | (holdsStore ? constants.W_OK : 0))
  return ok('home', nearest === home ? home : `${home} does not exist yet; the first command makes it`)
}

/** `secretFiles` may be shared with a group, as mounted secrets often are. */
export function checkPermissions(home: string, secretFiles: string[]): Finding[] {
  if (process.platform === 'win32') return [skipped('permissions', 'Windows has no file modes')]
  const own = ['identity.json', 'store.db', 'store.db-wal'].map((name) => join(home, name))
  const rules = [
    { path: home, mask: 0o022, fault: 'other users can replace the files in', mode: '700' },
    ...own.map((path) => ({ path, mask: 0o077, fault: 'other users have access to', mode: '600' })),
    ...secretFiles.map((path) => ({ path, mask: 0o007, fault: 'every user has access to', mode: 'o=' })),
  ]
  const findings = rules
    .filter(({ path, mask }) => existsSync(path) && statSync(path).mode & mask)
    .map(({ path, fault, mode }) => problem('permissions', `${fault} ${path}`, `run: chmod ${mode} ${path}`))
  return findings.length > 0 ? findings : [ok('permissions', 'no key or store is open to other users')]
}

export function checkDisk(home: string): Finding {
  const { bavail, bsize } = statfsSync(nearestExisting(home))
  const free = `${Math.floor((bavail * bsize) / 2 ** 20).toLocaleString('en')} MiB are free`
  return bavail * bsize >= minFreeBytes
    ? ok('disk', free)
    : problem('disk', `only ${free}`, 'free some space: while the disk is full, every message gets a 503')
}
