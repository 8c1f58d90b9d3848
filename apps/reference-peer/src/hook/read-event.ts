import { A2AError, isJsonObject, type JsonObject } from '@a2a/core'
import { decodeText } from '../text-encoding.ts'

/** JSON's escapes can make the event of a coloured log much larger than the log. */
const maxEventBytes = 16 * 1024 * 1024

export async function readEvent(): Promise<JsonObject> {
  const chunks: Buffer[] = []
  let size = 0
  // Read to the end even past the limit, or the host would find its pipe broken.
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size <= maxEventBytes) chunks.push(chunk)
  }
  if (size > maxEventBytes) throw new A2AError('invalid_event', `the event is over ${maxEventBytes} bytes`)

  const event: unknown = JSON.parse(decodeText(Buffer.concat(chunks)))
  if (!isJsonObject(event)) throw new A2AError('invalid_event', 'the event must be a JSON object')
  return event
}
