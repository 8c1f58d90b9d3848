import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { A2AError, errorMessage } from '@a2a/core'
import { checkPeerOptions, examineHome, type Finding } from '@a2a/peer'
import { type Config, peerOptionsIn } from '../config.ts'
import { type DatabaseFlags, resolveDatabaseUrl, withoutPassword } from '../database-url.ts'
import { type ExitStatus, exitStatus } from '../exit-status.ts'
import { readSecretFile, readText } from '../files.ts'
import { checkHooks } from '../hosts/check-hooks.ts'
import type { Invocation } from '../invocation.ts'
import { readTrustedRoots } from '../key-files.ts'
import { tableRow } from '../output.ts'

export type DoctorFlags = DatabaseFlags & { full?: boolean }

export async function runDoctor(call: Invocation, flags: DoctorFlags): Promise<ExitStatus> {
  const { home } = call
  if (home === undefined) throw new A2AError('usage', 'a throwaway home cannot be examined')
  const configPath = join(home, 'config.json')
  const readConfig = await call.config().catch(() => undefined)
  const config: Config = readConfig ?? {}
  const { signKeyFile, databaseUrlFile, tls } = config
  const holdsPassword = /^[^/]*\/\/[^/@]*:[^/]*@|[?&]password=/.test(config.databaseUrl ?? '')
  const secretFiles = [signKeyFile, databaseUrlFile, tls?.keyFile, holdsPassword && configPath].flatMap(
    (path) => path || [],
  )

  async function examine(home: string, databaseUrl: string | undefined): Promise<Finding[]> {
    const findings = await examineHome({ home, databaseUrl }, { isFull: flags.full, secretFiles })
    if (readConfig || databaseUrl !== undefined || existsSync(join(home, 'store.db'))) return findings
    const message = 'the config may name a database, so correct that first'
    return findings.map((finding) =>
      finding.check === 'store' ? { check: 'store', status: 'skipped', message } : finding,
    )
  }

  const advice = 'put its URL in that file'
  const findings = [
    await checkConfig(call),
    ...(await resolveDatabaseUrl(flags, config).then(
      (databaseUrl) => examine(home, databaseUrl),
      (error: unknown): Finding[] => [
        { check: 'store', status: 'wrong', message: withoutPassword(errorMessage(error)), advice },
      ],
    )),
    ...checkHooks(home),
  ]
  const isHealthy = findings.every(({ status }) => status !== 'wrong')
  call.print({ ok: isHealthy, findings }, () => findings.flatMap(describeFinding))
  return isHealthy ? exitStatus.done : exitStatus.failed
}

/** Reads all that `serve` would. */
async function checkConfig(call: Invocation): Promise<Finding> {
  try {
    const config = await call.config()
    const { signKeyFile, tls, trustedRoots = [] } = config
    checkPeerOptions({ ...peerOptionsIn(config), trustedRoots: await readTrustedRoots(trustedRoots) })
    if (signKeyFile) await readSecretFile(signKeyFile, 'key')
    for (const path of Object.values(tls ?? {})) await readText(path)
    const message = Object.keys(config).length > 0 ? 'valid' : 'none, so the defaults apply'
    return { check: 'config', status: 'ok', message }
  } catch (error) {
    const advice = "correct the home's config.json, or the file that it names"
    return { check: 'config', status: 'wrong', message: errorMessage(error), advice }
  }
}

const row = tableRow([7, 11])

const describeFinding = ({ check, status, message, advice }: Finding): string[] =>
  advice === undefined
    ? [row(status, check, message)]
    : [row('WRONG', check, message), row('', '', `→ ${advice}`)]
