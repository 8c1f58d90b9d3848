import { type Store, trialKind } from '@a2a/absorption-store'
import { A2AError, type AbsorptionMethod, packetTypes } from '@a2a/core'
import { type Evaluator, resolveTrialRules, type Topic, type TrialRules } from '@a2a/gate'
import { type Policy, type Rule, rulesPolicy, validateConstraints } from '@a2a/negotiation'
import { type ClientOptions, normalBaseUrl } from '@a2a/transport-http'
import { checkRoots, type TrustedRoot } from './authority/roots.ts'
import type { JobHandler } from './jobs/job.ts'
import { defaultLimits, type Limits, maxHopLimit, unmeteredLimits } from './limits.ts'
import { peersNamedIn } from './network/names.ts'
import type { Observer } from './operation/observer.ts'

/** The methods that an operator may enable beside `prompt_injection` and `retrieval`. */
export const optionalMethods = ['trajectory_replay', 'local_adapter_hint'] as const

/** A pino logger fits. */
export type Logger = Record<'debug' | 'info' | 'warn' | 'error', (fields: object, message: string) => void>

export type TrialOptions = {
  /** Topics on which a candidate must do no harm, since its sender picks the one on which it must help. */
  guardTopics: Topic[]
  /** Default 2. */
  concurrency: number
  /** How long a reply waits for its trial. Default 20,000. */
  replyWaitMs: number
  /** How long a trial has from its turn, before its promise lapses. Default: a day. */
  deadlineMs: number
  /** With false, this peer runs only what its `trial()` asks for, and leaves the queue to others. Default true. */
  runsQueue: boolean
  rules: Partial<TrialRules>
}

/** What this peer tells others about itself, and holds to. */
export type ProfileOptions = {
  constraints: string[]
  /** The types or topics of lesson that it asks for. Empty asks for everything. */
  improvementPrefs: string[]
  /** The types that it sends. Default: all. */
  shareableTypes: string[]
  /** It asks only for lessons with one of these tags or targets. Empty asks for everything. */
  interestTags: string[]
}

export type SharingOptions = {
  /** How many hops our lessons may travel. Default 3. */
  hopLimit: number
  /** Whose lessons are passed on to whom, beyond invited peers to invited peers. `*` is any peer. */
  relay: { from: string; to: string }[]
  /** Tells peers that ask about our other peers that have an address. Default false. */
  introduce: boolean
  /** How often `syncInBackground` pulls from each peer. Default 30. */
  intervalSeconds: number
}

/** Either one turns negotiation on. With both, `policy` decides what the rules would ask the operator. */
export type NegotiationOptions = { rules?: Rule[]; policy?: Policy }

export type RetentionOptions = {
  /** How long a rejected lesson keeps its content, and an ended job its input and result. Default 30. */
  rejectedDays: number
}

export type PeerOptions = {
  /** The folder that holds the store. With none of this, `databaseUrl` and `store`, nothing outlives `close()`. */
  home?: string
  /** Keeps the store and the key in this PostgreSQL database, which replicas can share. It needs the package `pg`. */
  databaseUrl?: string
  /** An open store, with its key, to use in place of the home's. Closing it is left to the caller. */
  store?: Store
  /** The shared HMAC key. With one, every message must be signed, and every reply is. */
  signKey?: string
  /** Turns on the replay check, with this much allowed between a message's timestamp and now. */
  replayWindowSeconds?: number
  /** The address at which others reach this peer, such as that of its proxy. It turns anonymous senders away. */
  publicUrl?: string
  profile?: Partial<ProfileOptions>
  sharing?: Partial<SharingOptions>
  /** Constraints that no negotiation can change. */
  coreConstraints?: string[]
  negotiation?: NegotiationOptions
  /** With any, every offer, proposal, report, job and reading of the feed needs a grant from one of them, or from this peer. */
  trustedRoots?: TrustedRoot[]
  /** The long work that this peer does for others, by the name of its action. */
  jobs?: Record<string, JobHandler>
  optionalMethods?: (typeof optionalMethods)[number][]
  /** The versions of the tools here, by name, for lessons that hold only for some. */
  toolVersions?: Record<string, string>
  /** Hosts under these domains are redacted from what leaves, beside those that are private by their form. */
  privateDomains?: string[]
  /** Measures lessons that arrive. Without one, they wait for `approve`. */
  evaluator?: Evaluator
  trials?: Partial<TrialOptions>
  limits?: Partial<Limits>
  /** Lifts the rates and quotas of each sender. */
  unmetered?: boolean
  /** Timeouts and retries for `send`. */
  client?: ClientOptions
  retention?: Partial<RetentionOptions>
  logger?: Logger
  observer?: Observer
  /** The clock, in Unix milliseconds. */
  now?: () => number
}

export type Settings = Pick<
  PeerOptions,
  'signKey' | 'replayWindowSeconds' | 'evaluator' | 'privateDomains' | 'publicUrl'
> & {
  toolVersions: Readonly<Record<string, string>>
  coreConstraints: readonly string[]
  /** Without one, nobody else can begin a negotiation. */
  policy?: Policy
  trustedRoots: readonly TrustedRoot[]
  /** The names in the rules and among the roots, which no peer may choose for itself. */
  namedPeers: ReadonlySet<string>
  jobs: ReadonlyMap<string, JobHandler>
  methods: readonly AbsorptionMethod[]
  trials: TrialOptions & { rules: TrialRules }
  limits: Limits
  profile: ProfileOptions
  sharing: SharingOptions
  retention: RetentionOptions
}

/** @throws A2AError `invalid_option`, `invalid_constraint` or `invalid_rules`, so that a typo never passes for a default. */
export function resolveSettings(options: PeerOptions): Settings {
  demandKnownKeys('', options, optionNames)
  const { replayWindowSeconds, evaluator } = options
  const trials = withDefaults('trials', options.trials, {
    guardTopics: [],
    concurrency: 2,
    replyWaitMs: 20_000,
    deadlineMs: 86_400_000,
    runsQueue: true,
    rules: {},
  })
  const limits = {
    ...withDefaults('limits', options.limits, defaultLimits),
    ...(options.unmetered && unmeteredLimits),
  }

  for (const [name, value] of Object.entries(limits))
    demand(isCount(value), `limits.${name}`, 'a whole number from 1')
  demand(
    isCount(trials.concurrency) && trials.concurrency <= 256,
    'trials.concurrency',
    'a whole number from 1 to 256',
  )
  demand(trials.replyWaitMs >= 0, 'trials.replyWaitMs', 'zero or more')
  demand(
    replayWindowSeconds === undefined ||
      (replayWindowSeconds > 0 && replayWindowSeconds <= maxReplayWindowSeconds),
    'replayWindowSeconds',
    'above zero and at most ten years',
  )
  const profile = withDefaults('profile', options.profile, {
    constraints: [],
    improvementPrefs: [],
    shareableTypes: [...packetTypes],
    interestTags: [],
  })
  demand(
    isCount(trials.deadlineMs) && trials.deadlineMs <= maxReplayWindowSeconds * 1000,
    'trials.deadlineMs',
    'from 1 to ten years',
  )
  const { coreConstraints = [], trustedRoots = [] } = options
  checkRoots(trustedRoots)
  validateConstraints([...profile.constraints, ...coreConstraints])
  const sharing = withDefaults('sharing', options.sharing, {
    hopLimit: 3,
    relay: [],
    introduce: false,
    intervalSeconds: 30,
  })
  demandHopLimit(sharing.hopLimit, 'sharing.hopLimit')
  demand(sharing.intervalSeconds > 0, 'sharing.intervalSeconds', 'above zero')
  const retention = withDefaults('retention', options.retention, { rejectedDays: 30 })
  demand(retention.rejectedDays > 0, 'retention.rejectedDays', 'above zero')
  if (options.publicUrl !== undefined) normalBaseUrl(options.publicUrl, 'public')
  const extraMethods = options.optionalMethods ?? []
  demand(
    extraMethods.every((method) => optionalMethods.includes(method)),
    'optionalMethods',
    `among ${optionalMethods.join(' and ')}`,
  )

  return {
    // The protocol reads an empty key as none.
    signKey: options.signKey || undefined,
    replayWindowSeconds,
    evaluator,
    toolVersions: options.toolVersions ?? {},
    privateDomains: options.privateDomains,
    coreConstraints,
    policy: policyOf(options.negotiation),
    trustedRoots,
    namedPeers: peersNamedIn(options),
    jobs: handlersOf(options.jobs),
    methods: ['prompt_injection', 'retrieval', ...extraMethods],
    trials: { ...trials, rules: resolveTrialRules(trials.rules) },
    limits,
    profile,
    sharing,
    retention,
    publicUrl: options.publicUrl,
  }
}

/** @throws A2AError as `createPeer` would for these options, but it opens nothing. */
export const checkPeerOptions = (options: PeerOptions): void => void resolveSettings(options)

function policyOf(options: NegotiationOptions = {}): Policy | undefined {
  demandKnownKeys('negotiation.', options, { rules: true, policy: true })
  const { rules, policy } = options
  demand(policy === undefined || typeof policy === 'function', 'negotiation.policy', 'a function')
  if (rules === undefined) return policy
  const byRules = rulesPolicy(rules)
  return (offer) => {
    const decision = byRules(offer)
    return decision.type === 'ask' && policy ? policy(offer) : decision
  }
}

function handlersOf(jobs: Record<string, JobHandler> = {}): Map<string, JobHandler> {
  for (const [action, handler] of Object.entries(jobs)) {
    const isFree = /^[a-z0-9_.:/-]{1,64}$/.test(action) && action !== trialKind && !action.startsWith('a2a.')
    demand(isFree, "a job's name", `1 to 64 of a-z, 0-9 and _.:/-, and neither ${trialKind} nor a2a.*`)
    demand(typeof handler === 'function', `jobs.${action}`, 'a function')
  }
  return new Map(Object.entries(jobs))
}

const optionNames: Record<keyof PeerOptions, true> = {
  home: true,
  databaseUrl: true,
  store: true,
  signKey: true,
  replayWindowSeconds: true,
  publicUrl: true,
  profile: true,
  sharing: true,
  coreConstraints: true,
  negotiation: true,
  trustedRoots: true,
  jobs: true,
  optionalMethods: true,
  toolVersions: true,
  privateDomains: true,
  evaluator: true,
  trials: true,
  limits: true,
  unmetered: true,
  client: true,
  retention: true,
  logger: true,
  observer: true,
  now: true,
}

const maxReplayWindowSeconds = 10 * 366 * 86_400

const isCount = (value: number): boolean =>
  value >= 1 && (Number.isInteger(value) || value === Number.POSITIVE_INFINITY)

function withDefaults<T extends object>(
  group: string,
  given: Partial<T> | undefined,
  defaults: NoInfer<T>,
): T {
  const entries = Object.entries(given ?? {}).filter(([, value]) => value !== undefined)
  demandKnownKeys(`${group}.`, given ?? {}, defaults)
  return { ...defaults, ...Object.fromEntries(entries) }
}

export function demandKnownKeys(prefix: string, given: object, known: object): void {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(known, name))
  if (unknown === undefined) return
  throw new A2AError(
    'invalid_option',
    `${prefix}${unknown} is no option; use one of ${Object.keys(known).join(', ')}`,
  )
}

export function demandHopLimit(hops: number, name: string): void {
  demand(isCount(hops) && hops <= maxHopLimit, name, `a whole number from 1 to ${maxHopLimit}`)
}

export function demand(condition: boolean, name: string, expected: string): void {
  if (!condition) throw new A2AError('invalid_option', `${name} must be ${expected}`)
}
