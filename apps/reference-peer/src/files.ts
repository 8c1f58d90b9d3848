import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { A2AError, errorMessage, isJsonObject, type JsonObject, parseJson } from '@a2a/core'
import untildify from 'untildify'
import { decodeText } from './text-encoding.ts'

const plainCauses: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
}

const plainCause = (error: unknown): string =>
  plainCauses[(error as NodeJS.ErrnoException).code ?? ''] ?? errorMessage(error)

export const displayPath = (path: string): string => (path === '-' ? 'standard input' : path)

/** Runs `read`, and turns whatever it throws into one line that names the file. */
export async function withReadErrors<T>(path: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read()
  } catch (cause) {
    throw new A2AError('unreadable_file', `cannot read ${displayPath(path)}: ${plainCause(cause)}`, { cause })
  }
}

/** `-` is standard input. A path from a host's settings has passed no shell, so `~` is expanded here. */
export function readText(path: string): Promise<string> {
  return withReadErrors(path, async () =>
    decodeText(await (path === '-' ? buffer(process.stdin) : readFile(untildify(path)))),
  )
}

/** An empty secret would turn signing off or pick another store, which nobody who names a file wants. */
export async function readSecretFile(path: string, what: 'key' | 'URL'): Promise<string> {
  const secret = (await readText(path)).trim()
  if (secret === '') throw new A2AError('unreadable_file', `${path} holds no ${what}`)
  return secret
}

export async function writeText(path: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, text)
  } catch (cause) {
    throw new A2AError('unwritable_file', `cannot write ${path}: ${plainCause(cause)}`, { cause })
  }
}

export async function readJsonObject(path: string): Promise<JsonObject> {
  const text = await readText(path)
  return withReadErrors(path, async () => {
    const value = parseJson(text)
    if (!isJsonObject(value)) throw new Error('it must hold one JSON object')
    return value
  })
}
