import type { Dialect } from './dialect.ts'

/** These are part of format 2. Scores and chances are stored in hundredths. */
export const episodeTables = ({ text, integer, serial, table, keyedTable }: Dialect): string[] => [
  `CREATE TABLE episodes (
    seq ${serial},
    id ${text} NOT NULL UNIQUE,
    run ${text} NOT NULL,
    status ${text} NOT NULL,
    opened_at ${integer} NOT NULL,
    last_at ${integer} NOT NULL,
    asked_at ${integer},
    failure ${text} NOT NULL,
    kind ${text} NOT NULL,
    commands ${integer},
    has_coin ${integer} NOT NULL,
    record ${text} NOT NULL
  ) ${table}`,
  'CREATE INDEX episodes_by_run ON episodes (run, seq)',
  'CREATE INDEX episodes_by_failure ON episodes (failure, seq)',
  'CREATE INDEX episodes_by_age ON episodes (opened_at)',
  "CREATE INDEX open_episodes ON episodes (last_at) WHERE status = 'open'",
  'CREATE INDEX episodes_asked_about ON episodes (asked_at) WHERE asked_at IS NOT NULL',
  `CREATE TABLE episode_settings (name ${text} PRIMARY KEY, value ${integer} NOT NULL) ${keyedTable}`,
  `CREATE TABLE lesson_outcomes (
    delta_id ${text} NOT NULL REFERENCES lessons (delta_id),
    reporter ${text} NOT NULL,
    coin ${text} NOT NULL,
    chance ${integer} NOT NULL,
    is_served ${integer} NOT NULL,
    score ${integer} NOT NULL,
    episodes ${integer} NOT NULL,
    updated_at ${integer} NOT NULL,
    PRIMARY KEY (delta_id, reporter, coin, chance, is_served, score)
  ) ${keyedTable}`,
  'CREATE INDEX lesson_outcomes_by_coin ON lesson_outcomes (coin)',
  `CREATE TABLE pooled_days (
    day ${text} NOT NULL,
    reporter ${text} NOT NULL REFERENCES peers (name),
    record ${text} NOT NULL,
    PRIMARY KEY (day, reporter)
  ) ${table}`,
  `ALTER TABLE search_documents ADD COLUMN is_on_probation ${integer} NOT NULL DEFAULT 0`,
  "CREATE INDEX lessons_on_probation ON lessons (sender, seq) WHERE reason_code = 'probation'",
  'DROP INDEX events_that_offer',
  "CREATE INDEX events_that_offer ON events (seq) WHERE kind IN ('active', 'route_added', 'probation')",
]
