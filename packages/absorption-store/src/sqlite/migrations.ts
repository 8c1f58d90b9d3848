import type { Migration } from '../migrate.ts'

// A migration that has been released never changes: add the next one. Times are Unix milliseconds.
const lessonsAndTrials: Migration = [
  `CREATE TABLE lessons (
    seq INTEGER PRIMARY KEY,
    delta_id TEXT NOT NULL UNIQUE,
    packet_id TEXT NOT NULL,
    author TEXT NOT NULL,
    variant TEXT NOT NULL,
    sender TEXT NOT NULL,
    origin TEXT NOT NULL,
    target TEXT,
    status TEXT NOT NULL,
    reason TEXT,
    evidence TEXT,
    effect TEXT,
    packet_digest TEXT NOT NULL,
    content_digest TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    packet TEXT NOT NULL,
    UNIQUE (packet_id, author, variant)
  ) STRICT`,
  'CREATE INDEX lessons_by_status ON lessons (status, seq)',
  "CREATE INDEX active_lessons_by_target ON lessons (target, seq) WHERE status = 'active'",
  "CREATE INDEX active_lessons_by_content ON lessons (content_digest) WHERE status = 'active'",
  `CREATE TABLE lesson_tallies (
    sender TEXT NOT NULL,
    status TEXT NOT NULL,
    lessons INTEGER NOT NULL,
    size_bytes INTEGER NOT NULL,
    PRIMARY KEY (sender, status)
  ) STRICT, WITHOUT ROWID`,
  `CREATE TABLE barred_content (
    content_digest TEXT PRIMARY KEY,
    delta_id TEXT NOT NULL REFERENCES lessons (delta_id)
  ) STRICT, WITHOUT ROWID`,
  `CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    actor TEXT NOT NULL,
    delta_id TEXT,
    detail TEXT NOT NULL,
    outcome TEXT NOT NULL,
    concerns TEXT,
    workflow TEXT,
    commitment TEXT,
    record TEXT NOT NULL
  ) STRICT`,
  'CREATE INDEX events_by_lesson ON events (delta_id, seq) WHERE delta_id IS NOT NULL',
  'CREATE TABLE nonces (digest TEXT PRIMARY KEY, stamped_at INTEGER NOT NULL) STRICT, WITHOUT ROWID',
  'CREATE INDEX nonces_by_age ON nonces (stamped_at)',
  'CREATE TABLE nonce_summary (remembered INTEGER NOT NULL, forgotten_through INTEGER) STRICT',
  'INSERT INTO nonce_summary (remembered) VALUES (0)',
  `CREATE TABLE counters (
    name TEXT NOT NULL,
    sender TEXT NOT NULL,
    subject TEXT NOT NULL,
    value INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (name, sender, subject)
  ) STRICT, WITHOUT ROWID`,
]

const searchAndFeedback: Migration = [
  'ALTER TABLE lessons ADD COLUMN project TEXT',
  'ALTER TABLE lessons ADD COLUMN supersedes TEXT',
  'ALTER TABLE lessons ADD COLUMN waits_until INTEGER',
  'CREATE INDEX lessons_by_predecessor ON lessons (supersedes, author) WHERE supersedes IS NOT NULL',
  `CREATE INDEX waiting_lessons_by_deadline ON lessons (sender, waits_until)
   WHERE status = 'isolated' AND waits_until IS NOT NULL`,
  `CREATE TABLE search_documents (
    seq INTEGER PRIMARY KEY REFERENCES lessons (seq),
    delta_id TEXT NOT NULL,
    project TEXT,
    body_terms INTEGER NOT NULL,
    may_expire INTEGER NOT NULL,
    head TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT`,
  // The terms are made by termsOf, so this tokenizer only has to split at spaces.
  `CREATE VIRTUAL TABLE search_postings USING fts5 (
    head, body, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_'"
  )`,
  'CREATE TABLE search_terms (term TEXT PRIMARY KEY, lessons INTEGER NOT NULL) STRICT, WITHOUT ROWID',
  'CREATE TABLE search_summary (lessons INTEGER NOT NULL, head_terms INTEGER NOT NULL, body_terms INTEGER NOT NULL) STRICT',
  'INSERT INTO search_summary VALUES (0, 0, 0)',
  `CREATE TABLE feedback (
    delta_id TEXT NOT NULL REFERENCES lessons (delta_id),
    reporter TEXT NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (delta_id, reporter)
  ) STRICT, WITHOUT ROWID`,
  `CREATE TABLE servings (
    delta_id TEXT PRIMARY KEY REFERENCES lessons (delta_id),
    times INTEGER NOT NULL,
    first_at INTEGER NOT NULL,
    last_at INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID`,
]

const network: Migration = [
  // A removed peer keeps its row, so that it is still recognised and nobody inherits its name.
  'CREATE TABLE peers (name TEXT PRIMARY KEY, fingerprint TEXT UNIQUE, has_shared_key INTEGER NOT NULL, record TEXT NOT NULL) STRICT',
  'CREATE INDEX peers_with_shared_keys ON peers (name) WHERE has_shared_key = 1',
  'CREATE TABLE invites (digest TEXT PRIMARY KEY, expires_at INTEGER NOT NULL, record TEXT NOT NULL) STRICT',
  `CREATE TABLE routes (
    delta_id TEXT NOT NULL REFERENCES lessons (delta_id),
    peer TEXT NOT NULL REFERENCES peers (name),
    record TEXT NOT NULL,
    PRIMARY KEY (delta_id, peer)
  ) STRICT`,
  `CREATE TABLE shares (
    delta_id TEXT NOT NULL REFERENCES lessons (delta_id),
    peer TEXT NOT NULL REFERENCES peers (name),
    record TEXT NOT NULL,
    PRIMARY KEY (delta_id, peer)
  ) STRICT`,
  `CREATE TABLE retractions (
    packet_id TEXT NOT NULL,
    author TEXT NOT NULL,
    statement TEXT NOT NULL,
    PRIMARY KEY (packet_id, author)
  ) STRICT`,
  // A seq is never used twice, or a late acknowledgement could cover an item that its sender never saw.
  `CREATE TABLE outbox (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    peer TEXT NOT NULL REFERENCES peers (name),
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT,
    not_before INTEGER NOT NULL DEFAULT 0,
    UNIQUE (peer, kind, subject)
  ) STRICT`,
  'CREATE INDEX outbox_by_peer ON outbox (peer, seq)',
  "CREATE INDEX events_that_offer ON events (seq) WHERE kind IN ('active', 'route_added')",
]

const negotiation: Migration = [
  `CREATE TABLE negotiations (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    peer TEXT NOT NULL REFERENCES peers (name),
    key TEXT NOT NULL,
    phase TEXT NOT NULL,
    is_policy_due INTEGER NOT NULL,
    tick_at INTEGER,
    forget_at INTEGER,
    record TEXT NOT NULL,
    UNIQUE (peer, key)
  ) STRICT`,
  'CREATE INDEX negotiations_by_phase ON negotiations (peer, phase, tick_at)',
  'CREATE INDEX negotiations_to_tick ON negotiations (tick_at)',
  'CREATE INDEX negotiations_to_forget ON negotiations (forget_at)',
  'CREATE INDEX negotiations_for_policy ON negotiations (id) WHERE is_policy_due = 1',
  `CREATE TABLE agreements (
    id TEXT PRIMARY KEY,
    peer TEXT NOT NULL REFERENCES peers (name),
    ends_at INTEGER NOT NULL,
    delta_id TEXT REFERENCES lessons (delta_id),
    record TEXT NOT NULL
  ) STRICT`,
  'CREATE INDEX agreements_by_peer ON agreements (peer, ends_at)',
  'ALTER TABLE lessons ADD COLUMN conditional_until INTEGER',
]

const authorityAndAudit: Migration = [
  'CREATE INDEX events_by_sender ON events (concerns, seq) WHERE concerns IS NOT NULL',
  'CREATE INDEX events_by_workflow ON events (workflow, seq) WHERE workflow IS NOT NULL',
  'CREATE INDEX events_by_commitment ON events (commitment, seq) WHERE commitment IS NOT NULL',
  "CREATE INDEX events_by_outcome ON events (outcome, seq) WHERE outcome <> 'allow'",
  `CREATE TABLE epochs (
    first_seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    issuer TEXT NOT NULL,
    is_closed INTEGER NOT NULL DEFAULT 0
  ) STRICT`,
  `CREATE TABLE subtrees (
    epoch TEXT NOT NULL,
    height INTEGER NOT NULL,
    place INTEGER NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (epoch, height, place)
  ) STRICT, WITHOUT ROWID`,
  `CREATE TABLE kept_records (
    seq INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    issuer TEXT NOT NULL,
    epoch TEXT NOT NULL,
    place INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    workflow TEXT,
    commitment TEXT,
    is_promise INTEGER NOT NULL,
    record TEXT NOT NULL
  ) STRICT`,
  'CREATE INDEX kept_records_by_place ON kept_records (issuer, epoch, place)',
  'CREATE INDEX kept_records_by_commitment ON kept_records (commitment) WHERE commitment IS NOT NULL',
  'CREATE INDEX kept_promises ON kept_records (source, seq) WHERE is_promise = 1',
  `CREATE TABLE commitments (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    sender TEXT NOT NULL,
    delta_id TEXT REFERENCES lessons (delta_id),
    request_key TEXT,
    state TEXT NOT NULL,
    admitted_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    scheduled_at INTEGER NOT NULL,
    claimable_at INTEGER,
    deadline INTEGER NOT NULL,
    attempt INTEGER NOT NULL DEFAULT 0,
    crashes INTEGER NOT NULL DEFAULT 0,
    request TEXT NOT NULL,
    input TEXT,
    grant_chain TEXT,
    result TEXT
  ) STRICT`,
  'CREATE INDEX commitments_by_lesson ON commitments (delta_id) WHERE delta_id IS NOT NULL',
  'CREATE INDEX commitments_by_sender ON commitments (sender, scheduled_at)',
  'CREATE UNIQUE INDEX commitments_by_key ON commitments (sender, request_key) WHERE request_key IS NOT NULL',
  'CREATE INDEX commitments_to_claim ON commitments (claimable_at) WHERE claimable_at IS NOT NULL',
  'CREATE INDEX commitments_to_lapse ON commitments (deadline) WHERE claimable_at IS NOT NULL',
  `CREATE TABLE trials (
    id TEXT PRIMARY KEY REFERENCES commitments (id),
    seed INTEGER NOT NULL,
    is_cleared INTEGER NOT NULL DEFAULT 0,
    report TEXT
  ) STRICT`,
  `CREATE TABLE grants (
    seq INTEGER PRIMARY KEY,
    hash TEXT NOT NULL,
    role TEXT NOT NULL,
    peer TEXT NOT NULL,
    workflow TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    chain TEXT NOT NULL,
    UNIQUE (hash, role, peer)
  ) STRICT`,
  'CREATE INDEX grants_by_peer ON grants (peer, role)',
  'CREATE INDEX grants_by_workflow ON grants (workflow)',
  'CREATE TABLE revocations (hash TEXT PRIMARY KEY, keep_until INTEGER NOT NULL) STRICT, WITHOUT ROWID',
  `CREATE TABLE consents (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    workflow TEXT NOT NULL,
    asked_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    record TEXT NOT NULL
  ) STRICT`,
  'CREATE INDEX consents_by_workflow ON consents (workflow, state)',
]

export const migrations: readonly Migration[] = [
  lessonsAndTrials,
  searchAndFeedback,
  network,
  negotiation,
  authorityAndAudit,
]
