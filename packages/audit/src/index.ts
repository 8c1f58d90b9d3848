/// <reference types="node" preserve="true" />

export type { ExportFilter } from './export/format.ts'
export type { EpochSummary, ExportSummary } from './export/summary.ts'
export { type ExportVerdict, verifyExport } from './export/verify.ts'
export { type ExportOptions, exportLog } from './export/write.ts'
export type { Fault, FaultCode } from './fault.ts'
export { sha256 } from './hash.ts'
export { type IssuerKeys, readJwks } from './keys.ts'
export type { ByteSource } from './lines.ts'
export { type AuditLog, type AuditLogOptions, createAuditLog } from './log/audit-log.ts'
export { createRefusalFolder, type FoldingLimits, type RefusalFolder } from './log/folding.ts'
export { type MerkleTree, openMerkleTree } from './merkle/tree.ts'
export { type Checkpoint, noteVerifierKey, verifyCheckpoint } from './proofs/checkpoint.ts'
export { formatProofFile, type Inclusion, parseProofFile } from './proofs/proof-file.ts'
export {
  checkpointOf,
  proveConsistency,
  proveInclusion,
  type SignedLog,
  type WitnessUpdate,
} from './proofs/prove.ts'
export {
  type CheckpointJudgement,
  type InvalidProof,
  judgeCheckpoint,
  judgeRecord,
  type RecordJudgement,
  type UncheckedProof,
} from './proofs/witness.ts'
export { decisionProblem } from './record/claims.ts'
export {
  type CommitmentState,
  type CommitmentStatus,
  type CommitmentTracker,
  commitmentStates,
  isBrokenPromise,
  makesPromise,
  trackCommitments,
} from './record/commitments.ts'
export { toCode, toName } from './record/fields.ts'
export { type RecordVerdict, readRecord, verifyRecord, verifyRecordAsync } from './record/read.ts'
export {
  headAfter,
  type NewEpoch,
  newEpoch,
  type SealedRecords,
  sealRecords,
  sealRecordsPipelined,
} from './record/seal.ts'
export {
  type AuditRecord,
  type Authority,
  type Commitment,
  type Decision,
  type Head,
  knownOutcomes,
  type Outcome,
  type RecordClaims,
  type TreeHead,
} from './record/types.ts'
export type { AuditStorage } from './storage/append.ts'
export { fileStorage } from './storage/file.ts'
export type { EpochSize, LogStorage, Subtree } from './storage/log-storage.ts'
