-- Completes the tables of book-tables.sql after an app's script, and orders their rows for the conversion.

CREATE INDEX temp.book_parts ON book_bookings (parent) WHERE parent IS NOT NULL;

DELETE FROM book_bookings WHERE parent NOT IN (SELECT id FROM book_bookings WHERE parent IS NULL AND id IS NOT NULL);

UPDATE book_bookings AS part
SET account = whole.account, date = whole.date, status = whole.status, is_template = whole.is_template, is_opening = 0
FROM book_bookings AS whole
WHERE whole.id = part.parent;

UPDATE book_bookings SET category = NULL, other_account = NULL, transfer = NULL, is_opening = 0
WHERE id IN (SELECT parent FROM book_bookings);

INSERT INTO book_skipped
SELECT 'no_account', count(*) FROM book_bookings
WHERE parent IS NULL AND NOT is_template AND (account IN (SELECT id FROM book_accounts)) IS NOT TRUE;

DELETE FROM book_bookings WHERE (account IN (SELECT id FROM book_accounts)) IS NOT TRUE;

-- The nth payment from one account to another on a day is the nth that the other receives.
UPDATE book_bookings SET transfer = pair.key
FROM (
  SELECT id,
    json_array(
      date, min(account, other_account), max(account, other_account), iif(account < other_account, amount, -amount),
      row_number() OVER (PARTITION BY date, account, other_account, amount ORDER BY rowid)
    ) AS key
  FROM book_bookings
  WHERE other_account IS NOT NULL AND transfer IS NULL AND NOT is_template
) AS pair
WHERE pair.id = book_bookings.id;

CREATE TEMP TABLE book_unpaired AS
SELECT transfer FROM book_bookings WHERE transfer IS NOT NULL
GROUP BY transfer HAVING count(*) != 2 OR min(account) = max(account);

INSERT INTO book_skipped SELECT 'one_sided', count(*) FROM book_unpaired;

UPDATE book_bookings SET transfer = NULL, other_account = NULL WHERE transfer IN book_unpaired;

-- A transfer has a category only if it enters or leaves the budget.
UPDATE book_bookings SET category = NULL
WHERE other_account IS NOT NULL
  AND (account IN (SELECT id FROM book_accounts WHERE off_budget)) = (other_account IN (SELECT id FROM book_accounts
    WHERE off_budget));

UPDATE book_categories SET income = id IN (
  SELECT category FROM book_bookings WHERE category IS NOT NULL GROUP BY category HAVING total(amount) > 0
)
WHERE income IS NULL;

-- Categories of the same group and name would share one budget.
UPDATE book_categories SET name = name || ' (' || duplicate.number || ')'
FROM (
  SELECT id, row_number() OVER (PARTITION BY lower(trim(group_name)), lower(trim(name)), income
    ORDER BY only_if_used, rowid) AS number
  FROM book_categories
) AS duplicate
WHERE duplicate.id = book_categories.id AND duplicate.number > 1 AND NOT income;

-- Each booking is followed by its parts.
CREATE TEMP VIEW book_ordered_bookings AS
SELECT booking.rowid AS number, booking.*
FROM book_bookings AS booking
LEFT JOIN book_bookings AS whole ON whole.id = booking.parent
ORDER BY coalesce(whole.rowid, booking.rowid), booking.parent IS NOT NULL, booking.rowid;

CREATE TEMP VIEW book_budget_months AS
SELECT category, substr(month, 1, 7) || '-01' AS first_day, sum(assigned) AS assigned, sum(activity) AS activity,
  max(carries_overspending) AS carries_overspending
FROM (
  SELECT category, month, assigned, 0 AS activity, carries_overspending FROM book_budgets
  UNION ALL
  SELECT category, date, 0, amount, NULL FROM book_bookings
  WHERE NOT is_template AND NOT is_opening AND (SELECT has_envelopes FROM book_settings)
    AND account NOT IN (SELECT id FROM book_accounts WHERE off_budget)
)
WHERE category IN (SELECT id FROM book_categories WHERE NOT income)
GROUP BY category, first_day
ORDER BY category, first_day;

INSERT INTO book_skipped
SELECT 'budget', count(DISTINCT category) FROM book_budgets
WHERE assigned != 0 AND category IN (SELECT id FROM book_categories WHERE income);
