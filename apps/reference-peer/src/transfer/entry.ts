import { getSystemErrorMap } from 'node:util'
import { errorMessage, type JsonObject } from '@a2a/core'

/** `line` counts from 1, and is `null` for a file as a whole. */
export type LinePosition = { line: number | null }

export type FoundPacket = LinePosition & {
  packet: JsonObject
  /** This is roughly the memory that the packet takes. */
  size: number
  /** Its id is a digest of what it says, so a lesson with that id is the same lesson. */
  hasDerivedId?: boolean
  /** For an edited skill, this is the id of the lesson that it was exported from. */
  editOf?: string
}
/** `syntaxError` is set if the text is not JSON, and says why without the words that introduce it in `error`. */
export type ReadFailure = LinePosition & { error: string; syntaxError?: string }
export type ReadWarning = LinePosition & { warning: string }

export type ReadResult = FoundPacket | ReadFailure | ReadWarning

/** Returns the system's own words, without the call and the path that Node adds. */
export function systemErrorMessage(error: unknown): string {
  const { errno = 0 } = error as NodeJS.ErrnoException
  return getSystemErrorMap().get(errno)?.[1] ?? errorMessage(error)
}
