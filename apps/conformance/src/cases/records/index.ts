import type { Case } from '../case.ts'
import { decisionCases } from './decisions.ts'
import { logCases } from './log.ts'

/** The other profiles' refusals are the kind of flood that a peer may fold (EXT-RECORD-5). */
export const recordCases: Case[] = [...decisionCases, ...logCases].map((each) => ({
  ...each,
  goesFirst: true,
}))
