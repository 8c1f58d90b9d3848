import type { GrantRole, StoredGrant } from '@a2a/absorption-store'
import { toName } from '@a2a/audit'
import { type ChainDescription, describeChain, type HopDescription } from '@a2a/authority'
import { A2AError, errorMessage, isA2AError, type JsonValue, type Refusal } from '@a2a/core'
import { type KeyChain, type PublicKey, verifySignature } from '@a2a/crypto'
import { isStoreFailure } from '../../context/outages.ts'
import { recordMessage } from '../../context/record-message.ts'
import type { ReadContext, WriteContext } from '../../context/services.ts'
import { authorityOf, uncoveredStep } from './enforce.ts'
import type { Steps } from './steps.ts'

/** We keep this many grants for each peer or workflow. */
export const maxHeldGrants = 100

export type Grant = ChainDescription & {
  /** The chain is one line, for a header or a file. It is no secret, since only its holder's key can use it. */
  chain: string
  /** This is the hash of the chain's last grant. */
  hash: string
  role: GrantRole
  peer?: string
  is_revoked: boolean
}

type Described = ChainDescription & { leaf: HopDescription }

export function readChain(chain: string, nowMs?: number): Described {
  const described = describeChain(chain, nowMs === undefined ? undefined : { now: () => nowMs })
  const leaf = described.hops.at(-1)
  if (leaf) return { ...described, leaf }
  throw new A2AError('malformed', 'the chain is empty')
}

export async function grantOf(
  { read, keyring, nowMs }: ReadContext,
  { chain, role, peer }: Pick<StoredGrant, 'chain' | 'role' | 'peer'>,
): Promise<Grant> {
  const { leaf, ...described } = readChain(chain, nowMs)
  const revoked = await read.grants.firstRevoked(described.hops.map(({ hash }) => hash))
  const problem = described.problem ?? endedByRotation(keyring.current(), chain, leaf)
  const is_revoked = revoked !== undefined
  return { ...described, ...(problem && { problem }), chain, hash: leaf.hash, role, peer, is_revoked }
}

function endedByRotation({ keys }: KeyChain, chain: string, leaf: HopDescription): string | undefined {
  const retired = keys.slice(0, -1)
  if (retired.some(({ id }) => id === leaf.holder))
    return 'it is held by a key that this peer has rotated since'
  const [header, claims, signature = ''] = chain.split(/[.~]/)
  const isRootSigner = (key: PublicKey) =>
    verifySignature(key, Buffer.from(`${header}.${claims}`), Buffer.from(signature, 'base64url'))
  return retired.some(isRootSigner)
    ? 'its root is signed by a key that this peer has rotated since'
    : undefined
}

/** Records a grant that this peer has signed. A paired holder is sent it. */
export async function recordIssuedGrant(
  write: WriteContext,
  chain: string,
  { kind, to, isSent = true }: { kind: string; to?: string; isSent?: boolean },
): Promise<Grant> {
  const { tx, audit } = write
  const known = to === undefined ? undefined : await tx.peers.get(to)
  const peer = known?.fingerprint !== undefined && !known.is_removed ? known.name : undefined
  const { hash } = await store(write, { chain, role: 'issued', peer })
  const request = { action: 'grant', authority: authorityOf(readChain(chain)) }
  await tx.events.append({ ...audit, request, kind, detail: { peer }, concerns: to })
  if (peer && isSent) await tx.outbox.add({ peer, kind: 'grant', subject: hash, body: { chain } })
  return grantOf(write, { chain, role: 'issued', peer })
}

/** @throws A2AError `invalid_grant` unless the chain is whole, in force, and held by this peer's key. */
export async function holdGrant(
  write: WriteContext,
  chain: string,
  peer: string | undefined,
): Promise<Grant> {
  const { tx, keyring, nowMs } = write
  const { leaf, problem } = readChain(chain, nowMs)
  const fault =
    problem ?? (leaf.holder !== keyring.current().current.id && `it is for the key ${leaf.holder}`)
  if (fault) throw new A2AError('invalid_grant', `this peer cannot use the grant: ${fault}`)

  if ((await store(write, { chain, role: 'held', peer })).isNew) {
    await recordMessage(write, { kind: 'grant_received', detail: { peer }, decision: { subject: leaf.hash } })
    if (peer !== undefined) await tx.outbox.makeAllDue(peer)
  }
  return grantOf(write, { chain, role: 'held', peer })
}

/** A grant that a peer sends is shown to that peer alone. */
export async function receiveGrant(
  write: WriteContext,
  chain: JsonValue | undefined,
): Promise<Refusal | undefined> {
  const { read, audit, nowMs } = write
  if (
    (await read.grants.live({ role: 'held', peer: audit.actor }, nowMs, maxHeldGrants)).length >=
    maxHeldGrants
  )
    return { code: 'limit_exceeded', detail: `${maxHeldGrants} of your grants are in force here already` }
  try {
    await holdGrant(write, String(chain), audit.actor)
    return undefined
  } catch (error) {
    if (!isA2AError(error) || isStoreFailure(error)) throw error
    return { code: 'schema_invalid', detail: `chain: ${errorMessage(error)}` }
  }
}

/** Lists the chains in force that this peer has signed for another, oldest first. */
export async function grantsIssuedTo(view: ReadContext, peer: string): Promise<string[]> {
  const issued = await view.read.grants.live({ role: 'issued', peer }, view.nowMs, maxHeldGrants)
  const grants = await Promise.all(issued.reverse().map((grant) => grantOf(view, grant)))
  return grants.filter(({ is_revoked, problem }) => !is_revoked && !problem).map(({ chain }) => chain)
}

async function store({ tx, nowMs }: WriteContext, grant: Pick<StoredGrant, 'chain' | 'role' | 'peer'>) {
  const { workflow, leaf } = readChain(grant.chain)
  await tx.grants.forgetExpired(nowMs - 60_000)
  const { hash, expiresAt } = leaf
  const stored = { ...grant, hash, workflow: toName(workflow), expiresAtMs: Date.parse(expiresAt) }
  await tx.grants.remember(stored)
  return { hash, isNew: await tx.grants.add(stored) }
}

/**
 * Picks the chain to show for a step: `given` or a consent in its workflow, or else one of those held for `peer`.
 * If none covers the step, the oldest is shown, so that the refusal says what is missing from it.
 */
export async function chooseChain(
  view: ReadContext,
  { peer, given }: { peer?: string; given?: string },
  steps: Steps,
): Promise<string | undefined> {
  const { read, keyring, nowMs } = view
  const base = given === undefined ? undefined : readChain(given)
  if (!base && peer === undefined) return undefined
  const filter = base ? { workflow: toName(base.workflow) } : { peer }
  const held = await read.grants.live({ ...filter, role: 'held' }, nowMs, maxHeldGrants)
  if (held.length === 0) return given

  const covers = ({ actions }: HopDescription) => uncoveredStep(actions, steps) === undefined
  if (base && covers(base.leaf)) return given
  let oldest: string | undefined
  for (const stored of held) {
    const { hops, leaf, rootIssuer } = readChain(stored.chain)
    const isUsable = leaf.holder === keyring.current().current.id && (!base || base.rootIssuer === rootIssuer)
    if (!isUsable || (await read.grants.firstRevoked(hops.map(({ hash }) => hash)))) continue
    if (covers(leaf)) return stored.chain
    oldest = stored.chain
  }
  return given ?? oldest
}
