import type { Dialect } from './dialect.ts'

export const auditTables = ({ text, integer, serial, table, keyedTable }: Dialect): string[] => [
  `CREATE TABLE events (
    seq ${integer} PRIMARY KEY,
    at ${integer} NOT NULL,
    kind ${text} NOT NULL,
    actor ${text} NOT NULL,
    delta_id ${text},
    detail ${text} NOT NULL,
    outcome ${text} NOT NULL,
    concerns ${text},
    workflow ${text},
    commitment ${text},
    record ${text} NOT NULL
  ) ${table}`,
  'CREATE INDEX events_by_lesson ON events (delta_id, seq) WHERE delta_id IS NOT NULL',
  "CREATE INDEX events_that_offer ON events (seq) WHERE kind IN ('active', 'route_added')",
  'CREATE INDEX events_by_sender ON events (concerns, seq) WHERE concerns IS NOT NULL',
  'CREATE INDEX events_by_workflow ON events (workflow, seq) WHERE workflow IS NOT NULL',
  'CREATE INDEX events_by_commitment ON events (commitment, seq) WHERE commitment IS NOT NULL',
  "CREATE INDEX events_by_outcome ON events (outcome, seq) WHERE outcome <> 'allow'",
  `CREATE TABLE epochs (
    first_seq ${integer} PRIMARY KEY,
    id ${text} NOT NULL UNIQUE,
    issuer ${text} NOT NULL,
    is_closed ${integer} NOT NULL DEFAULT 0
  ) ${table}`,
  `CREATE TABLE subtrees (
    epoch ${text} NOT NULL,
    height ${integer} NOT NULL,
    place ${integer} NOT NULL,
    hash ${text} NOT NULL,
    PRIMARY KEY (epoch, height, place)
  ) ${keyedTable}`,
  `CREATE TABLE kept_records (
    seq ${serial},
    hash ${text} NOT NULL UNIQUE,
    source ${text} NOT NULL,
    issuer ${text} NOT NULL,
    epoch ${text} NOT NULL,
    place ${integer} NOT NULL,
    outcome ${text} NOT NULL,
    workflow ${text},
    commitment ${text},
    is_promise ${integer} NOT NULL,
    record ${text} NOT NULL
  ) ${table}`,
  'CREATE INDEX kept_records_by_place ON kept_records (issuer, epoch, place)',
  'CREATE INDEX kept_records_by_commitment ON kept_records (commitment) WHERE commitment IS NOT NULL',
  'CREATE INDEX kept_promises ON kept_records (source, seq) WHERE is_promise = 1',
  `CREATE TABLE commitments (
    seq ${serial},
    id ${text} NOT NULL UNIQUE,
    kind ${text} NOT NULL,
    sender ${text} NOT NULL,
    delta_id ${text} REFERENCES lessons (delta_id),
    request_key ${text},
    state ${text} NOT NULL,
    admitted_at ${integer} NOT NULL,
    updated_at ${integer} NOT NULL,
    scheduled_at ${integer} NOT NULL,
    claimable_at ${integer},
    deadline ${integer} NOT NULL,
    attempt ${integer} NOT NULL DEFAULT 0,
    crashes ${integer} NOT NULL DEFAULT 0,
    purged_at ${integer},
    input_digest ${text},
    request ${text} NOT NULL,
    input ${text},
    grant_chain ${text},
    result ${text}
  ) ${table}`,
  'CREATE INDEX commitments_by_lesson ON commitments (delta_id) WHERE delta_id IS NOT NULL',
  'CREATE INDEX commitments_by_sender ON commitments (sender, scheduled_at)',
  'CREATE UNIQUE INDEX commitments_by_key ON commitments (sender, request_key) WHERE request_key IS NOT NULL',
  'CREATE INDEX commitments_to_claim ON commitments (claimable_at) WHERE claimable_at IS NOT NULL',
  'CREATE INDEX commitments_to_lapse ON commitments (deadline) WHERE claimable_at IS NOT NULL',
  'CREATE INDEX commitments_to_purge ON commitments (updated_at) WHERE input IS NOT NULL AND claimable_at IS NULL',
  `CREATE TABLE trials (
    id ${text} PRIMARY KEY REFERENCES commitments (id),
    seed ${integer} NOT NULL,
    is_cleared ${integer} NOT NULL DEFAULT 0,
    report ${text}
  ) ${table}`,
  `CREATE TABLE grants (
    seq ${serial},
    hash ${text} NOT NULL,
    role ${text} NOT NULL,
    peer ${text} NOT NULL,
    workflow ${text} NOT NULL,
    expires_at ${integer} NOT NULL,
    chain ${text} NOT NULL,
    UNIQUE (hash, role, peer)
  ) ${table}`,
  'CREATE INDEX grants_by_peer ON grants (peer, role)',
  'CREATE INDEX grants_by_workflow ON grants (workflow)',
  `CREATE TABLE seen_chains (
    workflow ${text} NOT NULL,
    hash ${text} NOT NULL,
    chain ${text} NOT NULL,
    PRIMARY KEY (workflow, hash)
  ) ${table}`,
  `CREATE TABLE revocations (
    hash ${text} PRIMARY KEY,
    keep_until ${integer} NOT NULL
  ) ${keyedTable}`,
  `CREATE TABLE consents (
    id ${text} PRIMARY KEY,
    state ${text} NOT NULL,
    workflow ${text} NOT NULL,
    asked_at ${integer} NOT NULL,
    expires_at ${integer} NOT NULL,
    record ${text} NOT NULL
  ) ${table}`,
  'CREATE INDEX consents_by_workflow ON consents (workflow, state)',
]
