import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { A2AError } from '@a2a/core'
import { decodeText, hasUtf8Bom } from '../text-encoding.ts'

export type SettingsFile = {
  /** This is the file's path once symbolic links are followed. */
  target: string
  /** This is `undefined` if there is no such file yet. */
  bytes: Buffer | undefined
  text: string
}

/** Settings often hold other servers' keys. */
const ownerOnly = 0o600

export function readSettings(path: string): SettingsFile {
  const bytes = bytesOf(path)
  return { target: targetOf(path), bytes, text: bytes ? decodeText(bytes) : '' }
}

/** A rename would replace a read-only file without complaint. */
export function checkWritable({ target, bytes }: SettingsFile): void {
  if (bytes) fs.accessSync(target, fs.constants.W_OK)
  let folder = dirname(target)
  while (!fs.existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder)
  fs.accessSync(folder, fs.constants.W_OK)
}

/** Returns the first of `name`, `name.2` and so on that is free or holds these very bytes. */
export function backupPath(name: string, bytes: Buffer): string {
  for (let number = 1; ; number++) {
    const path = number === 1 ? name : `${name}.${number}`
    if (bytesOf(path)?.equals(bytes) ?? true) return path
  }
}

export function writeBackup(path: string, bytes: Buffer): void {
  if (fs.existsSync(path)) return
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  fs.writeFileSync(path, bytes, { flag: 'wx', mode: ownerOnly, flush: true })
}

/** The host sees the old file or the new, never a part. The new one is UTF-8, as the hosts expect. */
export function replaceSettings({ target, bytes }: SettingsFile, text: string): void {
  const mark = bytes && hasUtf8Bom(bytes) ? '\ufeff' : ''
  const draft = `${target}.${randomUUID()}.tmp`
  fs.mkdirSync(dirname(target), { recursive: true })
  try {
    fs.writeFileSync(draft, mark + text, { flag: 'wx', mode: ownerOnly, flush: true })
    if (bytes) {
      const { mode, uid, gid } = fs.statSync(target)
      if (process.getuid?.() === 0) fs.chownSync(draft, uid, gid)
      fs.chmodSync(draft, mode)
    }
    // A running host writes to some of these files too.
    const current = bytesOf(target)
    if (bytes ? !current?.equals(bytes) : current)
      throw new A2AError('settings_changed', 'another program has just changed it; try again')
    fs.renameSync(draft, target)
  } finally {
    fs.rmSync(draft, { force: true })
  }
}

/** Returns the same path for every name of one file, even of a file that is yet to be made. */
export function realPathOf(path: string): string {
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync(path)
  const target = targetOf(resolve(path))
  return dirname(target) === target ? target : join(realPathOf(dirname(target)), basename(target))
}

function bytesOf(path: string): Buffer | undefined {
  return fs.statSync(path, { throwIfNoEntry: false }) && fs.readFileSync(path)
}

/** Unlike `realpath`, this follows a link to a file that is yet to be made. */
function targetOf(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path
  return targetOf(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)))
}
