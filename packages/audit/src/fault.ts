export type FaultCode =
  // Of a record, a checkpoint or a seal
  | 'malformed'
  | 'unknown_key'
  | 'bad_signature'
  | 'wrong_issuer'
  | 'key_order'
  // Of an export
  | 'line_too_long'
  | 'line_number'
  | 'misplaced'
  | 'broken_chain'
  | 'outside_filter'
  | 'bad_proof'
  | 'checkpoint_mismatch'
  | 'epoch_mismatch'
  | 'seal_mismatch'
  | 'truncated'

/** Why something does not verify. `detail` is for people, and is safe to print. */
export type Fault = { ok: false; code: FaultCode; detail: string }

export const fault = (code: FaultCode, detail: string): Fault => ({ ok: false, code, detail })
