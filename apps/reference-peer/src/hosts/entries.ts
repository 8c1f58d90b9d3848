import { A2AError } from '@a2a/core'
import { JsonSettings } from './json-settings.ts'
import { hookCommand, isOurHook, isOurServer, type Launcher, serverCommand } from './launcher.ts'
import type { HookSlot, ServerSlot } from './layouts.ts'
import type { HostName } from './names.ts'
import { TomlSettings } from './toml-settings.ts'

/** One thing of ours in one of a host's files. Both edits return the same text if there is nothing to do. */
export type Entry = {
  kind: 'server' | 'hook'
  file: string
  add(text: string): string
  remove(text: string): string
}

/** Well above the hook's own deadline: it is for a Node that does not even start. */
const hookTimeoutSeconds = 10

export function serverEntry({ file, parent, fields }: ServerSlot, launcher: Launcher): Entry {
  const path = [...parent, 'a2a']
  const open = (text: string) => (file.endsWith('.toml') ? new TomlSettings(text) : new JsonSettings(text))
  return {
    kind: 'server',
    file,

    add(text) {
      const settings = open(text)
      const earlier = settings.get(path)
      if (earlier === undefined) {
        settings.set(path, { ...fields, ...serverCommand(launcher) })
      } else if (isOurServer(earlier)) {
        // Key by key, so that what the user has added, such as `env`, stays.
        const { command, args } = serverCommand(launcher, earlier)
        settings.set([...path, 'command'], command)
        settings.set([...path, 'args'], args)
      } else {
        throw new A2AError('name_taken', 'it has another server called "a2a"; rename or remove that one')
      }
      return settings.text
    },

    remove(text) {
      const settings = open(text)
      if (!isOurServer(settings.get(path))) return text
      settings.remove(path)
      return settings.text
    },
  }
}

export function hookEntry(slot: HookSlot, launcher: Launcher, host: HostName): Entry {
  const { file, event, groupMatcher, fields, version } = slot
  const list = ['hooks', event]
  const command = hookCommand(launcher, host)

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

/** The path of each item of a list. */
function itemsOf(settings: JsonSettings, list: (string | number)[]): (string | number)[][] {
  const items = settings.get(list)
  return Array.isArray(items) ? items.map((_, index) => [...list, index]) : []
}
