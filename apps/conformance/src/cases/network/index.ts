import { envelopeCases } from './envelopes.ts'
import { feedCases } from './feed.ts'
import { noticeCases } from './notices.ts'
import { pairingCases } from './pairing.ts'
import { requestCases } from './requests.ts'

export const networkCases = [...pairingCases, ...requestCases, ...envelopeCases, ...feedCases, ...noticeCases]
