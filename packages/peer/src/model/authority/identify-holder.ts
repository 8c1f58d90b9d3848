import type { Verified } from '@a2a/authority'
import type { Uses } from '../../context/services.ts'
import { identifySender, type Sender } from '../peers/sender.ts'

export const proofUses = { fresh: 'fresh', duplicate: 'reused', forgotten: 'stale', full: 'full' } as const

/** This is what a front end has verified of a request. A decision of `@a2a/authority` fits. */
export type ProvenRequest = Pick<Verified, 'grant' | 'proof'>

/** Finds the name that the holder has over the network, so that it has one set of quotas. */
export const identifyProofHolder = (
  services: Uses<'store' | 'settings'>,
  { grant, proof }: ProvenRequest,
): Promise<Sender> => identifySender(services, { presented: { outcome: 'verified', grant, proof } }, false)
