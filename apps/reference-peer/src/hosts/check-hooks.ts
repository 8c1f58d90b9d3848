import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { errorMessage } from '@a2a/core'
import type { Finding } from '@a2a/peer'
import { binPath } from '../installation.ts'
import { hookEntry } from './hook-entry.ts'
import { currentHostEnvironment } from './host-environment.ts'
import { hookLastFired } from './last-event.ts'
import { type HookLocation, hostLayout } from './layouts.ts'
import { type HostName, hostNames, type InstallScope } from './names.ts'
import { readSettings, realPathOf } from './settings-file.ts'

const scopes: InstallScope[] = ['user', 'project']

const check = 'hook'

/** Returns a finding for each hook that is installed for this user or for the current project. */
export function checkHooks(home: string): Finding[] {
  return hostNames.flatMap((host) => {
    const seen = new Set<string>()
    return scopes.flatMap((scope) =>
      hostLayout(host, scope, currentHostEnvironment(scope)).hooks.flatMap((location) => {
        const text = textOnce(location.file, seen)
        return text.includes('a2a.js') ? (checkHook({ host, scope, location, text }, home) ?? []) : []
      }),
    )
  })
}

/** A file that this user cannot read gives their hosts no hook either. */
function textOnce(file: string, seen: Set<string>): string {
  try {
    const path = realPathOf(file)
    if (seen.has(path)) return ''
    seen.add(path)
    return readSettings(path).text
  } catch {
    return ''
  }
}

type HookFile = { host: HostName; scope: InstallScope; location: HookLocation; text: string }

function checkHook({ host, scope, location, text }: HookFile, ownHome: string): Finding | undefined {
  const { file, isObsolete } = location
  const entry = hookEntry(
    location,
    { node: process.execPath, bin: binPath, platform: process.platform },
    host,
  )
  let words: string[]
  try {
    words = entry.commandIn(text)?.words ?? []
  } catch (error) {
    const message = `${host}: ${file}: ${errorMessage(error)}`
    return { check, status: 'wrong', message, advice: 'correct that file' }
  }

  // VS Code and Copilot CLI share a handler, which is reported for the one that it names.
  const at = words.indexOf('hook')
  if (at === -1 || words[at + 1] !== host) return undefined

  const homeOption = homeIn(words)
  const firedAt = hookLastFired(homeOption ?? ownHome, host)
  const firing = firedAt ? `last fired at ${firedAt.toISOString().replace(/\.\d+/, '')}` : 'has not fired yet'
  const otherHome = homeOption === undefined || homeOption === ownHome ? '' : `, for the home ${homeOption}`
  const subject = `${host} ${firing} (${file}${otherHome})`

  const advice = `run "a2a install ${host}${scope === 'user' ? '' : ' --scope project'}"${otherHome && ' with that home'}`
  const missing = words.slice(0, at).find((word) => isAbsolute(word) && !existsSync(word))
  if (missing)
    return { check, status: 'wrong', message: `${subject}, and runs ${missing}, which is missing`, advice }
  if (isObsolete || entry.isOutdated(text))
    return { check, status: 'wrong', message: `${subject}, and its install is outdated`, advice }
  if (firedAt) return { check, status: 'ok', message: subject }
  const { nextStep } = hostLayout(host, scope, currentHostEnvironment(scope))
  return { check, status: 'skipped', message: `${subject}. ${nextStep}` }
}

function homeIn(words: string[]): string | undefined {
  const at = words.indexOf('--home')
  return at === -1 ? words.find((word) => word.startsWith('--home='))?.slice('--home='.length) : words[at + 1]
}
