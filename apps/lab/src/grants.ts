import { verify } from 'node:crypto'
import {
  type Actions,
  type Authorizer,
  citeChain,
  createAuthorizer,
  createProof,
  delegateGrant,
  issueGrant,
  rootOf,
} from '@a2a/authority'
import { generateIdentity, type Identity } from '@a2a/crypto'
import { median, report } from './figures.ts'

const hops = 5
const rounds = 600
const warmUpRounds = 200

const audience = 'https://shop.example'
const step = { action: 'refund', args: { order: 'A-1042', amount: 20, currency: 'EUR' } }
// The clock is stopped, so that making the requests first does not age their proofs.
const startedAtMs = Date.now()
const now = () => startedAtMs

const scope = (maxAmount: number): Actions => ({
  refund: {
    order: { kind: 'anything' },
    amount: { kind: 'range', min: 0, max: maxAmount },
    currency: { kind: 'oneOf', values: ['EUR', 'USD'] },
  },
})

/** Builds a root grant, five narrower delegations and three proofs. `signers` lines up with the tokens. */
async function makeRequest(person: Identity) {
  let holder = generateIdentity()
  let chain = await issueGrant({ issuer: person, holder, actions: scope(1000), now })
  const signers = [person, holder]
  for (let hop = 1; hop <= hops; hop++) {
    const issuer = holder
    holder = generateIdentity()
    chain = await delegateGrant({ chain, issuer, holder, actions: scope(1000 - 100 * hop), now })
    signers.push(holder)
  }
  const prove = () => createProof({ chain, holder, audience, now, ...step })
  return { chain, signers, proofs: [await prove(), await prove(), await prove()] as const }
}

type Request = Awaited<ReturnType<typeof makeRequest>>

export async function measureGrants(): Promise<void> {
  const person = generateIdentity()
  // Every chain has holders of its own, so nothing but the root's key is known in advance.
  const requests: Request[] = []
  for (let round = 0; round < warmUpRounds + rounds; round++) requests.push(await makeRequest(person))

  const authorizer = createAuthorizer({ roots: [rootOf(person)], audience, now })
  const runs: Awaited<ReturnType<typeof runRound>>[] = []
  for (const request of requests) runs.push(await runRound(request, authorizer))

  const of = (name: keyof (typeof runs)[0]) => median(runs.slice(warmUpRounds).map((run) => run[name]))
  const oneCheck = of('bare') / (hops + 2)
  report([
    { name: `${hops + 2} bare signature checks, median ms`, value: of('bare') },
    { name: 'A new five-hop chain and proof, median ms', value: of('uncached') },
    { name: 'Ratio', value: of('uncached') / of('bare'), atMost: 1.5 },
    { name: 'The chain again, in bare checks', value: of('repeated') / oneCheck, atMost: 1.5 },
    { name: 'The chain cited, in bare checks', value: of('cited') / oneCheck, atMost: 1.5 },
    { name: 'The chain, in characters', value: requests[0]?.chain.length ?? 0 },
  ])
}

/** The measurements are interleaved, so that other load on the machine slows them all alike. */
async function runRound({ chain, signers, proofs }: Request, authorizer: Authorizer) {
  async function timeAuthorize(text: string, proof: string): Promise<number> {
    // The strings are copied, as text that comes off a socket is never the very string that a cache holds.
    const request = { chain: Buffer.from(text).toString(), proof: Buffer.from(proof).toString(), ...step }
    const startedAt = performance.now()
    const decision = await authorizer.authorize(request)
    const tookMs = performance.now() - startedAt
    if (decision.outcome === 'deny') throw new Error(decision.detail)
    return tookMs
  }
  return {
    bare: timeBareChecks([...chain.split('~'), proofs[0]], signers),
    uncached: await timeAuthorize(chain, proofs[0]),
    repeated: await timeAuthorize(chain, proofs[1]),
    cited: await timeAuthorize(citeChain(chain), proofs[2]),
  }
}

/** The baseline times only `crypto.verify`. Keys are imported and bytes decoded before the clock starts. */
function timeBareChecks(tokens: string[], signers: Identity[]): number {
  const checks = signers.map(({ current }, index) => {
    const [header, payload, signature = ''] = tokens[index]?.split('.') ?? []
    return [Buffer.from(`${header}.${payload}`), current.object, Buffer.from(signature, 'base64url')] as const
  })
  const startedAt = performance.now()
  for (const check of checks) if (!verify(null, ...check)) throw new Error('a signature does not verify')
  return performance.now() - startedAt
}
