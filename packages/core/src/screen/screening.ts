import type { Refusal } from '../refusal.ts'
import type { DirectiveClass } from './patterns.ts'

export type Finding = {
  rule: DirectiveClass
  /** Where the words begin, as in `content.steps.2` or `offered_packet.absorption.hint`. */
  path: string
  /** The words as they stand in the message, disguise and all, cut with an ellipsis if long. */
  words: string
  isDoubtful: boolean
}

export type Screening = Refusal & {
  /** Nothing found is plainly aimed at the receiver, so a standalone packet may be held for review. */
  isDoubtful: boolean
  findings: Finding[]
}
