import type { Store } from '@a2a/absorption-store'
import type { PublicJwk } from '@a2a/authority'
import type { Evaluator, Topic, TrialRules } from '@a2a/gate'
import type { Policy, Rule } from '@a2a/negotiation'
import type { ClientOptions } from '@a2a/transport-http'
import type { JobHandler } from './job-handler.ts'
import type { Limits } from './limits.ts'
import type { Logger } from './logger.ts'
import type { Observer } from './observer.ts'

/** The methods that an operator may enable beside `prompt_injection` and `retrieval`. */
export const optionalMethods = ['trajectory_replay', 'local_adapter_hint'] as const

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
  /** Hears anonymous senders from anywhere, in `handle` and at every address. A `signKey` overrides it. */
  allowAnonymous?: boolean
  profile?: Partial<ProfileOptions>
  sharing?: Partial<SharingOptions>
  /** Constraints that no negotiation can change. */
  coreConstraints?: string[]
  negotiation?: NegotiationOptions
  /** If any root is listed, every offer, proposal, report, job and reading of the feed needs a grant from one, or from this peer. */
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
  /** Screens incoming text on a second thread. If you bundle, emit `@a2a/peer/worker` beside the peer as `worker.js`. */
  workerThread?: boolean
  /** Timeouts and retries for `send`. */
  client?: ClientOptions
  retention?: Partial<RetentionOptions>
  logger?: Logger
  observer?: Observer
  /** The clock, in Unix milliseconds. */
  now?: () => number
}

/** `self`, the name of a paired peer, or a JWKS. `issuer` is needed only if its grants carry a name of their own. */
export type TrustedRoot = string | { keys: PublicJwk[]; issuer?: string }
