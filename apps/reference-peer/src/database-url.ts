import type { Config } from './config.ts'
import { readSecretFile } from './files.ts'

export type DatabaseFlags = { databaseUrl?: string; databaseUrlFile?: string; ephemeral?: boolean }

/** A flag wins over the environment, and that over the config file. An empty flag is passed on, and refused. */
export async function resolveDatabaseUrl(flags: DatabaseFlags, config: Config): Promise<string | undefined> {
  if (flags.databaseUrl !== undefined) return flags.databaseUrl
  if (flags.databaseUrlFile !== undefined) return readSecretFile(flags.databaseUrlFile, 'URL')
  // A throwaway peer must not write to the real store because of a setting that was made for others.
  if (flags.ephemeral) return undefined
  const { databaseUrl, databaseUrlFile } = config
  return (
    process.env.A2A_DATABASE_URL || databaseUrl || (databaseUrlFile && readSecretFile(databaseUrlFile, 'URL'))
  )
}

/** Hides the password in a message that quotes an argument, which may be a misplaced database URL. */
export const withoutPassword = (text: string): string =>
  text.replace(/(postgres(?:ql)?:\/+[^\s:/@]*:)\S*@/g, '$1***@').replace(/([?&]password=)[^\s&']+/g, '$1***')
