-- A budget as YNAB's API returns it, with or without the response's wrappers. Amounts are thousandths.

CREATE TEMP TABLE budget AS
SELECT coalesce(content -> '$.data.budget', content -> '$.data.plan', content -> '$.budget', content -> '$.plan',
  content) AS json
FROM documents;

CREATE TEMP TABLE items (list TEXT, id TEXT, json TEXT);
INSERT INTO items
SELECT list.key, item.value ->> 'id', item.value
FROM budget, json_each(budget.json) AS list, json_each(iif(list.type = 'array', list.value, NULL)) AS item
WHERE item.type = 'object' AND NOT coalesce(item.value ->> 'deleted', 0);
CREATE INDEX temp.items_by_id ON items (id);

INSERT INTO book_settings (currency, decimals, has_envelopes) SELECT json ->> '$.currency_format.iso_code', 3, 1
FROM budget;

INSERT INTO book_accounts (id, name, kind, off_budget, archived)
SELECT id, json ->> 'name',
  CASE WHEN json ->> 'type' = 'cash' THEN 'cash'
    WHEN json ->> 'type' IN ('creditCard', 'lineOfCredit') THEN 'card'
    WHEN json ->> 'type' = 'savings' THEN 'savings'
    WHEN json ->> 'type' = 'investmentAccount' THEN 'investment'
    WHEN json ->> 'type' = 'otherAsset' THEN 'asset'
    WHEN json ->> 'type' IN ('mortgage', 'otherLiability') OR json ->> 'type' LIKE '%Loan'
    OR json ->> 'type' LIKE '%Debt' THEN 'loan' END,
  NOT json ->> 'on_budget', json ->> 'closed'
FROM items WHERE list = 'accounts';

-- The categories for card payments only set money aside for what other categories have spent already.
INSERT INTO book_categories
SELECT id, iif(is_internal, NULL, group_name), iif(is_internal, 'Income', name), is_internal, hidden OR is_internal
FROM (
  SELECT category.id, category.json ->> 'name' AS name, category.json ->> 'hidden' AS hidden,
    coalesce(original.json ->> 'name', parent.json ->> 'name') AS group_name,
    parent.json ->> 'name' IS 'Internal Master Category' AS is_internal
  FROM items AS category
  LEFT JOIN items AS parent ON parent.id = category.json ->> 'category_group_id'
  LEFT JOIN items AS original ON original.id = category.json ->> 'original_category_group_id'
  WHERE category.list = 'categories'
)
WHERE group_name IS NOT 'Credit Card Payments' AND NOT (is_internal AND name = 'Uncategorized');

INSERT INTO book_bookings (id, parent, is_template, is_opening, account, date, status, amount, payee, category, note,
  tags, other_account)
SELECT t.id, coalesce(t.json ->> 'transaction_id', t.json ->> 'scheduled_transaction_id'), t.list LIKE 'scheduled%',
  t.list = 'transactions' AND payee.json ->> 'name' IS 'Starting Balance', t.json ->> 'account_id', t.json ->> 'date',
  CASE t.json ->> 'cleared' WHEN 'reconciled' THEN 2 WHEN 'cleared' THEN 1 END, t.json ->> 'amount',
  payee.json ->> 'name', t.json ->> 'category_id', t.json ->> 'memo',
  coalesce(nullif(t.json ->> 'flag_name', ''),
    upper(substr(t.json ->> 'flag_color', 1, 1)) || substr(t.json ->> 'flag_color', 2)),
  t.json ->> 'transfer_account_id'
FROM items AS t
LEFT JOIN items AS payee ON payee.id = t.json ->> 'payee_id'
WHERE t.list IN ('transactions', 'subtransactions', 'scheduled_transactions', 'scheduled_subtransactions');

-- YNAB calculates a loan's interest and escrow into its balance, and has no transactions for them.
CREATE TEMP TABLE differences AS
SELECT id, json ->> 'balance' - coalesce(total, 0) AS amount, json -> 'debt_interest_rates' LIKE '{"%' AS is_loan
FROM items
LEFT JOIN (SELECT account, sum(amount) AS total FROM book_bookings WHERE NOT is_template GROUP BY account)
  ON account = id
WHERE list = 'accounts' AND json ->> 'balance' != coalesce(total, 0);

UPDATE book_accounts SET opening = amount FROM differences WHERE differences.id = book_accounts.id AND is_loan;
INSERT INTO book_skipped SELECT iif(is_loan, 'loan_interest', 'stated_balance'), 1 FROM differences;

INSERT INTO book_budgets (category, month, assigned)
SELECT category.value ->> 'id', month.json ->> 'month', category.value ->> 'budgeted'
FROM items AS month, json_each(month.json, '$.categories') AS category
WHERE month.list = 'months';

INSERT INTO book_skipped
SELECT 'goal', count(*) FROM items WHERE list = 'categories' AND json ->> 'goal_type' IS NOT NULL
  AND json ->> 'goal_target' != 0;

CREATE TEMP TABLE ynab_schedules AS
SELECT id AS template, json ->> 'frequency' AS frequency, json ->> 'date_next' AS next,
  0 + substr(json ->> 'date_first', 9, 2) AS first_day
FROM items WHERE list = 'scheduled_transactions';
