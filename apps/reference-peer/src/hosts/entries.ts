import { A2AError, isJsonObject, type JsonObject } from '@a2a/core'
import { JsonSettings } from './json-settings.ts'
import { isOurServer, type Launcher, type ServerCommand, serverCommand, serverOptionsOf } from './launcher.ts'
import type { ServerLocation } from './layouts.ts'
import { settingsError } from './settings-error.ts'
import { TomlSettings } from './toml-settings.ts'

/** Describes one thing of ours in one of a host's files. Both edits return the same text if there is nothing to do. */
export type SettingsEntry = {
  kind: 'server' | 'hook'
  file: string
  /** This is set if nothing but the entry can be in the file. */
  isWholeFile?: boolean
  add(text: string): string
  remove(text: string): string
  /** Tells whether the text has this entry in the form of an earlier release. */
  isOutdated?(text: string): boolean
}

const open = (file: string, text: string) =>
  file.endsWith('.toml') ? new TomlSettings(text) : new JsonSettings(text)

/** Returns the server at `path` in the form that most hosts use, with `command`, `args` and `env`. */
function serverAt(settings: JsonSettings | TomlSettings, path: string[], location: ServerLocation): unknown {
  const entry = settings.get(path)
  if (!location.hasCommandList || !isJsonObject(entry) || !Array.isArray(entry.command)) return entry
  const { environment, ...others } = entry
  const [command, ...args] = entry.command
  return { ...others, command, args, env: environment }
}

const commandFields = ({ command, args }: ServerCommand, location: ServerLocation): JsonObject =>
  location.hasCommandList ? { command: [command, ...args] } : { command, args }

export function serverEntry(location: ServerLocation, launcher: Launcher): SettingsEntry {
  const { file, parent, obsoleteParent, fields } = location
  const path = [...parent, 'a2a']
  const obsoletePaths = obsoleteParent ? [[...obsoleteParent, 'a2a']] : []
  return {
    kind: 'server',
    file,

    add(text) {
      const settings = open(file, text)
      for (const obsolete of obsoletePaths.filter((at) => isOurServer(serverAt(settings, at, location)))) {
        if (settings.get(path) === undefined) settings.set(path, settings.get(obsolete))
        settings.remove(obsolete)
      }
      if (settings.get(path) === undefined)
        settings.set(path, { ...fields, ...commandFields(serverCommand(launcher), location) })

      const earlier = serverAt(settings, path, location)
      if (!isOurServer(earlier))
        throw new A2AError('name_taken', 'it has another server called "a2a"; rename or remove that one')
      // The entry is updated key by key, so that what the user has added, such as `env`, stays.
      const command = serverCommand(launcher, serverOptionsOf(earlier))
      for (const [key, value] of Object.entries(commandFields(command, location)))
        settings.set([...path, key], value)
      forwardVariables(settings, path, location)
      return settings.text
    },

    remove(text) {
      const settings = open(file, text)
      const ours = [path, ...obsoletePaths].filter((at) => isOurServer(serverAt(settings, at, location)))
      for (const at of ours) settings.remove(at)
      return ours.length > 0 ? settings.text : text
    },
  }
}

/** Only names are written, since the values may be secrets. */
function forwardVariables(
  settings: JsonSettings | TomlSettings,
  server: string[],
  { forward }: ServerLocation,
): void {
  if (forward === undefined) return
  const path = [...server, forward.key]
  if (forward.key === 'env_vars') {
    const listed = settings.get(path) ?? []
    if (!Array.isArray(listed)) throw settingsError(`"${path.join('.')}" must hold a list`)
    settings.set(path, [...listed, ...forward.names.filter((name) => !listed.includes(name))])
  } else {
    for (const name of forward.names)
      if (settings.get([...path, name]) === undefined) settings.set([...path, name], forward.reference(name))
  }
}

/** Returns the options, variables and keys that the user has added to our server, or `undefined` if the text has no such server. */
export function userAdditionsIn(location: ServerLocation, text: string): string[] | undefined {
  const { file, parent, obsoleteParent = parent, forward } = location
  const settings = open(file, text)
  const entry =
    serverAt(settings, [...parent, 'a2a'], location) ??
    serverAt(settings, [...obsoleteParent, 'a2a'], location)
  if (!isOurServer(entry)) return undefined
  const { type, command, args, tools, env_vars, env, ...others }: JsonObject = entry
  const variables = Object.entries(isJsonObject(env) ? env : {}).filter(
    ([name, value]) => forward?.key !== 'env' || value !== forward.reference(name),
  )
  return [
    ...serverOptionsOf(entry).filter((option) => option !== '--no-authority'),
    ...variables.map(([name]) => name),
    ...Object.keys(others),
    // VS Code writes "*" itself when it migrates an entry.
    ...(tools === undefined || String(tools) === '*' ? [] : ['tools']),
  ]
}
