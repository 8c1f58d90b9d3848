import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import {
  A2AError,
  abbreviate,
  checkContent,
  errorMessage,
  type JsonObject,
  maxBodyBytes,
  packetRefOf,
  type ScreenRefusal,
  unknownRef,
} from '@a2a/core'
import type { PacketFolder } from '@a2a/mcp-bridge'
import { createPeer, optionalMethods, type Peer } from '@a2a/peer'
import { readJsonObject } from '../files.ts'
import { printStderr } from '../output.ts'

export type LoadedFolder = PacketFolder & { close(): Promise<void> }
type Blocked = PacketFolder['blocked'][number]

/** Files that are read together share a commit, and each takes a file descriptor. */
const filesAtOnce = 100

/** Loads the named files into a throwaway peer, so that nothing of them reaches the user's home. */
export async function loadFolder(
  dir: string,
  names: string[],
  toolVersions?: Record<string, string>,
): Promise<LoadedFolder> {
  const peer = await createPeer({ toolVersions, optionalMethods: [...optionalMethods] })
  const unreadable: string[] = []
  const blocked: Blocked[] = []

  for (let start = 0; start < names.length; start += filesAtOnce) {
    const batch = names.slice(start, start + filesAtOnce)
    // Files are read first and then added in order, so that of two files with one id the same one always wins.
    const reads = batch.map((name) => readPacket(join(dir, name)))
    await Promise.allSettled(reads)
    const outcomes = await Promise.allSettled(reads.map(async (read) => add(peer, await read)))
    for (const [index, outcome] of outcomes.entries()) {
      const name = batch[index] as string
      if (outcome.status === 'rejected') {
        unreadable.push(name)
        printStderr(`a2a: skipped ${name}: ${errorMessage(outcome.reason)}`)
      } else if (outcome.value) blocked.push(outcome.value)
    }
  }
  const packets = names.length - unreadable.length
  return { lessons: peer, dir, packets, unreadable, blocked, close: () => peer.close() }
}

async function readPacket(path: string): Promise<JsonObject> {
  const file = await stat(path)
  // Reading a named pipe would never end.
  if (!file.isFile()) throw new A2AError('unreadable_file', 'it is not a file')
  if (file.size > maxBodyBytes) throw new A2AError('unreadable_file', `it is over ${maxBodyBytes} bytes`)
  return readJsonObject(path)
}

/** Gives the reason if the packet will not be served. */
async function add(peer: Peer, packet: JsonObject): Promise<Blocked | undefined> {
  const flagged = checkContent(packet)
  if (flagged) return withoutItsWords(packetRefOf(packet), flagged)
  const { lesson, isUnreviewed } = await peer.importPacket(packet)
  // The operator chose this folder, and nothing in it is stored or passed on.
  const { id, status, reason = status } = isUnreviewed ? await peer.approve(lesson.delta_id) : lesson
  return status === 'active' ? undefined : { id: abbreviate(id), reason }
}

/** The screen's own reason quotes the directive, which would hand it to the model after all. */
function withoutItsWords(id: string, { findings, detail }: ScreenRefusal): Blocked {
  const rules = new Set(findings.map(({ rule }) => rule))
  return {
    id: checkContent({ content: { id } }) ? unknownRef : abbreviate(id),
    // With no finding, the screen ran out of budget, and its detail quotes nothing.
    reason: `content_policy: ${rules.size > 0 ? `directive pattern(s) in content: ${[...rules].join(', ')}` : detail}`,
  }
}
