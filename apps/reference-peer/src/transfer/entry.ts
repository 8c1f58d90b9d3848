import { getSystemErrorMap } from 'node:util'
import { errorMessage, type JsonObject } from '@a2a/core'

/** `line` counts from 1, and is `null` for a file as a whole. */
export type Place = { line: number | null }

export type Candidate = Place & {
  packet: JsonObject
  /** This is roughly the memory that the packet takes. */
  size: number
  /** Its id is a digest of what it says, so a lesson with that id is the same lesson. */
  hasDerivedId?: boolean
  /** For an edited skill, this is the id of the lesson that it was exported from. */
  editOf?: string
}
export type Failure = Place & { error: string }
export type Warning = Place & { warning: string }

/** Reading a file yields packets, failures and warnings. */
export type Entry = Candidate | Failure | Warning

/** Returns the system's own words, without the call and the path that Node adds. */
export function systemErrorMessage(error: unknown): string {
  const { errno = 0 } = error as NodeJS.ErrnoException
  return getSystemErrorMap().get(errno)?.[1] ?? errorMessage(error)
}
