import { A2AError, isJsonObject } from '@a2a/core'
import type { SettingsEntry } from './entries.ts'
import { JsonSettings } from './json-settings.ts'
import { hookShellCommand, hookWords, isOurHook, type Launcher, wordsOfShellCommand } from './launcher.ts'
import type { HandlersLocation, HookLocation } from './layouts.ts'
import type { HostName } from './names.ts'
import { pluginCommandIn, pluginSource } from './opencode-plugin.ts'

export type HookEntry = SettingsEntry & {
  isOutdated(text: string): boolean
  /** Returns what the installed hook runs, as it is written and as its program and arguments. */
  commandIn(text: string): { line: string; words: string[] } | undefined
}

type Path = (string | number)[]

export function hookEntry(location: HookLocation, launcher: Launcher, host: HostName): HookEntry {
  return 'isPlugin' in location
    ? pluginEntry(location.file, hookWords(launcher, host))
    : handlersEntry(location, launcher, host)
}

function handlersEntry(location: HandlersLocation, launcher: Launcher, host: HostName): HookEntry {
  const { file, commandEvents, runEvents, matcher, isGrouped, fields, version } = location
  const events = [...commandEvents, ...runEvents]

  function ourHandlers(settings: JsonSettings, event: string): Path[] {
    const items = itemsOf(settings, ['hooks', event])
    const handlers = isGrouped ? items.flatMap((group) => itemsOf(settings, [...group, 'hooks'])) : items
    return handlers.filter((handler) => isOurHook(settings.get([...handler, 'command']), host))
  }

  function firstCommand(settings: JsonSettings, among: string[]): string | undefined {
    const [handler] = among.flatMap((event) => ourHandlers(settings, event))
    return handler && String(settings.get([...handler, 'command']))
  }

  return {
    kind: 'hook',
    file,

    add(text) {
      const settings = new JsonSettings(text)
      if (version && settings.get(['version']) === undefined) settings.set(['version'], version)
      for (const event of events) {
        // A new handler takes the user's variables and options from an earlier one, so that all use one store.
        const command = hookShellCommand(launcher, host, firstCommand(settings, [event, ...events]))
        const filter = commandEvents.includes(event) ? { matcher } : {}
        const earlier = ourHandlers(settings, event)
        for (const handler of earlier) {
          settings.set([...handler, 'command'], command)
          if (filter.matcher && !isGrouped && settings.get([...handler, 'matcher']) === undefined)
            settings.set([...handler, 'matcher'], matcher)
        }
        const handler = { ...fields, command }
        if (earlier.length === 0)
          settings.set(['hooks', event, -1], { ...filter, ...(isGrouped ? { hooks: [handler] } : handler) })
      }
      return settings.text
    },

    remove(text) {
      const settings = new JsonSettings(text)
      const hooks = settings.get(['hooks'])
      const handlers = Object.keys(isJsonObject(hooks) ? hooks : {}).flatMap((event) =>
        ourHandlers(settings, event),
      )
      // They go from the last to the first, so that the other paths stay true.
      for (const handler of handlers.toReversed()) {
        const list = handler.slice(0, 2)
        const isAloneInGroup = isGrouped && itemsOf(settings, handler.slice(0, -1)).length === 1
        const item = isAloneInGroup ? handler.slice(0, -2) : handler
        const isAloneInList = item.length === list.length + 1 && itemsOf(settings, list).length === 1
        settings.remove(isAloneInList ? list : item)
      }
      return handlers.length > 0 ? settings.text : text
    },

    isOutdated(text) {
      const settings = new JsonSettings(text)
      return events.some((event) => ourHandlers(settings, event).length === 0)
    },

    commandIn(text) {
      const line = firstCommand(new JsonSettings(text), events)
      return line === undefined ? undefined : { line, words: wordsOfShellCommand(line, launcher.platform) }
    },
  }
}

function itemsOf(settings: JsonSettings, list: Path): Path[] {
  const items = settings.get(list)
  return Array.isArray(items) ? items.map((_, index) => [...list, index]) : []
}

function pluginEntry(file: string, command: string[]): HookEntry {
  return {
    kind: 'hook',
    file,
    isWholeFile: true,

    add(text) {
      if (text.trim() && !pluginCommandIn(text))
        throw new A2AError('name_taken', 'it is another plugin; rename or remove that one')
      return pluginSource(command)
    },

    remove: (text) => (pluginCommandIn(text) ? '' : text),

    isOutdated: (text) => text.replaceAll('\r\n', '\n') !== pluginSource(pluginCommandIn(text) ?? command),

    commandIn(text) {
      const words = pluginCommandIn(text)
      return words && { line: words.join(' '), words }
    },
  }
}
