import { type Fault, fault } from '../fault.ts'
import { type IssuerKeys, keyIndexOf } from '../keys.ts'
import { rootsByConsistency, type SizedRoot, verifyInclusion } from '../merkle/verify.ts'
import { verifyRecord } from '../record/read.ts'
import type { AuditRecord } from '../record/types.ts'
import { type Checkpoint, verifyCheckpoint } from './checkpoint.ts'
import type { Inclusion } from './proof-file.ts'
import type { WitnessUpdate } from './prove.ts'

/** Has the members of `Shape`, with whatever values a peer sent. */
export type UncheckedProof<Shape> = { [Member in keyof Shape]?: unknown }

export type InvalidProof = { verdict: 'invalid'; fault: Fault }

/** Keep the new checkpoint after `consistent` and `new_epoch`, and the old one otherwise. */
export type CheckpointJudgement =
  | { verdict: 'consistent'; checkpoint: Checkpoint }
  /** The issuer signed two histories. Anyone who judges `evidence` with its keys finds the same. */
  | { verdict: 'fork'; evidence: { kept: string; update: WitnessUpdate } }
  /** The checkpoint is smaller than the kept one. The log was rolled back in silence, or the answer is old. */
  | { verdict: 'shrunk'; checkpoint: Checkpoint; missing: number }
  /** The proof is absent or leads nowhere. Proofs are not signed, so anyone on the way could cause this. */
  | { verdict: 'unproven'; checkpoint: Checkpoint }
  /** `unacknowledged` counts the records under the kept checkpoint beyond those that the opening record admits to. */
  | { verdict: 'new_epoch'; checkpoint: Checkpoint; opening: AuditRecord; unacknowledged: number }
  | InvalidProof

/** Judges what a log says now against the checkpoint kept from before. With none kept, any valid one is consistent. */
export function judgeCheckpoint(
  kept: string | undefined,
  update: UncheckedProof<WitnessUpdate>,
  keys: IssuerKeys,
): CheckpointJudgement {
  const next = verifyCheckpoint(update.checkpoint, keys)
  if (!next.ok) return invalid(next)
  const { checkpoint } = next
  if (kept === undefined) return { verdict: 'consistent', checkpoint }
  const before = verifyCheckpoint(kept, keys)
  if (!before.ok) return invalid(before)
  const old = before.checkpoint

  // Whoever stole a retired key could otherwise frame the issuer, or restart its log.
  if (isOlderKey(checkpoint, old, keys))
    return invalid(fault('key_order', 'the checkpoint is signed by an older key than the kept one'))
  return checkpoint.epoch === old.epoch
    ? judgeGrowth(old, checkpoint, update)
    : judgeRestart(old, checkpoint, update, keys)
}

function judgeGrowth(
  old: Checkpoint,
  checkpoint: Checkpoint,
  update: UncheckedProof<WitnessUpdate>,
): CheckpointJudgement {
  if (checkpoint.size < old.size)
    return { verdict: 'shrunk', checkpoint, missing: old.size - checkpoint.size }
  const link = linkBetween(old, checkpoint, update)
  if (!link) return { verdict: 'unproven', checkpoint }
  if (link.old_root === old.root) return { verdict: 'consistent', checkpoint }
  return { verdict: 'fork', evidence: { kept: old.note, update: { checkpoint: checkpoint.note, ...link } } }
}

function judgeRestart(
  old: Checkpoint,
  checkpoint: Checkpoint,
  update: UncheckedProof<WitnessUpdate>,
  keys: IssuerKeys,
): CheckpointJudgement {
  if (update.opening === undefined) return { verdict: 'unproven', checkpoint }
  const opened = verifyRecord(update.opening, keys)
  if (!opened.ok) return invalid(opened)
  const opening = opened.record
  const { epoch, seq, previous } = opening.claims
  if (epoch !== checkpoint.epoch || seq !== 0)
    return invalid(fault('epoch_mismatch', "the record does not open the checkpoint's epoch"))
  if (!verifyInclusion(opening.jws, 0, update.opening_proof, checkpoint))
    return { verdict: 'unproven', checkpoint }

  const end = previous?.epoch === old.epoch ? previous : undefined
  if (!end || end.size < old.size)
    return { verdict: 'new_epoch', checkpoint, opening, unacknowledged: old.size - (end?.size ?? 0) }

  // Without this link, a log could rewrite an epoch and close it as if nothing were lost.
  const link = linkBetween(old, end, update)
  if (!link) return { verdict: 'unproven', checkpoint }
  if (link.old_root === old.root) return { verdict: 'new_epoch', checkpoint, opening, unacknowledged: 0 }
  const shown = {
    checkpoint: checkpoint.note,
    opening: opening.jws,
    opening_proof: update.opening_proof as string[],
  }
  return { verdict: 'fork', evidence: { kept: old.note, update: { ...shown, ...link } } }
}

/** Returns the root that `end` provably had at the old size. A proof that leads to `end` settles it, whatever it is. */
function linkBetween(old: SizedRoot, end: SizedRoot, { proof, old_root }: UncheckedProof<WitnessUpdate>) {
  if (old.size === end.size) return { proof: [], old_root: end.root }
  for (const root of typeof old_root === 'string' ? [old.root, old_root] : [old.root]) {
    const roots = rootsByConsistency({ size: old.size, root }, end.size, proof)
    if (roots?.root === end.root) return { proof: proof as string[], old_root: roots.oldRoot }
  }
  return undefined
}

export type RecordJudgement =
  | { verdict: 'included'; record: AuditRecord; checkpoint: Checkpoint }
  /** The issuer signed two records for one place. */
  | { verdict: 'fork'; evidence: { kept: string; logged: string } }
  /** The checkpoint is of another epoch, or ends before the record. */
  | { verdict: 'not_covered'; checkpoint: Checkpoint }
  | { verdict: 'unproven'; checkpoint: Checkpoint }
  | InvalidProof

/** Judges a kept record against a checkpoint. `logged` is the record that the log has in that place, if it says. */
export function judgeRecord(
  kept: string,
  answer: UncheckedProof<Inclusion & { logged: string }>,
  keys: IssuerKeys,
): RecordJudgement {
  const mine = verifyRecord(kept, keys)
  if (!mine.ok) return invalid(mine)
  const signed = verifyCheckpoint(answer.checkpoint, keys)
  if (!signed.ok) return invalid(signed)
  const { record } = mine
  const { checkpoint } = signed
  const { epoch, seq } = record.claims

  const theirs = verifyRecord(answer.logged, keys)
  if (theirs.ok && isRival(theirs.record, record) && !isOlderKey(theirs.record, record, keys))
    return { verdict: 'fork', evidence: { kept, logged: theirs.record.jws } }
  if (checkpoint.epoch !== epoch || checkpoint.size <= seq) return { verdict: 'not_covered', checkpoint }
  return (answer.seq ?? seq) === seq && verifyInclusion(kept, seq, answer.proof, checkpoint)
    ? { verdict: 'included', record, checkpoint }
    : { verdict: 'unproven', checkpoint }
}

const isRival = (a: AuditRecord, b: AuditRecord): boolean =>
  a.claims.epoch === b.claims.epoch && a.claims.seq === b.claims.seq && a.hash !== b.hash

const isOlderKey = (a: { kid: string }, b: { kid: string }, keys: IssuerKeys): boolean =>
  keyIndexOf(keys, a.kid) < keyIndexOf(keys, b.kid)

const invalid = (fault: Fault): InvalidProof => ({ verdict: 'invalid', fault })
