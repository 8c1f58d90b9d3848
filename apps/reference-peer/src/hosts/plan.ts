import { existsSync, rmSync } from 'node:fs'
import { A2AError, errorMessage, isA2AError } from '@a2a/core'
import type { SettingsEntry } from './entries.ts'
import {
  backupPath,
  checkWritable,
  readSettings,
  replaceSettings,
  type SettingsFile,
  writeBackup,
} from './settings-file.ts'

export type SetupOperation = 'install' | 'uninstall'

export type SettingsChange = {
  kind: SettingsEntry['kind']
  file: string
  action: 'add' | 'update' | 'remove' | 'none'
  /** This is set if the entry was one of an earlier release, and lacked something. */
  upgraded?: true
  backup?: string
}

/** Describes what happens to one file. `text` is `undefined` if the file is to go. */
export type FilePlan = {
  file: string
  changes: SettingsChange[]
  before: SettingsFile
  text: string | undefined
  backup?: string
}

/** Writes nothing, so that one bad file stops the whole before anything has changed. All the entries are in `file`. */
export function planFile(
  operation: SetupOperation,
  file: string,
  entries: SettingsEntry[],
  backupName: string,
): FilePlan {
  return withFileName(file, () => {
    const before = readSettings(file)
    const edit = (text: string, name: 'add' | 'remove') =>
      entries.reduce((edited, entry) => entry[name](edited), text)
    const text = edit(before.text, operation === 'install' ? 'add' : 'remove')
    const changes = entries.map((entry) => ({
      kind: entry.kind,
      file,
      ...actionOf(operation, entry, before.text),
    }))
    if (text === before.text) return { file, changes, before, text }
    checkWritable(before)

    // Had the file been there before us, it would have a backup. A plugin is ours in any case.
    const fresh = edit('', 'add')
    const isAllOurs =
      operation === 'uninstall' &&
      text === edit(fresh, 'remove') &&
      before.target === file &&
      (!existsSync(backupName) || entries.some(({ isWholeFile }) => isWholeFile))
    const needsBackup = !isAllOurs || before.text !== fresh
    const backup = needsBackup && before.bytes ? backupPath(backupName, before.bytes) : undefined
    return {
      file,
      changes: changes.map((change) => (backup && change.action !== 'none' ? { ...change, backup } : change)),
      before,
      text: isAllOurs ? undefined : text,
      backup,
    }
  })
}

function actionOf(
  operation: SetupOperation,
  entry: SettingsEntry,
  text: string,
): Pick<SettingsChange, 'action' | 'upgraded'> {
  const isPresent = entry.remove(text) !== text
  if (operation === 'uninstall') return { action: isPresent ? 'remove' : 'none' }
  if (entry.add(text) === text) return { action: 'none' }
  return isPresent
    ? { action: 'update', ...(entry.isOutdated?.(text) && { upgraded: true }) }
    : { action: 'add' }
}

export function applyPlans(plans: FilePlan[]): void {
  const due = plans.filter(({ before, text }) => text !== before.text)
  for (const { file, backup, before } of due) {
    const { bytes } = before
    if (backup && bytes) withFileName(file, () => writeBackup(backup, bytes))
  }
  for (const { file, before, text } of due)
    withFileName(file, () => (text === undefined ? rmSync(before.target) : replaceSettings(before, text)))
}

/** Runs `action`, and puts the file's name into whatever it throws. */
export function withFileName<T>(file: string, action: () => T): T {
  try {
    return action()
  } catch (cause) {
    const code = isA2AError(cause) ? cause.code : 'unwritable_file'
    throw new A2AError(code, `cannot change ${file}: ${errorMessage(cause)}`, { cause })
  }
}
