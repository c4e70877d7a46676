-- The tables that an app's script fills, and that kassa-book-tables.c converts. IDs are the app's own. Dates are
-- ISO 8601. An amount is negative for money out, and its last book_settings.decimals digits are decimals.

CREATE TEMP TABLE book_settings (
  currency TEXT, -- NULL if the file names none
  fraction TEXT, -- minor units in one, for a currency outside ISO 4217
  decimals INTEGER,
  has_envelopes INTEGER, -- what a category has left rolls over, and overspending is covered in the next month
  has_hashtags INTEGER -- a #word in a note is a tag
);

CREATE TEMP TABLE book_accounts (
  id TEXT PRIMARY KEY,
  name TEXT,
  kind TEXT, -- see kassa_account_kind_from_string()
  currency TEXT, -- NULL for that of book_settings
  fraction TEXT,
  number TEXT,
  opening,
  off_budget INTEGER,
  archived INTEGER
);

CREATE TEMP TABLE book_categories (
  id TEXT PRIMARY KEY,
  group_name TEXT,
  name TEXT,
  income INTEGER, -- NULL to derive it from the sum of its bookings
  only_if_used INTEGER
);

-- Bookings, their parts, and the templates of schedules. A part has the account, date and status of its parent.
CREATE TEMP TABLE book_bookings (
  id TEXT PRIMARY KEY,
  parent TEXT,
  is_template INTEGER DEFAULT 0,
  is_opening INTEGER DEFAULT 0,
  account TEXT,
  date TEXT,
  status INTEGER, -- 1 for cleared, 2 for reconciled
  amount,
  payee TEXT,
  category TEXT,
  note TEXT,
  tags TEXT, -- with commas between them
  other_account TEXT, -- of a transfer, whose other side is a row too unless this is a template
  other_amount, -- of a template's transfer to another currency
  transfer TEXT -- the same for both sides; NULL to pair them by date and amount
);

-- A template may have several rows.
CREATE TEMP TABLE book_schedules (
  template TEXT,
  variant INTEGER DEFAULT 0,
  start TEXT,
  next TEXT,
  day INTEGER, -- of the month, or NULL for that of start; 31 is the last
  every INTEGER, -- NULL for a recurrence that Kassa does not have
  unit TEXT, -- one of kassa_unit_names
  weekend TEXT, -- one of kassa_weekend_names, or NULL
  until TEXT,
  total_count INTEGER, -- of dates from start on, or NULL
  automatic INTEGER
);

-- A month without a row has no budget.
CREATE TEMP TABLE book_budgets (
  category TEXT,
  month TEXT, -- a date in it
  assigned,
  carries_overspending INTEGER -- to the next month; NULL to keep the previous month's setting
);

-- The first rule that matches wins.
CREATE TEMP TABLE book_rules (
  if_payee TEXT,
  if_text TEXT,
  if_account TEXT,
  if_amount,
  payee TEXT,
  category TEXT
);

-- One unit of currency is worth value units of the book's currency.
CREATE TEMP TABLE book_rates (currency TEXT, fraction TEXT, date TEXT, value);

-- kind is one of skipped_item_names in kassa-book-tables.c.
CREATE TEMP TABLE book_skipped (kind TEXT, count INTEGER);
