import { A2AError, isJsonObject, type JsonObject } from '@a2a/core'
import { envReference } from './environment.ts'
import { JsonSettings } from './json-settings.ts'
import {
  hookShellCommand,
  isOurHook,
  isOurServer,
  type Launcher,
  serverCommand,
  serverOptionsOf,
} from './launcher.ts'
import type { HookLocation, ServerLocation } from './layouts.ts'
import type { HostName } from './names.ts'
import { settingsError } from './settings-error.ts'
import { TomlSettings } from './toml-settings.ts'

/** Describes one thing of ours in one of a host's files. Both edits return the same text if there is nothing to do. */
export type SettingsEntry = {
  kind: 'server' | 'hook'
  file: string
  add(text: string): string
  remove(text: string): string
}

/** This is well above the hook's own deadline, since it is meant for a Node that does not even start. */
const hookTimeoutSeconds = 10

const open = (file: string, text: string) =>
  file.endsWith('.toml') ? new TomlSettings(text) : new JsonSettings(text)

export function serverEntry(location: ServerLocation, launcher: Launcher): SettingsEntry {
  const { file, parent, obsoleteParent, fields } = location
  const path = [...parent, 'a2a']
  const obsoletePaths = obsoleteParent ? [[...obsoleteParent, 'a2a']] : []
  return {
    kind: 'server',
    file,

    add(text) {
      const settings = open(file, text)
      for (const obsolete of obsoletePaths.filter((at) => isOurServer(settings.get(at)))) {
        if (settings.get(path) === undefined) settings.set(path, settings.get(obsolete))
        settings.remove(obsolete)
      }
      if (settings.get(path) === undefined) settings.set(path, { ...fields, ...serverCommand(launcher) })

      const earlier = settings.get(path)
      if (!isOurServer(earlier))
        throw new A2AError('name_taken', 'it has another server called "a2a"; rename or remove that one')
      // The entry is updated key by key, so that what the user has added, such as `env`, stays.
      const { command, args } = serverCommand(launcher, serverOptionsOf(earlier))
      settings.set([...path, 'command'], command)
      settings.set([...path, 'args'], args)
      forwardVariables(settings, path, location)
      return settings.text
    },

    remove(text) {
      const settings = open(file, text)
      const ours = [path, ...obsoletePaths].filter((at) => isOurServer(settings.get(at)))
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
      if (settings.get([...path, name]) === undefined) settings.set([...path, name], envReference(name))
  }
}

/** Returns the options, variables and keys that the user has added to our server, or `undefined` if the text has no such server. */
export function userAdditionsIn(
  { file, parent, obsoleteParent = parent }: ServerLocation,
  text: string,
): string[] | undefined {
  const settings = open(file, text)
  const entry = settings.get([...parent, 'a2a']) ?? settings.get([...obsoleteParent, 'a2a'])
  if (!isOurServer(entry)) return undefined
  const { type, command, args, tools, env_vars, env, ...others }: JsonObject = entry
  const variables = Object.entries(isJsonObject(env) ? env : {}).filter(
    ([name, value]) => value !== envReference(name),
  )
  return [
    ...serverOptionsOf(entry).filter((option) => option !== '--no-authority'),
    ...variables.map(([name]) => name),
    ...Object.keys(others),
    // VS Code writes "*" itself when it migrates an entry.
    ...(tools === undefined || String(tools) === '*' ? [] : ['tools']),
  ]
}

export function hookEntry(location: HookLocation, launcher: Launcher, host: HostName): SettingsEntry {
  const { file, event, groupMatcher, fields, version } = location
  const list = ['hooks', event]

  function ourHandler(settings: JsonSettings) {
    const items = itemsOf(settings, list)
    const handlers = groupMatcher ? items.flatMap((group) => itemsOf(settings, [...group, 'hooks'])) : items
    return handlers.find((handler) => isOurHook(settings.get([...handler, 'command']), host))
  }

  return {
    kind: 'hook',
    file,

    add(text) {
      const settings = new JsonSettings(text)
      if (version && settings.get(['version']) === undefined) settings.set(['version'], version)
      const earlier = ourHandler(settings)
      const command = hookShellCommand(
        launcher,
        host,
        earlier && String(settings.get([...earlier, 'command'])),
      )
      const handler = { ...fields, command, timeout: hookTimeoutSeconds }
      if (earlier) settings.set([...earlier, 'command'], command)
      else settings.set([...list, -1], groupMatcher ? { matcher: groupMatcher, hooks: [handler] } : handler)
      return settings.text
    },

    remove(text) {
      const settings = new JsonSettings(text)
      if (!ourHandler(settings)) return text
      for (let handler = ourHandler(settings); handler; handler = ourHandler(settings)) {
        const isAloneInGroup = groupMatcher && itemsOf(settings, handler.slice(0, -1)).length === 1
        const item = isAloneInGroup ? handler.slice(0, -2) : handler
        const isAloneInList = item.length === list.length + 1 && itemsOf(settings, list).length === 1
        settings.remove(isAloneInList ? list : item)
      }
      return settings.text
    },
  }
}

/** Returns the path of each item of a list. */
function itemsOf(settings: JsonSettings, list: (string | number)[]): (string | number)[][] {
  const items = settings.get(list)
  return Array.isArray(items) ? items.map((_, index) => [...list, index]) : []
}
