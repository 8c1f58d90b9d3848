export type FaultCode =
  | 'malformed'
  | 'unknown_key'
  | 'bad_signature'
  | 'wrong_issuer'
  | 'truncated'
  | 'misplaced'
  | 'line_too_long'
  | 'line_number'
  | 'key_order'
  | 'broken_chain'
  | 'epoch_mismatch'
  | 'outside_filter'
  | 'bad_proof'
  | 'checkpoint_mismatch'
  | 'seal_mismatch'

/** The first check that failed. `verifyFile` turns it into a verdict. */
export class Fault extends Error {
  readonly code: FaultCode
  /** Set if the line at fault is not the one being read. */
  readonly line: number | undefined

  constructor(code: FaultCode, cause: string, line?: number) {
    super(cause)
    this.code = code
    this.line = line
  }
}

export function fail(code: FaultCode, cause: string, line?: number): never {
  throw new Fault(code, cause, line)
}
