import { commandEvaluator } from '@a2a/gate'
import { createPeer, type Peer, type PeerOptions } from '@a2a/peer'
import { readRoots } from './authority/keys.ts'
import { peerOptionsIn } from './config.ts'
import type { Invocation } from './invocation.ts'

/** `trustRoot` adds to the config's roots. */
export type PeerOverrides = PeerOptions & { trialCommand?: string; trustRoot?: string[] }

export async function openPeer(
  call: Invocation,
  { trialCommand, trustRoot = [], ...overrides }: PeerOverrides,
): Promise<Peer> {
  const config = await call.config()
  const trustedRoots = await readRoots([...(config.trustedRoots ?? []), ...trustRoot])
  const configured = { ...peerOptionsIn(config), trustedRoots, databaseUrl: await call.databaseUrl() }
  const evaluator = trialCommand === undefined ? undefined : call.own(commandEvaluator(trialCommand))
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined))
  const trials = { ...configured.trials, ...overrides.trials }
  return call.own(await createPeer({ home: call.home, ...configured, evaluator, ...given, trials }))
}
