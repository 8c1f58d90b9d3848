import type { PeerClient } from '../../client/peer-client.ts'
import { newHolder, trustRoot } from '../authority/verifier.ts'
import type { Needs } from '../case.ts'

/** The peer runs these three jobs. The first returns its arguments, the second fails, and the third never ends. */
export const [echo, fail, wait] = ['conformance.echo', 'conformance.fail', 'conformance.wait'] as const

export const workingPeer: Needs = { setup: [{ action: 'serve-jobs' }, trustRoot] }

/** Creates a key that is not paired, and holds a grant for the three jobs. */
export const newSender = (peer: PeerClient) => newHolder(peer, { [echo]: {}, [fail]: {}, [wait]: {} })
