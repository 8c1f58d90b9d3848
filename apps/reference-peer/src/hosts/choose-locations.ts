import { userAdditionsIn } from './entries.ts'
import type { HookLocation, ServerLocation } from './layouts.ts'
import { withFileName } from './plan.ts'
import { readSettings, realPathOf } from './settings-file.ts'

/** Returns one slot for each real file, the first that names it. Worktrees often link their settings to the main checkout's. */
export function distinctLocations<Location extends ServerLocation | HookLocation>(
  locations: Location[],
): Location[] {
  const byPath = new Map<string, Location>()
  for (const location of locations) {
    const path = withFileName(location.file, () => realPathOf(location.file))
    if (!byPath.has(path)) byPath.set(path, location)
  }
  return [...byPath.values()]
}

export type ServerChoice = { location: ServerLocation; additions: string[] }

/**
 * An entry that the user has added to is neither moved nor given a plain twin. Its additions may be secrets,
 * which must not be copied to another file, and a twin without them could open another store or skip `--ask-consent`.
 */
export function chooseServers(locations: ServerLocation[]): {
  chosen: ServerChoice[]
  skipped: ServerLocation[]
} {
  const found = locations.map((location) => ({
    location,
    additions: withFileName(location.file, () => userAdditionsIn(location, readSettings(location.file).text)),
  }))
  const isCustomized = found.some(({ additions }) => additions?.length)
  const chosen: ServerChoice[] = []
  const skipped: ServerLocation[] = []
  for (const { location, additions } of found) {
    if (additions?.length) chosen.push({ location: { ...location, isObsolete: false }, additions })
    else if (additions || !isCustomized) chosen.push({ location, additions: [] })
    else if (!location.isObsolete) skipped.push(location)
  }
  return { chosen, skipped }
}
