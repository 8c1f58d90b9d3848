import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { systemErrorMessage } from './entry.ts'

export type FileFormat = 'packets' | 'markdown'

/** A file with no `format` was found in a folder, and is not one that we read. */
export type FoundFile = { path: string; format?: FileFormat; error?: string }

const skippedFolders = ['.git', 'node_modules']

function formatOf(path: string): FileFormat | undefined {
  const name = basename(path).toLowerCase()
  // macOS leaves one of these beside each file in an archive.
  if (name.startsWith('._')) return undefined
  if (/\.(?:json|jsonl|ndjson)$/.test(name)) return 'packets'
  return /\.(?:md|mdc|mdx|markdown)$|^\.(?:\w*rules|goosehints)$/.test(name) ? 'markdown' : undefined
}

/** Yields the files at and under `paths`, by name. The peer's own `home` holds no lessons to import. */
export async function* findFiles(paths: string[], home?: string): AsyncGenerator<FoundFile> {
  const visited = new Set(home === undefined ? [] : [await realpath(home)])

  async function* under(folder: string): AsyncGenerator<FoundFile> {
    const real = await realpath(folder)
    if (visited.has(real)) return
    visited.add(real)
    for (const name of (await readdir(folder)).sort()) {
      if (skippedFolders.includes(name)) continue
      const path = join(folder, name)
      const format = formatOf(name)
      try {
        const stats = await stat(path)
        if (stats.isDirectory()) yield* under(path)
        // Opening a pipe would wait for ever.
        else yield { path, format: stats.isFile() ? format : undefined }
      } catch (error) {
        const isDeadLink = ['ENOENT', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')
        yield isDeadLink && !format ? { path } : { path, error: systemErrorMessage(error) }
      }
    }
  }

  for (const path of paths) {
    try {
      if (path !== '-' && (await stat(path)).isDirectory()) yield* under(path)
      else yield { path, format: formatOf(path) ?? (/\.txt$/i.test(path) ? 'markdown' : 'packets') }
    } catch (error) {
      yield { path, error: systemErrorMessage(error) }
    }
  }
}
