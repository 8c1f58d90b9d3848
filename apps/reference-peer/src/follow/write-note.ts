import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { basename, join, sep } from 'node:path'
import {
  A2AError,
  abbreviate,
  type ExperiencePacket,
  errorMessage,
  headlineOf,
  isServedIn,
  projectForLesson,
  redactForSharing,
} from '@a2a/core'
import type { FollowedFolder, Lesson, Peer } from '@a2a/peer'
import { stringify } from 'yaml'
import { readNote } from '../notes/read-note.ts'
import { asEntry } from '../transfer/read-note-file.ts'
import { catchUp } from './catch-up.ts'
import { isInside, realFolder } from './folder-path.ts'

export type NoteTarget = { folder: FollowedFolder; directory: string }

/** @throws A2AError `usage` unless `path` is in a followed folder. */
export async function targetAt(peer: Pick<Peer, 'notes'>, path: string): Promise<NoteTarget> {
  const directory = realFolder(path)
  const folder = (await peer.notes.followed()).find((known) => isInside(known.path, join(directory, sep)))
  if (folder) return { folder, directory }
  throw new A2AError('usage', `${path} is not in a followed folder; run "a2a follow ${path}" first`)
}

/** Finds the folder that takes what is learned in a project. A project's own folder goes before one for every project. */
export async function targetFor(
  peer: Pick<Peer, 'notes'>,
  project: () => string | undefined,
): Promise<NoteTarget | undefined> {
  const folders = (await peer.notes.followed()).filter(({ writes_from }) => writes_from !== undefined)
  const folder =
    folders.find(({ writes_from }) => writes_from !== '*' && isServedIn(writes_from, project())) ??
    folders.find(({ writes_from }) => writes_from === '*')
  return folder && { folder, directory: folder.path }
}

/**
 * Writes an active lesson as a note, which is its truth from then on, and returns the note's path. Private details are left
 * out, since the file is meant to be committed.
 */
export async function writeNote(
  peer: Pick<Peer, 'notes' | 'show'>,
  lesson: Lesson,
  { folder, directory }: NoteTarget,
  redaction: { privateDomains?: string[] },
): Promise<string | undefined> {
  if (lesson.status !== 'active') return undefined
  const written = (await peer.show(lesson.delta_id)).sources.find(({ path }) => isInside(folder.path, path))
  if (written) return written.path

  const packet = redactForSharing(lesson.packet, redaction).value
  const path = join(directory, fileNameOf(packet))
  const entriesOf = (text: string) =>
    readNote(text, { name: basename(path), project: folder.project && projectForLesson(folder.project) })
      .entries
  const plain = noteText(packet, lesson.origin, { fencesFix: false })
  // A fix that holds headings, or comments that look like them, would not be read back as it was written.
  const [first, another] = entriesOf(plain).map(asEntry)
  const isReadBack = another === undefined && first?.packet.content.fix === String(packet.content.fix).trim()
  const text = isReadBack ? plain : noteText(packet, lesson.origin, { fencesFix: true })
  try {
    if (!existsSync(folder.path)) throw new Error('the followed folder is missing')
    await mkdir(directory, { recursive: true })
    // The source comes first, or another process could read the file as a second lesson.
    for (const { packet } of entriesOf(text))
      await peer.notes.addSource({
        path,
        entry_id: String(packet.id),
        delta_id: lesson.delta_id,
        line: null,
        is_followed: true,
      })
    // A colleague may have learned the same lesson, and have committed its note.
    if (!existsSync(path)) await writeFile(path, text, { flag: 'wx' })
  } catch (cause) {
    throw new A2AError(
      'unwritable_file',
      `${lesson.id} is stored, but ${path} cannot be written: ${errorMessage(cause)}`,
      { cause },
    )
  }
  await catchUp(peer, undefined)
  return path
}

const titleOf = ({ content }: ExperiencePacket): string =>
  abbreviate((headlineOf(content) ?? 'A lesson').replace(/\s+/g, ' '), 100)

function fileNameOf(packet: ExperiencePacket): string {
  const words =
    titleOf(packet)
      .toLowerCase()
      .match(/[\p{L}\p{N}]{1,20}/gu) ?? []
  return `${[...words.slice(0, 6), packet.id.slice(-6)].join('-').slice(-70)}.md`
}

function noteText(
  packet: ExperiencePacket,
  origin: Lesson['origin'],
  { fencesFix }: { fencesFix: boolean },
): string {
  const { type, absorption, expiry, content } = packet
  const fields = {
    title: titleOf(packet),
    type: type === 'failure_mode' ? undefined : type,
    tags: content.tags,
    target: absorption.target,
    expiry,
    only_in_project: content.only_in_project,
    recorded_by: origin === 'recorded' ? 'model' : undefined,
  }
  const fix = String(content.fix)
  const sections = ['## Problem', fenced(String(content.problem)), '## Fix', fencesFix ? fenced(fix) : fix]
  return `---\n${stringify(fields, { lineWidth: 0 })}---\n\n${sections.join('\n\n')}\n`
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}text\n${text}\n${fence}`
}
