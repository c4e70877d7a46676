-- Format 2 changes no record. It adds local tables, and all indexes are then rebuilt from the records.

-- The stage in which sharing was stopped. The outbox keeps filling, so that sharing can resume.
ALTER TABLE book ADD COLUMN suspended_stage TEXT;

-- `deleted` is now also set for an alias, and `trashed` only for a record in the trash.
ALTER TABLE names ADD COLUMN trashed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE names ADD COLUMN merge_target INTEGER NOT NULL DEFAULT 0;
CREATE INDEX merged_names ON names (merge_target) WHERE merge_target <> 0;

-- The record that each merged record stands for. All other indexes hold that root instead of the alias.
CREATE TABLE aliases (key INTEGER PRIMARY KEY, root INTEGER NOT NULL, root_id TEXT NOT NULL) STRICT;
CREATE INDEX aliases_by_root ON aliases (root);

-- A part can be a transfer. It then has a row in `postings` for its other account, whose `peer` is the booking's.
ALTER TABLE split_parts ADD COLUMN peer INTEGER NOT NULL DEFAULT 0;
DROP VIEW parts;
CREATE VIEW parts AS
SELECT day, booking, account, peer, amount, iif (payee, payee, peer) AS payee, category FROM postings WHERE NOT split
UNION ALL
SELECT day, booking, account, peer, amount, payee, category FROM split_parts;

-- Sums of booking sides by all that decides whether a balance includes them. `account` can be an alias.
CREATE TABLE account_days (
  account INTEGER NOT NULL,
  day INTEGER NOT NULL,
  bank_day INTEGER NOT NULL,
  flags INTEGER NOT NULL, -- KassaSideFlags
  after INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (account, day, bank_day, flags, after)
) STRICT, WITHOUT ROWID;

CREATE TABLE observations (key INTEGER PRIMARY KEY, account INTEGER NOT NULL) STRICT;
CREATE INDEX observations_by_account ON observations (account);

CREATE TABLE periods (
  key INTEGER PRIMARY KEY,
  account INTEGER NOT NULL,
  first INTEGER NOT NULL,
  last INTEGER NOT NULL
) STRICT;
CREATE INDEX periods_by_account ON periods (account, last);

CREATE TABLE held_amounts (
  key INTEGER PRIMARY KEY,
  observation INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  same_day INTEGER NOT NULL
) STRICT;
CREATE INDEX held_amounts_by_observation ON held_amounts (observation);

-- A cache of what follows from each account's observations. A write deletes the rows that it outdates, and its
-- commit computes them again.
CREATE TABLE openings (
  account INTEGER PRIMARY KEY,
  amount INTEGER NOT NULL,
  confirmed INTEGER NOT NULL, -- the date of the newest observation, or 0
  depends_until INTEGER NOT NULL -- a booking after this day leaves the cached rows valid
) STRICT;
CREATE TABLE revaluations (
  account INTEGER NOT NULL,
  day INTEGER NOT NULL,
  kind INTEGER NOT NULL, -- KassaRevaluationKind
  amount INTEGER NOT NULL,
  PRIMARY KEY (account, day, kind)
) STRICT, WITHOUT ROWID;
CREATE TABLE loan_payments (
  account INTEGER NOT NULL,
  position INTEGER NOT NULL,
  day INTEGER NOT NULL,
  booking INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  interest INTEGER NOT NULL, -- the part of `amount`
  category TEXT, -- the ID of the one that the interest counts in
  PRIMARY KEY (account, position)
) STRICT, WITHOUT ROWID;
CREATE TABLE discrepancies (
  account INTEGER NOT NULL,
  observation TEXT NOT NULL,
  kind INTEGER NOT NULL, -- KassaDiscrepancyKind
  since INTEGER NOT NULL,
  until INTEGER NOT NULL,
  difference INTEGER NOT NULL
) STRICT;

-- The records of type 'loan_terms'. `account` can be an alias.
CREATE TABLE loan_terms (key INTEGER PRIMARY KEY, account INTEGER NOT NULL) STRICT;

-- The bookings that a record of type 'reimbursement' or 'repayment' names or has named.
CREATE TABLE reimbursement_bookings (booking INTEGER PRIMARY KEY) STRICT;

-- The derived splits with which bookings are indexed.
CREATE TABLE divisions (
  booking INTEGER NOT NULL,
  kind INTEGER NOT NULL, -- KassaDivisionKind
  amount INTEGER NOT NULL,
  category TEXT,
  PRIMARY KEY (booking, kind)
) STRICT, WITHOUT ROWID;

-- Bookings that count as another booking.
CREATE TABLE joins (member INTEGER PRIMARY KEY, target INTEGER NOT NULL) STRICT;
CREATE INDEX joins_by_target ON joins (target);

-- Changed bookings that take part in a join or share a statement line, until the join has been verified.
CREATE TABLE join_checks (booking INTEGER PRIMARY KEY, pulled INTEGER NOT NULL) STRICT;

-- The records of type 'match'. `open` is NULL from a change of either record until the commit.
CREATE TABLE matches (
  key INTEGER PRIMARY KEY,
  first INTEGER NOT NULL,
  second INTEGER NOT NULL,
  answer INTEGER NOT NULL, -- KassaMatchAnswer
  open INTEGER
) STRICT;
CREATE INDEX matches_by_first ON matches (first, second);
CREATE INDEX matches_by_second ON matches (second);
CREATE INDEX matches_by_state ON matches (open);

-- Payees that a join or an answer showed to be the same or different.
CREATE TABLE payee_pairs (
  record INTEGER PRIMARY KEY,
  low INTEGER NOT NULL,
  high INTEGER NOT NULL,
  same INTEGER NOT NULL
) STRICT;
CREATE INDEX payee_pairs_by_payees ON payee_pairs (low, high);
CREATE INDEX payee_pairs_by_high ON payee_pairs (high);

-- The records that changed since the last complete pull: here (bit 1), on the server (bit 2), or both. `day` is
-- 0 for what is not a booking, and the key 0 stands for a merge of accounts.
CREATE TABLE match_queue (key INTEGER PRIMARY KEY, origin INTEGER NOT NULL, day INTEGER NOT NULL) STRICT;

-- The imported bookings whose row had an unknown status.
CREATE TABLE unknown_states (booking INTEGER PRIMARY KEY);

-- The sides of bookings that have no category, or the one that an import guessed. `subject` is the payee, or a
-- hash of the text. Both sides of a transfer are listed; a query keeps the one that counts in the budget.
CREATE TABLE inbox_lines (
  subject INTEGER NOT NULL,
  inflow INTEGER NOT NULL,
  category INTEGER NOT NULL,
  account INTEGER NOT NULL,
  peer INTEGER NOT NULL,
  day INTEGER NOT NULL,
  booking INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (subject, inflow, category, account, peer, day, booking)
) STRICT, WITHOUT ROWID;

CREATE TABLE inbox_groups (
  subject INTEGER NOT NULL,
  inflow INTEGER NOT NULL,
  category INTEGER NOT NULL,
  account INTEGER NOT NULL,
  peer INTEGER NOT NULL,
  count INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (subject, inflow, category, account, peer)
) STRICT, WITHOUT ROWID;

-- The bookings whose category or transfer a person chose in Review for all lines of a payee.
CREATE TABLE corrections (
  payee INTEGER NOT NULL,
  booking INTEGER NOT NULL,
  inflow INTEGER NOT NULL,
  account INTEGER NOT NULL,
  category INTEGER NOT NULL,
  peer INTEGER NOT NULL,
  corrected_at INTEGER NOT NULL, -- Unix milliseconds
  day INTEGER NOT NULL, -- the later of that moment's UTC date and the booking's date
  PRIMARY KEY (payee, booking)
) STRICT, WITHOUT ROWID;

-- 0 for the household's records, and 1 for those that are private to the member who uses this copy.
ALTER TABLE records ADD COLUMN scope INTEGER NOT NULL DEFAULT 0;
CREATE INDEX private_records ON records (key) WHERE scope = 1;
CREATE INDEX proposals_by_record ON records (type, deleted, fields ->> 'record') WHERE type = 'proposal';
ALTER TABLE names ADD COLUMN scope INTEGER NOT NULL DEFAULT 0;

-- Each scope syncs with a server book of its own.
CREATE TABLE scopes (
  scope INTEGER PRIMARY KEY,
  head_version INTEGER NOT NULL DEFAULT 0,
  head_token TEXT,
  pulled_version INTEGER NOT NULL DEFAULT 0, -- everything up to it has been downloaded
  -- These two are the private scope's. The household's are `book.id` and `book.stage`.
  server_book TEXT,
  recovering INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO scopes (scope, head_version, head_token, pulled_version)
SELECT 0, head_version, head_token, pulled_version FROM book;
INSERT OR IGNORE INTO scopes (scope) VALUES (0), (1);
ALTER TABLE book DROP COLUMN head_version;
ALTER TABLE book DROP COLUMN head_token;
ALTER TABLE book DROP COLUMN pulled_version;

ALTER TABLE cursors RENAME TO household_cursors;
CREATE TABLE cursors (
  scope INTEGER NOT NULL,
  type TEXT NOT NULL,
  version INTEGER NOT NULL,
  id TEXT NOT NULL,
  PRIMARY KEY (scope, type)
) STRICT;
INSERT INTO cursors SELECT 0, * FROM household_cursors;
DROP TABLE household_cursors;

ALTER TABLE own_versions RENAME TO household_versions;
CREATE TABLE own_versions (
  scope INTEGER NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (scope, version)
) STRICT, WITHOUT ROWID;
INSERT INTO own_versions SELECT 0, * FROM household_versions;
DROP TABLE household_versions;

ALTER TABLE unreadable ADD COLUMN scope INTEGER NOT NULL DEFAULT 0;
-- A create that the server is to ignore if it has the record, whatever the ID.
ALTER TABLE queue_items ADD COLUMN yields INTEGER NOT NULL DEFAULT 0;
-- A create whose `changes` is 'null' stands for its record's `fields`, which spares an upload a copy of the book.
CREATE TRIGGER copy_created_fields BEFORE UPDATE OF fields ON records BEGIN
  UPDATE queue_items SET changes = old.fields WHERE record = old.row AND changes = 'null';
END;
CREATE INDEX sent_edits_by_record ON sent_items (record) WHERE NOT creates;

-- Records that are still in the server book of the scope that they have left, as it has them.
CREATE TABLE retractions (
  record INTEGER PRIMARY KEY,
  scope INTEGER NOT NULL,
  version INTEGER NOT NULL,
  deleted INTEGER NOT NULL,
  fields TEXT NOT NULL
) STRICT;

-- Records that the server reports as retracted, until the other scope has been pulled.
CREATE TABLE tombstones (
  record INTEGER PRIMARY KEY,
  scope INTEGER NOT NULL,
  version INTEGER NOT NULL,
  user TEXT -- who retracted it
) STRICT;

-- The household bookings that are a side of a private transfer or, with `account` 0, a published expense.
CREATE TABLE counterparts (counterpart INTEGER PRIMARY KEY, booking INTEGER NOT NULL, account INTEGER NOT NULL) STRICT;

-- `views` has a bit for each view that shows the row. `other_scope` is a transfer's account in the other scope.
ALTER TABLE postings ADD COLUMN views INTEGER NOT NULL DEFAULT 0;
ALTER TABLE postings ADD COLUMN other_scope INTEGER NOT NULL DEFAULT 0;
ALTER TABLE postings ADD COLUMN note_length INTEGER NOT NULL DEFAULT 0; -- the bytes of `search` that are the note
ALTER TABLE split_parts ADD COLUMN views INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN views INTEGER NOT NULL DEFAULT 0;

-- A cache of each month's postings as arrays, and the months that it lacks; see kassa-posting-blocks.h.
CREATE TABLE posting_blocks (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
CREATE TABLE stale_months (month INTEGER PRIMARY KEY) STRICT;

DROP TABLE account_months;
CREATE TABLE account_months (
  account INTEGER NOT NULL,
  month INTEGER NOT NULL,
  views INTEGER NOT NULL,
  count INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  stamp INTEGER NOT NULL,
  PRIMARY KEY (account, month, views)
) STRICT, WITHOUT ROWID;

-- The sums do not depend on the budget's periods.
ALTER TABLE book DROP COLUMN payday;
DROP TABLE category_months;
CREATE TABLE category_months (
  month INTEGER NOT NULL,
  category INTEGER NOT NULL,
  currency TEXT NOT NULL, -- the account's, or '' for the book's
  inflow INTEGER NOT NULL, -- keeps money that comes in without a category apart from what goes out
  views INTEGER NOT NULL,
  count INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (month, category, currency, inflow, views)
) STRICT, WITHOUT ROWID;

-- The key of each server book that this file syncs with. A row without a secret is an unencrypted book.
CREATE TABLE book_keys (
  server_book TEXT PRIMARY KEY,
  secret TEXT,
  lineage TEXT,
  version INTEGER NOT NULL DEFAULT 0,
  published_for TEXT
) STRICT;
INSERT INTO book_keys (server_book)
SELECT id FROM book WHERE stage <> 'private' OR EXISTS (SELECT 1 FROM records WHERE type = 'member');

-- The public key of the account key that this file has used with each account.
CREATE TABLE pinned_keys (server TEXT, email TEXT, public_key TEXT NOT NULL, PRIMARY KEY (server, email)) STRICT;

-- The account that format 1 signed in with, until its password is known to have been replaced by a login secret.
CREATE TABLE legacy_accounts (email TEXT PRIMARY KEY) STRICT;
INSERT INTO legacy_accounts SELECT email FROM book WHERE email IS NOT NULL;

-- Has a row while the write-ahead log may hold changes that the main file lacks; see kassa-wal.h.
CREATE TABLE wal_pending (marked INTEGER PRIMARY KEY) STRICT;

-- The files of removed attachments, until they are erased here.
CREATE TABLE removed_files (hash TEXT PRIMARY KEY, keep_until INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO removed_files SELECT hash, unixepoch () + 30 * 24 * 3600 FROM files
WHERE hash NOT IN (SELECT fields ->> 'hash' FROM records WHERE type = 'attachment' AND NOT deleted);

-- The files that a scope no longer has, until they are deleted from its server book.
CREATE TABLE released_files (
  scope INTEGER NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (scope, hash)
) STRICT, WITHOUT ROWID;
INSERT INTO released_files SELECT 0, hash FROM removed_files, book WHERE stage <> 'private';

-- The entries of the server's log that were pulled as history; see kassa-lost-entries.h.
CREATE TABLE pulled_entries (
  scope INTEGER NOT NULL,
  key TEXT NOT NULL,
  version INTEGER, -- NULL while a recovery has not found the entry on the server
  former_version INTEGER, -- during a recovery: the version before it
  PRIMARY KEY (scope, key)
) STRICT, WITHOUT ROWID;
DELETE FROM cursors WHERE type = 'history';
ALTER TABLE scopes ADD COLUMN reloads_log INTEGER NOT NULL DEFAULT 0; -- a recovery is pulling all of it again

-- The servers that the book has moved away from, until they have been told.
CREATE TABLE move_notices (
  row INTEGER PRIMARY KEY,
  server TEXT NOT NULL,
  api_key TEXT,
  fingerprint TEXT,
  email TEXT NOT NULL,
  head TEXT NOT NULL,
  moved_at INTEGER NOT NULL,
  due_at INTEGER NOT NULL DEFAULT 0
) STRICT;
