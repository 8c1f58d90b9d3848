import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { PeerOptions } from '@a2a/peer'
import type { Config } from './config-schema.ts'
import { readJsonObject } from './files.ts'

export type { Config }

/** Reads the home's `config.json`, which is optional. */
export async function loadConfig(home: string | undefined): Promise<Config> {
  const path = home && join(home, 'config.json')
  if (!path || !existsSync(path)) return {}
  // The schema is loaded late, so that a home with no config does not pay for the validator.
  const { checkConfig } = await import('./config-schema.ts')
  return checkConfig(await readJsonObject(path), path)
}

/** Returns the keys that are options of the peer itself, without those that only the command line reads. */
export function peerOptionsIn(config: Config): PeerOptions {
  const {
    host,
    port,
    allowAnonymous,
    a2aV1,
    signKeyFile,
    databaseUrl,
    databaseUrlFile,
    tls,
    logLevel,
    metrics,
    drain,
    trustedRoots,
    trials: { command, ...trials } = {},
    ...options
  } = config
  return { ...options, trials }
}
