import { maxHeadersLength } from '../bounds.ts'
import { Fault } from '../fault.ts'
import { readLastGrant } from './proof.ts'

const grantHeader = 'A2A-Grant'
export const proofHeader = 'A2A-Proof'

/** Returns the hash of a chain's last grant. A verifier that has seen the chain takes this in its place. */
export const citeChain = (chain: string): string => readLastGrant(chain).hash

export const isCitation = (text: string): boolean => /^[\w-]{43}$/.test(text)

/**
 * `chain` is a chain or its citation.
 *
 * @throws A2AError `too_large`, where a server would answer 431 and explain nothing; `malformed`
 */
export function writeHeaders({ chain, proof }: { chain: string; proof: string }): Record<string, string> {
  const length = chain.length + proof.length
  if (length > maxHeadersLength) {
    throw new Fault(
      'too_large',
      `chain and proof have ${length} characters; headers hold ${maxHeadersLength}`,
    )
  }
  if (!/^[\w.~-]+$/.test(chain + proof)) throw new Fault('malformed', 'these are not a chain and a proof')
  return { [grantHeader]: chain, [proofHeader]: proof }
}

export type NodeHeaders = Readonly<Record<string, string | string[] | undefined>>

/** Reads the credentials from Fetch's headers or Node's. A repeated header is joined, and the verifier then refuses it. */
export function readHeaders(headers: Headers | NodeHeaders): {
  chain: string | undefined
  proof: string | undefined
} {
  const read = (name: string) =>
    isFetchHeaders(headers)
      ? (headers.get(name) ?? undefined)
      : (headers[name.toLowerCase()] ?? headers[name])?.toString()
  return { chain: read(grantHeader), proof: read(proofHeader) }
}

const isFetchHeaders = (headers: Headers | NodeHeaders): headers is Headers =>
  typeof headers.get === 'function'
