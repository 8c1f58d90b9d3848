import { createHmac, randomBytes, randomUUID } from 'node:crypto'
import { canonicalJson, type JsonObject } from '@a2a/core'
import type { Report } from '../reports.ts'

const packetBytes = 1024

/** Makes distinct signed packets of 1 KB from real text, each with a fresh nonce. */
export function packetMaker(reports: Report[], signKey: string): () => JsonObject {
  const text = reports.map((report) => report.text).join('\n')
  let offset = 0
  let count = 0

  return () => {
    const { title = '' } = reports[count++ % reports.length] ?? {}
    const content = { problem: title.slice(0, 200).toWellFormed(), fix: '' }
    const packet = {
      id: randomUUID(),
      type: 'failure_mode',
      content,
      absorption: { method: 'retrieval', target: `topic-${count % 100}` },
      nonce: `nonce-${randomBytes(16).toString('hex')}`,
      timestamp: Math.floor(Date.now() / 1000),
    }
    const length = packetBytes - JSON.stringify(packet).length - signatureBytes
    offset = (offset + length + 1) % (text.length - packetBytes)
    content.fix = text
      .slice(offset, offset + length)
      .toWellFormed()
      .replaceAll('\0', ' ')
    const value = createHmac('sha256', signKey).update(canonicalJson(packet)).digest('hex')
    return { ...packet, signature: { alg: 'hmac-sha256', value } }
  }
}

const signatureBytes = 108
