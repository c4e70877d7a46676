-- A budget of YNAB 4. Each desktop writes a snapshot (.yfull), and each device a file for each later change (.ydiff).
-- A "knowledge" such as "A-143,B-12" has each device's latest version, so its sum grows with every change.

DELETE FROM documents
WHERE name NOT LIKE '%.ymeta'
  AND NOT instr(name, (SELECT content ->> 'relativeDataFolderName' || '/' FROM documents WHERE name LIKE '%.ymeta'));

CREATE TEMP TABLE revisions AS
SELECT document, is_snapshot, (SELECT total(value) FROM json_each(knowledge)) AS rank, knowledge
FROM (
  SELECT rowid AS document, name NOT LIKE '%.ydiff' AS is_snapshot,
    '{"' || replace(replace(coalesce(content ->> 'endVersion', content ->> '$.fileMetaData.currentKnowledge'), '-',
      '":'), ',', ',"') || '}' AS knowledge
  FROM documents WHERE name NOT LIKE '%.ymeta'
);

DELETE FROM revisions
WHERE is_snapshot AND document != (SELECT document FROM revisions WHERE is_snapshot ORDER BY rank DESC LIMIT 1);

CREATE TEMP TABLE snapshot_versions AS SELECT key AS device, value AS version FROM revisions, json_each(knowledge)
WHERE is_snapshot;

-- The snapshot's entities, and then those that have changed since.
CREATE TEMP TABLE changes AS
SELECT item.value AS json
FROM revisions
JOIN documents ON documents.rowid = document
JOIN json_each(content) AS list
JOIN json_each(CASE list.type WHEN 'array' THEN list.value WHEN 'object' THEN json_array(json(list.value)) END) AS item
WHERE item.type = 'object' AND (is_snapshot OR NOT EXISTS (
  SELECT 1 FROM snapshot_versions
  WHERE item.value ->> 'entityVersion' LIKE device || '-%'
    AND 0 + substr(item.value ->> 'entityVersion', length(device) + 2) <= version
))
ORDER BY is_snapshot DESC, rank, list.id, item.id;

CREATE TEMP TABLE entities (id TEXT PRIMARY KEY, type TEXT, json TEXT);
INSERT OR REPLACE INTO entities
SELECT json ->> 'entityId', json ->> 'entityType', json
FROM (
  SELECT rowid AS position, -1 AS child_index, json FROM changes
  UNION ALL
  SELECT changes.rowid, child.key, child.value
  FROM changes, json_each(changes.json) AS list, json_each(iif(list.type = 'array', list.value, NULL)) AS child
  WHERE list.key IN ('subTransactions', 'subCategories', 'monthlySubCategoryBudgets', 'renameConditions')
)
ORDER BY position, child_index;

DELETE FROM entities WHERE json ->> 'isTombstone';

INSERT INTO book_settings (currency, decimals, has_envelopes)
VALUES ((SELECT json ->> 'currencyISOSymbol' FROM entities WHERE type = 'budgetMetaData'), 3, 1);

INSERT INTO book_accounts (id, name, kind, off_budget, archived)
SELECT id, json ->> 'accountName',
  CASE WHEN json ->> 'accountType' = 'Cash' THEN 'cash'
    WHEN json ->> 'accountType' IN ('CreditCard', 'LineofCredit') THEN 'card'
    WHEN json ->> 'accountType' = 'Savings' THEN 'savings'
    WHEN json ->> 'accountType' = 'InvestmentAccount' THEN 'investment'
    WHEN json ->> 'accountType' = 'OtherAsset' THEN 'asset'
    WHEN json ->> 'accountType' IN ('Mortgage', 'OtherLiability') THEN 'loan' END,
  NOT json ->> 'onBudget', json ->> 'hidden'
FROM entities WHERE type = 'account' ORDER BY json ->> 'sortableIndex';

-- A hidden category is named "group ` name ` ID of the group".
INSERT INTO book_categories
SELECT id, iif(hidden, substr(name, 1, instr(name, ' ` ') - 1), group_name),
  iif(hidden, substr(rest, 1, instr(rest || ' ` ', ' ` ') - 1), name), 0, hidden
FROM (
  SELECT category.id, category.json ->> 'name' AS name, parent.json ->> 'name' AS group_name,
    parent.id = 'MasterCategory/__Hidden__' AND instr(category.json ->> 'name', ' ` ') AS hidden,
    substr(category.json ->> 'name', instr(category.json ->> 'name', ' ` ') + 3) AS rest
  FROM entities AS category JOIN entities AS parent ON parent.id = category.json ->> 'masterCategoryId'
  WHERE category.type = 'category' AND category.id NOT LIKE 'Category/PreYNABDebt/%'
  ORDER BY parent.json ->> 'sortableIndex', category.json ->> 'sortableIndex'
);

INSERT OR IGNORE INTO book_categories
VALUES ('Category/__ImmediateIncome__', NULL, 'Income', 1, 1), ('Category/__DeferredIncome__', NULL, 'Income', 1, 1);

INSERT INTO book_bookings (id, parent, is_template, is_opening, account, date, status, amount, payee, category, note,
  tags, other_account)
SELECT t.id, whole.id, t.type LIKE 'scheduled%', t.type = 'transaction' AND payee.json ->> 'name' IS 'Starting Balance',
  t.json ->> 'accountId', t.json ->> 'date', CASE t.json ->> 'cleared' WHEN 'Reconciled' THEN 2 WHEN 'Cleared'
  THEN 1 END,
  CAST(round(t.json ->> 'amount' * 1000) AS INTEGER), payee.json ->> 'name', t.json ->> 'categoryId', t.json ->> 'memo',
  t.json ->> 'flag', nullif(t.json ->> 'targetAccountId', '')
FROM entities AS t
LEFT JOIN entities AS payee ON payee.id = t.json ->> 'payeeId'
LEFT JOIN entities AS whole ON whole.id = coalesce(t.json ->> 'parentTransactionId',
  t.json ->> 'parentScheduledTransactionId')
WHERE t.type IN ('transaction', 'scheduledTransaction')
  OR (t.type LIKE '%subTransaction' AND whole.json ->> 'categoryId' = 'Category/__Split__')
ORDER BY t.rowid;

INSERT INTO book_budgets
SELECT json ->> 'categoryId', substr(json ->> 'parentMonthlyBudgetId', length('MB/') + 1),
  CAST(round(json ->> 'budgeted' * 1000) AS INTEGER),
  json ->> 'overspendingHandling' = 'Confined'
FROM entities WHERE type = 'monthlyCategoryBudget';

INSERT INTO book_rules (if_text, payee, category)
SELECT condition.json ->> 'operand', payee.json ->> 'name', payee.json ->> 'autoFillCategoryId'
FROM entities AS condition JOIN entities AS payee ON payee.id = condition.json ->> 'parentPayeeId'
WHERE condition.type = 'payeeStringCondition' AND condition.json ->> 'operand' != ''
ORDER BY length(condition.json ->> 'operand') DESC;

CREATE TEMP TABLE ynab_schedules AS
SELECT id AS template, json ->> 'frequency' AS frequency, json ->> 'date' AS next, NULL AS first_day
FROM entities WHERE type = 'scheduledTransaction';
