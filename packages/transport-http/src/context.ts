import { canonicalJson, type JsonObject, tryParseObject } from '@a2a/core'

/** This limits the A2A-Context header, because common proxies allow 8 KiB for one header line. */
export const maxContextBytes = 8000

export const encodeContext = (context: JsonObject): string =>
  Buffer.from(canonicalJson(context)).toString('base64url')

export function decodeContext(header: string): JsonObject | undefined {
  const bytes = Buffer.from(header, 'base64url')
  // Node skips whatever is not base64.
  return bytes.toString('base64url') === header ? tryParseObject(bytes) : undefined
}
