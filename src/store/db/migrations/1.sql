-- One row: which book this is, and how this copy of it is shared.
CREATE TABLE book (
  id TEXT NOT NULL,
  stamp INTEGER NOT NULL DEFAULT 0, -- counts the transactions that wrote something
  payday INTEGER NOT NULL DEFAULT 1, -- the one that `category_months` was summed by
  stage TEXT NOT NULL DEFAULT 'private',
  server TEXT,
  api_key TEXT,
  fingerprint TEXT,
  email TEXT,
  user TEXT,
  role TEXT,
  ended TEXT, -- why the server no longer admits this user
  announced_name TEXT, -- stands in until the record of type 'book' is downloaded
  head_version INTEGER NOT NULL DEFAULT 0,
  head_token TEXT,
  pulled_version INTEGER NOT NULL DEFAULT 0, -- everything up to it has been downloaded
  recovering_from TEXT -- the upload that this copy followed before it lost the server's timeline
) STRICT;

-- The stamp at which each topic last changed, so that a reader learns what another process wrote.
CREATE TABLE topics (topic INTEGER PRIMARY KEY, stamp INTEGER NOT NULL) STRICT;

CREATE TABLE records (
  row INTEGER PRIMARY KEY,
  key INTEGER NOT NULL,
  type TEXT NOT NULL,
  id TEXT NOT NULL,
  status TEXT NOT NULL,
  deleted INTEGER NOT NULL,
  version INTEGER NOT NULL,
  on_server INTEGER NOT NULL,
  created_by TEXT,
  created_at INTEGER NOT NULL,
  fields TEXT NOT NULL, -- the server's values with the pending changes laid over them
  server_deleted INTEGER NOT NULL,
  server_fields TEXT -- only while changes are pending
) STRICT;
CREATE INDEX records_by_key ON records (key);
CREATE INDEX records_by_type ON records (type, deleted);
CREATE INDEX budgets_by_period ON records (fields ->> 'category', fields ->> 'period') WHERE type = 'budget';

CREATE TABLE history (
  entry TEXT UNIQUE, -- the idempotency key, for a change that was downloaded
  record INTEGER NOT NULL,
  user TEXT, -- NULL for a change made here
  at INTEGER NOT NULL,
  change TEXT NOT NULL
) STRICT;
CREATE INDEX history_by_record ON history (record);
CREATE INDEX history_by_time ON history (at);

-- The outbox.
CREATE TABLE queue_items (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL,
  record INTEGER NOT NULL,
  creates INTEGER NOT NULL,
  changes TEXT NOT NULL,
  seen TEXT NOT NULL,
  deleted INTEGER,
  sealed INTEGER NOT NULL DEFAULT 0,
  refusals INTEGER NOT NULL DEFAULT 0,
  restored INTEGER NOT NULL DEFAULT 0, -- came with a backup, and has not been compared with the server yet
  reason TEXT
) STRICT;
CREATE INDEX queue_items_by_record ON queue_items (record);
CREATE INDEX queued_deletes ON queue_items (seq) WHERE deleted = 1;
CREATE INDEX refused_items ON queue_items (refusals) WHERE refusals > 0;

-- Acknowledged entries, kept in case the server is restored from a backup. A create keeps no values, because
-- the record has them.
CREATE TABLE sent_items (
  seq INTEGER PRIMARY KEY,
  key TEXT NOT NULL,
  record INTEGER NOT NULL,
  creates INTEGER NOT NULL,
  changes TEXT NOT NULL,
  seen TEXT NOT NULL,
  deleted INTEGER,
  version INTEGER NOT NULL
) STRICT;
CREATE INDEX sent_edits_by_key ON sent_items (key) WHERE NOT creates;

-- Records whose create and delete cancelled each other out, in case the server gets them from elsewhere.
-- When sharing stops, all that the server has is listed too, since it may be deleted before sharing goes on.
CREATE TABLE withheld_deletes (
  record INTEGER PRIMARY KEY,
  delivered INTEGER NOT NULL DEFAULT 0 -- the former server has the delete
) STRICT;

-- While recovering: the fields that the server now has otherwise than it last said.
CREATE TABLE diverged (
  record INTEGER NOT NULL,
  field TEXT NOT NULL, -- or 'deleted'
  PRIMARY KEY (record, field)
) STRICT, WITHOUT ROWID;

CREATE TABLE cursors (type TEXT PRIMARY KEY, version INTEGER NOT NULL, id TEXT NOT NULL) STRICT;
CREATE TABLE own_versions (version INTEGER PRIMARY KEY) STRICT;

-- Downloaded records that failed validation, as they came.
CREATE TABLE unreadable (
  type TEXT NOT NULL,
  id TEXT NOT NULL,
  raw TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (type, id)
) STRICT;

-- The keys of the occurrences that this device has sent a notification for.
CREATE TABLE announced (occurrence INTEGER PRIMARY KEY) STRICT;

-- The contents of attachments by their SHA-256. `files` lists those of which all chunks are here.
CREATE TABLE files (hash TEXT PRIMARY KEY, size INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE chunks (
  hash TEXT NOT NULL,
  part INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (hash, part)
) STRICT;

-- The tables below are indexes of `records`. They refer to a record by its key, so it need not exist.

CREATE TABLE names (
  key INTEGER PRIMARY KEY,
  type TEXT NOT NULL,
  id TEXT NOT NULL,
  deleted INTEGER NOT NULL,
  name TEXT NOT NULL,
  folded TEXT NOT NULL,
  search TEXT NOT NULL,
  currency TEXT,
  icon TEXT,
  color TEXT,
  archived INTEGER NOT NULL,
  income INTEGER NOT NULL,
  off_budget INTEGER NOT NULL,
  owner INTEGER NOT NULL
) STRICT;
CREATE VIEW off_budget AS SELECT key FROM names WHERE type = 'account' AND off_budget;
CREATE INDEX names_by_name ON names (type, folded);

-- A row for each side of each booking that is not deleted, in the order that lists show.
CREATE TABLE postings (
  day INTEGER NOT NULL,
  position INTEGER NOT NULL,
  booking INTEGER NOT NULL,
  side INTEGER NOT NULL,
  account INTEGER NOT NULL, -- 0 if a person paid from outside the book
  amount INTEGER NOT NULL,
  payee INTEGER NOT NULL,
  category INTEGER NOT NULL,
  peer INTEGER NOT NULL, -- a transfer's other account
  linked INTEGER NOT NULL, -- stands for a statement line
  mark INTEGER NOT NULL, -- 1 for cleared, 2 for reconciled
  split INTEGER NOT NULL,
  payer INTEGER NOT NULL,
  tags BLOB, -- keys, as 64-bit little-endian numbers
  mentions BLOB, -- the same of the parts' categories, the payer and those who share
  search TEXT NOT NULL,
  PRIMARY KEY (day, position, booking, side)
) STRICT, WITHOUT ROWID;

CREATE TABLE split_parts (
  day INTEGER NOT NULL,
  booking INTEGER NOT NULL,
  part INTEGER NOT NULL,
  account INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  payee INTEGER NOT NULL,
  category INTEGER NOT NULL,
  PRIMARY KEY (day, booking, part)
) STRICT, WITHOUT ROWID;

-- Every amount with its category.
CREATE VIEW parts AS
SELECT day, booking, account, peer, amount, payee, category FROM postings WHERE NOT split
UNION ALL
SELECT day, booking, account, 0, amount, payee, category FROM split_parts;

CREATE TABLE shares (
  day INTEGER NOT NULL,
  booking INTEGER NOT NULL,
  part INTEGER NOT NULL,
  account INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  payer INTEGER NOT NULL,
  person INTEGER NOT NULL,
  PRIMARY KEY (day, booking, part)
) STRICT, WITHOUT ROWID;

-- What people have paid for each other, by the account whose currency it is in.
CREATE TABLE debts (
  payer INTEGER NOT NULL,
  person INTEGER NOT NULL,
  account INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (payer, person, account)
) STRICT, WITHOUT ROWID;

-- Transfers, for the exchange rates that those between currencies give.
CREATE TABLE transfers (
  account INTEGER NOT NULL,
  to_account INTEGER NOT NULL,
  day INTEGER NOT NULL,
  booking INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  to_amount INTEGER NOT NULL,
  PRIMARY KEY (account, to_account, day, booking)
) STRICT, WITHOUT ROWID;

-- A sum that overflows stops being an integer, which STRICT refuses.
CREATE TABLE account_months (
  account INTEGER NOT NULL,
  month INTEGER NOT NULL,
  count INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  included INTEGER NOT NULL, -- the part of `amount` that the opening balance already holds
  stamp INTEGER NOT NULL,
  PRIMARY KEY (account, month)
) STRICT, WITHOUT ROWID;

-- What counts for the budget. A month has rows for two periods if payday is not the first.
CREATE TABLE category_months (
  month INTEGER NOT NULL,
  period INTEGER NOT NULL,
  category INTEGER NOT NULL,
  currency TEXT NOT NULL, -- the account's, or '' for the book's
  inflow INTEGER NOT NULL, -- keeps money that comes in without a category apart from what goes out
  count INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (month, period, category, currency, inflow)
) STRICT, WITHOUT ROWID;

-- Those that are not deleted themselves.
CREATE TABLE attachments (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL,
  booking INTEGER NOT NULL,
  hash TEXT NOT NULL,
  name TEXT,
  search TEXT NOT NULL
) STRICT;
CREATE INDEX attachments_by_booking ON attachments (booking, hash, id);

CREATE TABLE payee_habits (
  payee INTEGER NOT NULL,
  category INTEGER NOT NULL,
  account INTEGER NOT NULL,
  income INTEGER NOT NULL,
  count INTEGER NOT NULL,
  last_day INTEGER NOT NULL,
  PRIMARY KEY (payee, category, account, income)
) STRICT, WITHOUT ROWID;

-- Which bookings, deleted ones too, stand for a statement line or an occurrence other than the one that gave
-- them their ID.
CREATE TABLE claims (
  line INTEGER NOT NULL,
  booking INTEGER NOT NULL,
  PRIMARY KEY (line, booking)
) STRICT, WITHOUT ROWID;
