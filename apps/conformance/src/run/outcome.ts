import type { Failure } from '../client/peer-client.ts'
import type { ProfileCase } from './profiles.ts'

export type CaseInfo = Pick<ProfileCase, 'id' | 'title' | 'profile' | 'cites' | 'upstream'>

export type Verdict =
  { status: 'passed' } | { status: 'skipped'; reason: string } | { status: 'failed'; failure: Failure }

export type Outcome = CaseInfo & Verdict & { seconds: number }

export type Report = {
  /** Nothing failed, and at least one case ran. */
  ok: boolean
  passed: number
  failed: number
  skipped: number
  seconds: number
  cases: Outcome[]
}

export function caseInfoOf({ id, title, profile, cites, upstream }: CaseInfo): CaseInfo {
  return { id, title, profile, cites, upstream }
}

export const secondsSince = (startMs: number) => Math.round(performance.now() - startMs) / 1000

export function reportOf(cases: Outcome[], seconds: number): Report {
  const count = (status: Verdict['status']) => cases.filter((outcome) => outcome.status === status).length
  const [passed, failed, skipped] = [count('passed'), count('failed'), count('skipped')]
  return { ok: failed === 0 && passed > 0, passed, failed, skipped, seconds, cases }
}
