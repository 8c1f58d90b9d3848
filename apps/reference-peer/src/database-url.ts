import { A2AError } from '@a2a/core'
import type { Config } from './config.ts'
import { readText } from './files.ts'

export type DatabaseFlags = { databaseUrl?: string; databaseUrlFile?: string; ephemeral?: boolean }

/** A flag wins over the environment, and that over the config file. An empty flag is passed on, and refused. */
export async function resolveDatabaseUrl(flags: DatabaseFlags, config: Config): Promise<string | undefined> {
  if (flags.databaseUrl !== undefined) return flags.databaseUrl
  if (flags.databaseUrlFile !== undefined) return readUrl(flags.databaseUrlFile)
  // A throwaway peer must not write to the real store because of a setting that was made for others.
  if (flags.ephemeral) return undefined
  const { databaseUrl, databaseUrlFile } = config
  return process.env.A2A_DATABASE_URL || databaseUrl || (databaseUrlFile && readUrl(databaseUrlFile))
}

async function readUrl(path: string): Promise<string> {
  const url = (await readText(path)).trim()
  if (url === '') throw new A2AError('unreadable_file', `${path} holds no URL`)
  return url
}

/** Hides the password in a message that quotes an argument, which may be a misplaced database URL. */
export const withoutPassword = (text: string): string =>
  text.replace(/(postgres(?:ql)?:\/+[^\s:/@]*:)\S*@/g, '$1***@').replace(/([?&]password=)[^\s&']+/g, '$1***')
