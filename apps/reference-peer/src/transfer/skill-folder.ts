import { lstat, mkdir, readdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { canonicalJson, isJsonObject, type JsonObject, maxNestingDepth, parseJson } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import { printableJson } from '../output.ts'
import { decodeText } from '../text-encoding.ts'

export const skillFile = 'SKILL.md'

/** Markdown cannot hold every packet, so the packet lies beside it, where no host loads it. */
const recordFile = 'packet.a2a'

/** Holds the packet that a skill was made from, and a digest of the two by which to know our own work. */
export type SkillRecord = { packet: JsonObject; digest: string }

// Git and editors change line ends, and that is no edit.
const digestFor = (packet: JsonObject, text: string): string =>
  digestOf([packet, text.replace(/\r\n?/g, '\n').trimEnd()])

export const isUneditedSkill = ({ packet, digest }: SkillRecord, text: string): boolean =>
  digest === digestFor(packet, text)

async function textOf(path: string): Promise<string> {
  // A link or a pipe is none of ours.
  return (await lstat(path)).isFile() ? decodeText(await readFile(path)) : ''
}

export async function readSkillRecord(folder: string): Promise<SkillRecord | undefined> {
  try {
    const record = parseJson(await textOf(join(folder, recordFile)), { maxDepth: maxNestingDepth + 1 })
    if (!isJsonObject(record) || !isJsonObject(record.packet) || typeof record.digest !== 'string')
      return undefined
    return { packet: record.packet, digest: record.digest }
  } catch {
    return undefined
  }
}

/** Removes a skill if it is as we wrote it. Other files stay. */
export async function removeSkill(folder: string): Promise<'removed' | 'absent' | 'not_ours'> {
  // We write no links, and what lies behind one is outside the folder that we were given.
  if (!(await lstat(folder)).isDirectory()) return 'not_ours'
  const names = await readdir(folder)
  if (!names.includes(skillFile) && !names.includes(recordFile)) return 'absent'
  const record = await readSkillRecord(folder)
  if (!record) return 'not_ours'
  if (names.includes(skillFile)) {
    if (!isUneditedSkill(record, await textOf(join(folder, skillFile)).catch(() => ''))) return 'not_ours'
    await rm(join(folder, skillFile))
  }
  await rm(join(folder, recordFile))
  if (names.every((name) => name === skillFile || name === recordFile)) await rmdir(folder)
  return 'removed'
}

/** Fails rather than replace a file. */
export async function writeSkill(folder: string, packet: JsonObject, text: string): Promise<void> {
  const record = canonicalJson({ packet, digest: digestFor(packet, text) })
  await mkdir(folder, { recursive: true })
  await writeFile(join(folder, recordFile), `${printableJson(record)}\n`, { flag: 'wx' })
  await writeFile(join(folder, skillFile), text, { flag: 'wx' })
}
