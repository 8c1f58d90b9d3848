import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { A2AError, decodeText, errorMessage, isJsonObject, type JsonObject, parseJson } from '@a2a/core'

const plainCauses: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
}

/** Runs `read`, and turns whatever it throws into one line that names the file. */
async function reading<T>(path: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read()
  } catch (cause) {
    const why = plainCauses[(cause as NodeJS.ErrnoException).code ?? ''] ?? errorMessage(cause)
    throw new A2AError('unreadable_file', `cannot read ${path === '-' ? 'standard input' : path}: ${why}`, {
      cause,
    })
  }
}

/** `-` is standard input. */
export function readText(path: string): Promise<string> {
  return reading(path, async () => decodeText(await (path === '-' ? buffer(process.stdin) : readFile(path))))
}

export async function readJsonObject(path: string): Promise<JsonObject> {
  const text = await readText(path)
  return reading(path, async () => {
    const value = parseJson(text)
    if (!isJsonObject(value)) throw new Error('it must hold one JSON object')
    return value
  })
}
