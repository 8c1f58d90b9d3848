import {
  canonicalJson,
  checkContent,
  checkHardGate,
  checkVersion,
  type JsonObject,
  maxBodyBytes,
  messageKind,
  type Refusal,
  type ValidMessage,
  validateMessage,
} from '@a2a/core'
import { type MessageProblem, messageProblem } from './problem.ts'

const refused = ({ code, detail = '' }: Refusal, path: string): MessageProblem =>
  messageProblem('error', code, detail, path)

/** Makes those of a receiver's checks that need no key, setting or store. `valid` is set if the schema holds. */
export function checkMessage(message: JsonObject): { faults: MessageProblem[]; valid?: ValidMessage } {
  const bytes = Buffer.byteLength(canonicalJson(message))
  if (bytes > maxBodyBytes) {
    const detail = `it takes ${bytes} bytes, and a message holds at most ${maxBodyBytes}`
    return { faults: [refused({ code: 'payload_too_large', detail }, '')] }
  }
  // The schemas say nothing of another version.
  const version = checkVersion(message)
  if (version) return { faults: [refused(version, 'version')] }

  const faults: MessageProblem[] = []
  const checked = validateMessage(message)
  const flagged = checkContent(message)
  if (flagged) {
    const isHeld = flagged.isDoubtful && messageKind(message) === 'packet'
    const detail = `would be ${isHeld ? 'held for review' : 'rejected'}: ${flagged.detail}`
    faults.push(messageProblem(isHeld ? 'warning' : 'error', flagged.code, detail, flagged.findings[0]?.path))
  }
  const violation = messageKind(message) === 'result' && checkHardGate(message)
  if (violation) faults.push(refused(violation, 'status'))
  if (!checked.refusal) return { faults, valid: checked }

  const [, field = '', detail = checked.refusal.detail] =
    /^(.*?): (.*)$/s.exec(checked.refusal.detail ?? '') ?? []
  const path = field === '(root)' ? '' : field.replaceAll('/', '.')
  return { faults: [...faults, refused({ ...checked.refusal, detail }, path)] }
}
