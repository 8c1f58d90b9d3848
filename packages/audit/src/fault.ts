export type FaultCode =
  | 'malformed'
  | 'unknown_key'
  | 'bad_signature'
  | 'wrong_issuer'
  | 'key_order'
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

/** A fault says why something does not verify. `detail` is for people, and is safe to print. */
export type Fault = { ok: false; code: FaultCode; detail: string }

export const fault = (code: FaultCode, detail: string): Fault => ({ ok: false, code, detail })
