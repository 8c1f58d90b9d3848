import { isDeepStrictEqual } from 'node:util'
import type { RecordClaims } from '@a2a/audit'
import { describeChain, thumbprintUri } from '@a2a/authority'
import { recordsIn, reportClaim, type VerifiedLog } from './evidence.ts'
import { type OperatorName, route } from './operators.ts'

export type Evidence = {
  workflow: string
  logs: Record<OperatorName, VerifiedLog>
  /** This is the user's log as it stood before its store was deleted. */
  lostLog: VerifiedLog
  /** This is the refusal as the third party read it, if there was one. */
  refusal?: RecordClaims
  /** The airline was handed this chain. Records hold only its hashes. */
  lastChain: string
}

const actions = ['plan', 'arrange', 'book', 'pay', 'ticket']

export function checkClaims(evidence: Evidence): void {
  for (const judgePart of [judgeHops, judgeSubtask, judgeConsent, judgeResumption, judgeReturn])
    judgePart(evidence)

  const logs = Object.values(evidence.logs)
  const kept = logs.reduce((sum, { promises }) => sum + (promises?.counts.kept ?? 0), 0)
  const made = logs.flatMap((log) => recordsIn(log, { outcome: 'admitted' })).length
  reportClaim(
    made > 0 && kept === made,
    `${kept} of ${made} promises ended in a signed outcome by their deadline`,
  )
}

function judgeHops({ workflow, logs, lastChain }: Evidence): void {
  const root = thumbprintUri(logs.user.issuer)
  route.forEach((name, index) => {
    const [done] = recordsIn(logs[name], { outcome: 'completed', action: actions[index], workflow })
    const asker = route[index - 1] ?? 'user'
    reportClaim(
      done?.authority?.root === root && done.asker === logs[asker].issuer,
      `Hop ${index + 1}: ${name} completed "${actions[index]}" for ${asker}, under the user's root`,
    )
  })

  const { hops, problem } = describeChain(lastChain)
  const [returned] = recordsIn(logs.user, { outcome: 'admitted', workflow })
  const isTheChainShown = isDeepStrictEqual(
    hops.map(({ hash }) => hash),
    returned?.authority?.chain,
  )
  const sizes = hops.slice(1).map((hop) => Object.keys(hop.actions).length)
  const narrows = sizes.every((size, index) => size < (sizes[index - 1] ?? Number.POSITIVE_INFINITY))
  reportClaim(
    isTheChainShown && problem === undefined && sizes.length === route.length && narrows,
    `The grants narrowed from hop to hop: ${sizes.join(', ')} actions`,
  )
}

function judgeSubtask({ workflow, logs: { agency, fares } }: Evidence): void {
  const [done] = recordsIn(fares, { outcome: 'completed', action: 'quote', workflow })
  const child = recordsIn(agency, { reason: 'grant_delegated', workflow }).find(
    ({ authority }) => authority?.holder === fares.issuer,
  )
  reportClaim(
    done?.asker === agency.issuer &&
      child !== undefined &&
      child.authority?.chain.at(-2) === done.authority?.grant,
    "The agency spawned a subtask: fares got a child of the agency's grant, and completed it in the same workflow",
  )
}

function judgeConsent({ workflow, logs: { booker, payments }, lostLog, refusal }: Evidence): void {
  const isAtHopFour = refusal?.issuer === payments.issuer && refusal.asker === booker.issuer
  reportClaim(
    isAtHopFour &&
      refusal.outcome === 'deny' &&
      refusal.reason === 'consent_required' &&
      refusal.authority?.workflow === workflow,
    'Hop 4 refused a step outside the scope, and two verifiers accepted that record with only its public keys',
  )

  const consents = recordsIn(lostLog, { reason: 'consent_given', workflow })
  const [admitted] = recordsIn(payments, { outcome: 'admitted', workflow })
  const isSameRequest = admitted !== undefined && admitted.request === refusal?.request
  reportClaim(
    consents.length === 1 && isSameRequest && admitted.authority?.grant === consents[0]?.authority?.grant,
    'The user consented once, and hop 4 admitted the very same request under that consent',
  )
}

function judgeResumption({ workflow, logs: { airline } }: Evidence): void {
  const records = recordsIn(airline, { action: 'ticket', workflow })
  const outcomes = records.map(({ outcome }) => outcome).join(', ')
  const isOnePromise = new Set(records.map(({ commitment }) => commitment?.id)).size === 1
  reportClaim(
    isOnePromise && outcomes === 'admitted, started, resumed, completed',
    `The killed worker's job needed no new admission: ${outcomes}`,
  )

  const { reason, commitment } = records.find(({ outcome }) => outcome === 'resumed') ?? {}
  const { attempt, inherited = [] } = commitment ?? {}
  reportClaim(
    reason === 'progress_discarded' && inherited.includes('commitment') && inherited.includes('grant'),
    `Attempt ${attempt} says what it inherited: ${inherited.join(', ')}; and what it did not: ${reason}`,
  )
}

function judgeReturn({ workflow, logs: { user, airline }, lostLog }: Evidence): void {
  const [epoch, ...others] = user.epochs
  const [first] = recordsIn(user, { workflow })
  const isNewLog =
    others.length === 0 && epoch?.reason === 'new_log' && epoch.epoch !== lostLog.epochs[0]?.epoch
  reportClaim(
    user.issuer === lostLog.issuer && isNewLog && first?.outcome === 'admitted',
    'The user came back with the same key and a new log, which knew nothing of the workflow',
  )

  const [issued] = recordsIn(lostLog, { reason: 'grant_issued', workflow })
  const [done] = recordsIn(user, { outcome: 'completed', action: 'deliver', workflow })
  const isOwnRoot =
    done?.authority?.root === thumbprintUri(user.issuer) &&
    done.authority.chain[0] === issued?.authority?.grant
  reportClaim(
    isOwnRoot && done.asker === airline.issuer,
    'It took the work back from the airline as its own, by the root at the head of the chain',
  )
}
