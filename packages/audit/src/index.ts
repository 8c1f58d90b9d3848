export type { Fault, FaultCode } from './fault.ts'
export { sha256 } from './hash.ts'
export { type IssuerKeys, readJwks } from './keys.ts'
export type { EpochSize, LogStorage, Subtree } from './log/storage.ts'
export { decisionProblem } from './record/claims.ts'
export { toCode, toName } from './record/fields.ts'
export { type RecordVerdict, readRecord, verifyRecord } from './record/read.ts'
export { headAfter, type NewEpoch, newEpoch, type Sealed, sealRecords } from './record/seal.ts'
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
