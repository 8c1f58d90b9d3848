import { A2AError, isUsableString, type JsonObject } from '@a2a/core'
import { oneLine } from '../one-line.ts'
import { describeReply, type PeerReply, readObject } from './check-reply.ts'
import { protocolViolation } from './deliver.ts'

/** Reads the value from the verified reply to a call. */
export function readCallReply(url: URL, reply: PeerReply): JsonObject {
  const value = objectIn(url, reply)
  const { status, packet_ref, reason } = value
  if (status === 'rejected' && packet_ref !== undefined && isUsableString(reason)) {
    throw new A2AError('refused', oneLine(reason, 500))
  }
  if (reply.status !== 200) throw protocolViolation(url, `HTTP ${reply.status} without a rejection`)
  return value
}

export function readDocument(url: URL, reply: PeerReply): JsonObject {
  if (reply.status !== 200) throw protocolViolation(url, `unexpected ${describeReply(reply)}`)
  return objectIn(url, reply)
}

function objectIn(url: URL, reply: PeerReply): JsonObject {
  const { object, violation } = readObject(reply)
  if (object === undefined) throw protocolViolation(url, oneLine(violation, 300))
  return object
}
