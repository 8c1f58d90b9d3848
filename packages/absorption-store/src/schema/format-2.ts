import type { Dialect } from './dialect.ts'

/** The encoded claims of a retraction that asks for erasure begin with this text. */
const erasureClaims = Buffer.from('{"erase":tru').toString('base64url')

/** Queues the erasures that the store has been asked for and has not carried out. It reads every retraction. */
export const queueErasures = `INSERT INTO pending_erasures (packet_id, author)
  SELECT packet_id, author FROM retractions LEFT JOIN lessons USING (packet_id, author)
  WHERE statement LIKE '%.${erasureClaims}%' AND erased_at IS NULL ON CONFLICT DO NOTHING`

export const format2 = ({ text, integer, keyedTable }: Dialect): string[] => [
  `ALTER TABLE lessons ADD COLUMN erased_at ${integer}`,
  `ALTER TABLE lessons ADD COLUMN kept_details ${text}`,
  // Each row is an erasure whose text may still lie in the unused parts of the file.
  `CREATE TABLE scrub_requests (id ${text} PRIMARY KEY) ${keyedTable}`,
  `CREATE TABLE pending_erasures (
    packet_id ${text} NOT NULL,
    author ${text} NOT NULL,
    PRIMARY KEY (packet_id, author)
  ) ${keyedTable}`,
  queueErasures,
  // An author has a row once it is known to have rotated its key.
  `CREATE TABLE author_keys (
    fingerprint ${text} PRIMARY KEY,
    keys ${text} NOT NULL
  ) ${keyedTable}`,
]
