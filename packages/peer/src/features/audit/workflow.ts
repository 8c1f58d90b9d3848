import { type RecordClaims, toName } from '@a2a/audit'
import type { HopDescription } from '@a2a/authority'
import { readKeyChain } from '@a2a/crypto'
import { actors } from '../../context/actors.ts'
import type { ReadContext } from '../../context/services.ts'
import { readChain } from '../../model/authority/wallet.ts'

const maxRecordsRead = 5000

/** A hop is one grant of a workflow, with the grants below it. */
export type WorkflowGrant = {
  hash: string
  /** This is the id of the key that holds it. */
  holder?: string
  /** This names the peer that has that key, or is `local`. */
  holder_name?: string
  /** Records name a grant by its hash, so what it permits is known only if its chain has been here. */
  grant?: Pick<HopDescription, 'may' | 'issuedAt' | 'expiresAt' | 'furtherHops'>
  is_revoked: boolean
  /** Lists what was decided under it, here or by a peer that told us. `by` is that peer, or `local`. */
  decisions: { by: string; action: string; outcome: string; reason?: string; times: number }[]
  hops: WorkflowGrant[]
}

/** `is_partial` is true if the workflow has more records than are read. */
export type WorkflowTree = { workflow: string; roots: WorkflowGrant[]; is_partial: boolean }

export type SignedDecision = { by: string; claims: RecordClaims }

/** Peers' records may say anything, so a grant stays where it was first placed, and known chains are placed first. */
export async function workflowTree(
  view: ReadContext,
  name: string,
  records: AsyncIterable<SignedDecision>,
): Promise<WorkflowTree> {
  const tree: WorkflowTree = { workflow: toName(name), roots: [], is_partial: false }
  const hops = new Map<string, WorkflowGrant>()

  function place(hashes: string[]): WorkflowGrant | undefined {
    let above: WorkflowGrant | undefined
    for (const hash of hashes) {
      const hop = hops.get(hash) ?? { hash, is_revoked: false, decisions: [], hops: [] }
      if (!hops.has(hash)) (above?.hops ?? tree.roots).push(hop)
      hops.set(hash, hop)
      above = hop
    }
    return above
  }

  const chains = (await view.read.grants.remembered(tree.workflow)).map((chain) => readChain(chain))
  for (const chain of chains.sort((a, b) => a.leaf.issuedAt.localeCompare(b.leaf.issuedAt))) {
    place(chain.hops.map(({ hash }) => hash))
    for (const { hash, holder, may, issuedAt, expiresAt, furtherHops } of chain.hops)
      Object.assign(hops.get(hash) ?? {}, { holder, grant: { may, issuedAt, expiresAt, furtherHops } })
  }

  let read = 0
  for await (const { by, claims } of records) {
    tree.is_partial = ++read > maxRecordsRead
    if (tree.is_partial) break
    const hop = place(claims.authority?.chain ?? [])
    if (hop === undefined) continue
    hop.holder ??= claims.authority?.holder
    count(hop, by, claims)
  }

  const names = await keyNames(view)
  for (const hop of hops.values()) {
    hop.holder_name = names.get(hop.holder ?? '')
    hop.is_revoked = (await view.read.grants.firstRevoked([hop.hash])) !== undefined
  }
  return tree
}

function count({ decisions }: WorkflowGrant, by: string, { action, outcome, reason }: RecordClaims): void {
  const same = decisions.find(
    (made) => made.by === by && made.action === action && made.outcome === outcome && made.reason === reason,
  )
  if (same) same.times++
  else decisions.push({ by, action, outcome, reason, times: 1 })
}

async function keyNames({ read, keyring }: ReadContext): Promise<Map<string, string>> {
  const owners = [
    ...(await read.peers.list()).map(({ name, keys = '' }) => ({ name, chain: readKeyChain(keys) })),
    { name: actors.local, chain: keyring.current() },
  ]
  return new Map(owners.flatMap(({ name, chain }) => chain?.keys.map(({ id }) => [id, name] as const) ?? []))
}
