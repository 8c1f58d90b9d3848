import { readdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { A2AError, errorMessage } from '@a2a/core'
import type { FolderReader } from '@a2a/mcp-bridge'
import untildify from 'untildify'
import { type LoadedFolder, loadFolder } from './load-folder.ts'

/** Keeps a folder of packets loaded, and loads it again when a file in it changes. */
export class FolderCache {
  readonly #toolVersions: Record<string, string> | undefined
  #current: { fingerprint: string; folder: LoadedFolder } | undefined
  #queue: Promise<unknown> = Promise.resolve()

  constructor(toolVersions?: Record<string, string>) {
    this.#toolVersions = toolVersions
  }

  readonly read: FolderReader = (dir, use) =>
    this.#inTurn(async () => use(await this.#load(resolve(untildify(dir)))))

  close(): Promise<void> {
    return this.#inTurn(() => this.#drop())
  }

  /** Runs one piece of work at a time, so that no reload closes a folder that is being searched. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work)
    this.#queue = done.catch(() => {})
    return done
  }

  async #load(dir: string): Promise<LoadedFolder> {
    const names = packetFilesIn(dir)
    const fingerprint = JSON.stringify([dir, names, names.map((name) => stampOf(join(dir, name)))])
    if (this.#current?.fingerprint !== fingerprint) {
      await this.#drop()
      this.#current = { fingerprint, folder: await loadFolder(dir, names, this.#toolVersions) }
    }
    return this.#current.folder
  }

  async #drop(): Promise<void> {
    const folder = this.#current?.folder
    this.#current = undefined
    await folder?.close()
  }
}

function packetFilesIn(dir: string): string[] {
  try {
    return readdirSync(dir)
      .filter((name) => name.endsWith('.json'))
      .sort()
  } catch (cause) {
    throw new A2AError('unreadable_folder', `cannot read A2A_EXPERIENCE_DIR: ${errorMessage(cause)}`, {
      cause,
    })
  }
}

function stampOf(path: string): number[] {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path)
    return [ino, size, mtimeMs, ctimeMs]
  } catch {
    // Loading it will name the cause.
    return []
  }
}
