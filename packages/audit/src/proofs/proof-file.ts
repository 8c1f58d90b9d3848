// Proof files follow C2SP's tlog-proof format.
import { base64HashSyntax, fromBase64, maxNoteLength, toBase64 } from './checkpoint.ts'

/** An inclusion proves that record `seq` is under a checkpoint. It is plain JSON, to be sent as it is. */
export type Inclusion = { seq: number; proof: string[]; checkpoint: string }

const headPattern = new RegExp(
  `^c2sp\\.org/tlog-proof@v1\n(?:extra [A-Za-z0-9+/=]*\n)?index (0|[1-9]\\d{0,15})\n((?:${base64HashSyntax}\n){0,53})\n`,
)

export const formatProofFile = ({ seq, proof, checkpoint }: Inclusion): string =>
  ['c2sp.org/tlog-proof@v1', `index ${seq}`, ...proof.map(toBase64), '', checkpoint].join('\n')

/** This verifies nothing: give the result to `judgeRecord`. */
export function parseProofFile(text: string): Inclusion | undefined {
  const [head, seq, hashes = ''] = (text.length <= 2 * maxNoteLength && headPattern.exec(text)) || []
  if (head === undefined) return undefined
  return {
    seq: Number(seq),
    proof: hashes.split('\n').slice(0, -1).map(fromBase64),
    checkpoint: text.slice(head.length),
  }
}
