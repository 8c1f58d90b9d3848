import type { IncomingMessage } from 'node:http'
import { maxBodyBytes, type Refusal } from '@a2a/core'
import type { RequestHead } from './head.ts'

export const invalidLength: Refusal = {
  code: 'payload_too_large',
  detail: 'missing or invalid Content-Length',
}

const tooLarge: Refusal = { code: 'payload_too_large', detail: `request body exceeds ${maxBodyBytes} bytes` }

/** Node's parser has already refused a length that is not digits, or that comes with Transfer-Encoding. */
export function checkLength({ method, headers }: RequestHead): Refusal | undefined {
  const length = headers['content-length']
  if (length !== undefined) return Number(length) <= maxBodyBytes ? undefined : tooLarge
  const isBodiless = method === 'GET' || method === 'HEAD'
  return isBodiless && headers['transfer-encoding'] === undefined ? undefined : invalidLength
}

/** Calls back once the whole body is in, and never if the request is cut short. Call `checkLength` first. */
export function readBody(request: IncomingMessage, onBody: (body: Uint8Array) => void): void {
  const length = Number(request.headers['content-length'])
  let body: Uint8Array | undefined
  let filled = 0
  request.on('data', (chunk: Uint8Array) => {
    if (chunk.length === length) {
      body = chunk
      return
    }
    // A list of chunks would cost a hundred times the body when it arrives a byte at a time.
    body ??= new Uint8Array(length)
    body.set(chunk, filled)
    filled += chunk.length
  })
  request.on('end', () => onBody(body ?? new Uint8Array()))
}
