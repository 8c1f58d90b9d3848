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
  backup?: string
}

/** `text` is `undefined` if the file is to go. */
export type PlannedChange = { change: SettingsChange; before: SettingsFile; text: string | undefined }

/** Writes nothing, so that one bad file stops the whole before anything has changed. */
export function planChange(
  operation: SetupOperation,
  entry: SettingsEntry,
  backupName: string,
): PlannedChange {
  const { kind, file } = entry
  return withFileName(file, () => {
    const before = readSettings(file)
    const text = operation === 'install' ? entry.add(before.text) : entry.remove(before.text)
    if (text === before.text) return { change: { kind, file, action: 'none' }, before, text }
    checkWritable(before)

    const backup = before.bytes && backupPath(backupName, before.bytes)
    if (operation === 'install') {
      const action = entry.remove(before.text) === before.text ? 'add' : 'update'
      return { change: { kind, file, action, ...(backup && { backup }) }, before, text }
    }
    // Had the file been there before us, it would have a backup.
    const fresh = entry.add('')
    const isAllOurs = text === entry.remove(fresh) && before.target === file && !existsSync(backupName)
    const needsBackup = !isAllOurs || before.text !== fresh
    return {
      change: { kind, file, action: 'remove', ...(needsBackup && { backup }) },
      before,
      text: isAllOurs ? undefined : text,
    }
  })
}

export function applyChanges(steps: PlannedChange[]): void {
  const due = steps.filter(({ change }) => change.action !== 'none')
  for (const { change, before } of due) {
    const [{ backup }, { bytes }] = [change, before]
    if (backup && bytes) withFileName(change.file, () => writeBackup(backup, bytes))
  }
  for (const { change, before, text } of due)
    withFileName(change.file, () =>
      text === undefined ? rmSync(before.target) : replaceSettings(before, text),
    )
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
