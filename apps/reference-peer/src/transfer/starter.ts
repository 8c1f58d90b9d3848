import { isJsonObject } from '@a2a/core'
import type { Entry } from './entry.ts'
import { inProject } from './read-file.ts'

/** The build embeds the packets in a chunk of their own, since a bundled CLI has no path to their folder. */
export async function readStarter(project?: string): Promise<Entry[]> {
  const corpus = await import('../../corpus/packets.json', { with: { type: 'json' } })
  const packets: unknown[] = corpus.default
  return packets
    .filter(isJsonObject)
    .map((packet) => inProject({ line: null, packet, size: JSON.stringify(packet).length }, project))
}
