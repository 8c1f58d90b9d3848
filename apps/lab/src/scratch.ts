import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createPeer, type Peer, type PeerOptions } from '@a2a/peer'

export const makeScratchFolder = (): string => realpathSync(mkdtempSync(join(tmpdir(), 'a2a-lab-')))

export const removeFolder = (folder: string): void => rmSync(folder, { recursive: true, force: true })

export async function withScratchFolder<T>(use: (folder: string) => Promise<T> | T): Promise<T> {
  const folder = makeScratchFolder()
  try {
    return await use(folder)
  } finally {
    removeFolder(folder)
  }
}

/** Without a `home` in the options, the peer's store is a throwaway one too. */
export async function withPeer<T>(options: PeerOptions, use: (peer: Peer) => Promise<T>): Promise<T> {
  const peer = await createPeer(options)
  return use(peer).finally(() => peer.close())
}
