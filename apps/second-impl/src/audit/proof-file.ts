import { decode, hashFromBase64 } from './bytes.ts'
import { type Checkpoint, readNote, verifyNote } from './checkpoint.ts'
import { fail } from './fault.ts'
import type { Issuer } from './issuer.ts'
import type { SignedRecord } from './jws.ts'
import { rootOfInclusion } from './tree.ts'

const PROOF = /^c2sp\.org\/tlog-proof@v1\n(?:extra ([^\n]*)\n)?index (0|[1-9][0-9]*)\n((?:[^\n]+\n)*)\n/

/** The checkpoint that a proof file shows a record to be under (AUDIT-CHECKPOINT-5). */
export function verifyProofFile(text: string, { jws, claims }: SignedRecord, issuer: Issuer): Checkpoint {
  const [head, extra = '', index, hashes = ''] =
    PROOF.exec(text) ?? fail('malformed', 'it is not a C2SP proof')
  if (!decode(extra, 'base64')) fail('malformed', "the proof's extra line is not base64")
  const proof = hashes
    .split('\n')
    .slice(0, -1)
    .map((line) => hashFromBase64(line) ?? fail('malformed', 'a hash is not 32 bytes in base64'))

  const checkpoint = verifyNote(readNote(text.slice(head.length)), issuer)
  if (checkpoint.epoch !== claims.epoch) fail('epoch_mismatch', "the checkpoint is not of the record's epoch")
  if (Number(index) !== claims.seq) fail('bad_proof', "the proof's index is not the record's seq")
  if (rootOfInclusion(jws, claims.seq, checkpoint.size, proof) !== checkpoint.root) {
    fail('bad_proof', "the proof does not lead to the checkpoint's root")
  }
  return checkpoint
}
