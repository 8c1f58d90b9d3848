import { inParallel } from '../in-parallel.ts'
import type { Settings } from '../launch/command-line.ts'
import { contractMs } from '../launch/launch-peer.ts'
import { caseInfoOf, type Outcome, type Report, reportOf, secondsSince, type Verdict } from './outcome.ts'
import { type PeerHealth, PeerRunner } from './peer-runner.ts'
import type { ProfileCase } from './profiles.ts'
import { settingsFor, type Target, unmetNeed } from './target.ts'

export type RunOptions = { timeoutMs?: number; isolates?: boolean }

export const defaultTimeoutMs = 10_000
// The launch contract asks a peer to cope with two processes at once, and no more.
const maxProcesses = 2

type Group = { settings: Settings; cases: ProfileCase[] }

const ignoredSigterm: Outcome = {
  id: 'launch/stop',
  title: 'exits when it gets SIGTERM',
  profile: 'launch',
  cites: [],
  status: 'failed',
  failure: {
    expected: `an exit within ${contractMs / 1000} s of SIGTERM`,
    received: 'none, so it was killed',
  },
  seconds: contractMs / 1000,
}

/** Groups the cases that can share a process. Slow ones start first, so that their waiting overlaps the rest. */
function groupsOf(cases: ProfileCase[], target: Target, isolates: boolean): Group[] {
  const rank = ({ isSlow, goesFirst, isHeavy }: ProfileCase) =>
    isSlow ? -2 : goesFirst ? -1 : isHeavy ? 1 : 0
  const ordered = cases.toSorted((a, b) => rank(a) - rank(b))
  if ('url' in target) return [{ settings: target.settings, cases: ordered }]

  const groups = new Map<string, Group>()
  for (const testCase of ordered) {
    const settings = settingsFor(testCase.needs)
    const key = isolates || testCase.isSlow ? testCase.id : JSON.stringify(settings)
    groups.set(key, { settings, cases: [...(groups.get(key)?.cases ?? []), testCase] })
  }
  return [...groups.values()]
}

export async function runSuite(
  cases: ProfileCase[],
  target: Target,
  options: RunOptions = {},
): Promise<Report> {
  const { timeoutMs = defaultTimeoutMs, isolates = false } = options
  const runStartMs = performance.now()
  const health: PeerHealth = { hopeless: new Map(), losses: 0, ignoredSigterm: false }
  const outcomes = new Map<ProfileCase, Outcome>()

  await inParallel(groupsOf(cases, target, isolates), maxProcesses, async (group) => {
    const runner = new PeerRunner(target, group.settings, timeoutMs, health)
    try {
      for (const testCase of group.cases) {
        const startMs = performance.now()
        const reason = unmetNeed(testCase.needs, group.settings)
        const verdict: Verdict = reason ? { status: 'skipped', reason } : await runner.run(testCase)
        const death = await runner.checkAlive()
        const final = verdict.status === 'failed' ? verdict : (death ?? verdict)
        outcomes.set(testCase, { ...caseInfoOf(testCase), ...final, seconds: secondsSince(startMs) })
      }
    } finally {
      await runner.close()
    }
  })

  const inOrder = cases.flatMap((testCase) => outcomes.get(testCase) ?? [])
  return reportOf(health.ignoredSigterm ? [...inOrder, ignoredSigterm] : inOrder, secondsSince(runStartMs))
}
