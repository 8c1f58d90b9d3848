import type { PeerClient } from '../client/peer-client.ts'
import type { Reply } from '../client/reply.ts'
import type { Json, JsonObject } from '../json/value.ts'
import { assertThat, fetchDocument, type SigningClient } from '../network/member.ts'
import { objectOf } from '../network/statements.ts'
import { SkipCase } from '../skip.ts'
import { type Checkpoint, readCheckpoint } from './checkpoint.ts'
import { type Issuer, issuerOf, readRecord, type SignedRecord } from './record.ts'

export type LogEntry = SignedRecord & { cursor: number; proof?: Json }

/** Reads what a peer signs, knowing only the keys that it publishes. */
export class Auditor {
  readonly issuer: Issuer

  constructor(issuer: Issuer) {
    this.issuer = issuer
  }

  verified(text: Json | undefined): SignedRecord {
    const record = readRecord(text, this.issuer)
    assertThat(record, 'a record that verifies under jwks.json (AUDIT-JWS-2)', text)
    return record
  }

  /** A peer may be past the rate at which it signs what strangers cause, and the suite cannot tell. */
  decisionIn({ headers, body }: Reply, { mayBeFolded = false } = {}): SignedRecord {
    const text = headers['a2a-decision']
    if (text === undefined && mayBeFolded)
      throw new SkipCase('the reply has no A2A-Decision, which a peer may fold in a flood (EXT-RECORD-5)')
    assertThat(text, 'an A2A-Decision header with the reply', body)
    return this.verified(text)
  }

  async page(reader: SigningClient, request: JsonObject): Promise<{ entries: LogEntry[]; more: boolean }> {
    const { records, more } = await reader.ask('/a2a/records', request, 'recordsPage', 'reading records')
    const entries = (records as JsonObject[]).map(({ record, cursor, proof }) => ({
      ...this.verified(record),
      cursor: Number(cursor),
      proof,
    }))
    const cursors = [Number(request.after ?? 0), ...entries.map(({ cursor }) => cursor)]
    const rises = entries.every(({ cursor }, index) => cursor > Number(cursors[index]))
    assertThat(rises, 'cursors that rise from "after"', cursors)
    return { entries, more: more === true }
  }

  async recordsOf(reader: SigningClient): Promise<LogEntry[]> {
    const all: LogEntry[] = []
    const deadline = performance.now() + reader.peer.timeoutMs
    for (;;) {
      const { entries, more } = await this.page(reader, { after: all.at(-1)?.cursor })
      all.push(...entries)
      if (!more) return all
      assertThat(performance.now() < deadline, 'records that end', all.length)
    }
  }

  /**
   * Fetches the peer's checkpoint, the proof that it continues `kept`, and the checkpoint that it holds for
   * `witness`.
   */
  async checkpointFor(witness: SigningClient, kept?: Checkpoint) {
    const request = { kept: kept?.note ?? null }
    const reply = await witness.ask('/a2a/checkpoint', request, 'checkpointReply', 'asking for a checkpoint')
    const update = objectOf(reply.update)
    const checkpoint = readCheckpoint(update.checkpoint, this.issuer)
    assertThat(
      checkpoint,
      'a checkpoint that verifies under jwks.json (AUDIT-CHECKPOINT-4)',
      update.checkpoint,
    )
    const proof = ((update.proof ?? []) as string[]).map((hash) => Buffer.from(hash, 'base64url'))
    return { checkpoint, proof, held: reply.kept }
  }
}

export const auditorOf = async (peer: PeerClient) =>
  new Auditor(issuerOf(await fetchDocument(peer, 'jwks.json', 'jwks')))

/** A member of `wanted` that is `undefined` must be missing. */
export function assertClaims({ claims }: SignedRecord, wanted: JsonObject): void {
  for (const [name, value] of Object.entries(wanted))
    assertThat(claims[name] === value, `a record whose ${name} is ${value ?? 'missing'}`, claims)
}
