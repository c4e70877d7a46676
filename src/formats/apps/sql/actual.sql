-- Actual's db.sqlite. Amounts are hundredths, dates are numbers such as 20240305, and a deleted row has a tombstone.

CREATE TABLE fallback.preferences (id, value);
CREATE TABLE fallback.reflect_budgets (month, category, amount);
CREATE TABLE fallback.rules (id, stage, conditions, actions, tombstone);
CREATE TABLE fallback.schedules (id, rule, completed, posts_transaction, tombstone);
CREATE TABLE fallback.schedules_next_date (schedule_id, local_next_date, local_next_date_ts, base_next_date,
  base_next_date_ts);

-- A column after * is the default for versions that lack it.
CREATE TEMP TABLE live_transactions AS
SELECT *, 0 AS reconciled, 1 AS cleared FROM transactions WHERE NOT coalesce(tombstone, 0) AND date IS NOT NULL;

CREATE TEMP TABLE live_rules AS
SELECT *, 'and' AS conditions_op FROM rules WHERE NOT coalesce(tombstone, 0) AND json_valid(conditions)
  AND json_valid(actions);

-- The mapping tables redirect merged payees and deleted categories.
CREATE TEMP TABLE resolved_payees (id TEXT PRIMARY KEY, name TEXT, account TEXT);
INSERT OR IGNORE INTO resolved_payees
SELECT mapping.id, nullif(payee.name, ''), payee.transfer_acct
FROM payee_mapping AS mapping JOIN payees AS payee ON payee.id = mapping.targetId;

CREATE TEMP TABLE resolved_categories (id TEXT PRIMARY KEY, target TEXT);
INSERT OR IGNORE INTO resolved_categories SELECT id, transferId FROM category_mapping;

INSERT INTO book_settings (currency, decimals, has_envelopes, has_hashtags)
SELECT (SELECT value FROM preferences WHERE id = 'defaultCurrencyCode'), 2,
  coalesce(
    (SELECT value NOT IN ('report', 'tracking') FROM preferences WHERE id = 'budgetType'),
    (SELECT content ->> 'budgetType' NOT IN ('report', 'tracking') FROM documents WHERE json_valid(content)),
    1
  ), 1;

INSERT INTO book_accounts (id, name, kind, off_budget, archived)
SELECT id, name, CASE type WHEN 'credit' THEN 'card' WHEN 'savings' THEN 'savings'
  WHEN 'investment' THEN 'investment' WHEN 'mortgage' THEN 'loan' WHEN 'debt' THEN 'loan' END, offbudget, closed
FROM (SELECT *, NULL AS type FROM accounts) WHERE NOT coalesce(tombstone, 0) ORDER BY offbudget, sort_order;

INSERT INTO book_categories
SELECT category.id, parent.name, category.name, coalesce(category.is_income, 0), category.hidden
FROM (SELECT *, 0 AS hidden FROM categories) AS category
LEFT JOIN category_groups AS parent ON parent.id = category.cat_group
WHERE NOT coalesce(category.tombstone, 0)
ORDER BY parent.sort_order, category.sort_order;

INSERT INTO book_bookings (id, parent, is_opening, account, date, status, amount, payee, category, note, other_account,
  transfer)
SELECT t.id, iif(t.isChild, coalesce(t.parent_id, substr(t.id, 1, instr(t.id, '/') - 1)), NULL),
  coalesce(t.starting_balance_flag, 0) AND payee.account IS NULL, t.acct,
  format('%04d-%02d-%02d', t.date / 10000, t.date / 100 % 100, t.date % 100), iif(t.reconciled, 2, t.cleared),
  coalesce(t.amount, 0), payee.name, category.target, t.notes, payee.account,
  iif(payee.account IS NULL, NULL, min(t.id, t.transferred_id))
FROM live_transactions AS t
LEFT JOIN resolved_payees AS payee ON payee.id = t.description
LEFT JOIN resolved_categories AS category ON category.id = t.category
ORDER BY t.date, iif(t.isChild, -t.sort_order, t.sort_order);

-- Actual's balances add up the parts, also where they differ from their parent's amount.
UPDATE book_bookings SET amount = 0 WHERE id IN (SELECT id FROM live_transactions WHERE isParent);
UPDATE book_bookings SET amount = parts.total
FROM (SELECT parent, sum(amount) AS total FROM book_bookings WHERE parent IS NOT NULL GROUP BY parent) AS parts
WHERE parts.parent = book_bookings.id;

INSERT INTO book_budgets
SELECT category, format('%04d-%02d-01', month / 100, month % 100), coalesce(amount, 0), carryover
FROM (
  SELECT category, month, amount, coalesce(carryover, 0) AS carryover FROM zero_budgets
  WHERE (SELECT has_envelopes FROM book_settings)
  UNION ALL
  SELECT category, month, amount, 0 FROM reflect_budgets WHERE NOT (SELECT has_envelopes FROM book_settings)
)
WHERE month IS NOT NULL;

CREATE TEMP TABLE rule_conditions AS
SELECT rule.id AS rule, item.value ->> 'op' AS op, item.value -> 'value' AS value, item.value ->> 'options' AS options,
  CASE item.value ->> 'field' WHEN 'description' THEN 'payee' WHEN 'acct' THEN 'account'
    WHEN 'imported_description' THEN 'imported_payee' ELSE item.value ->> 'field' END AS field
FROM live_rules AS rule, json_each(rule.conditions) AS item;

CREATE TEMP TABLE rule_effects AS
SELECT rule.id AS rule,
  max(iif(item.value ->> 'field' IN ('description', 'payee'), item.value ->> 'value', NULL)) AS payee,
  max(iif(item.value ->> 'field' = 'category', item.value ->> 'value', NULL)) AS category,
  max(iif(item.value ->> 'field' = 'notes', item.value ->> 'value', NULL)) AS note
FROM live_rules AS rule, json_each(rule.actions) AS item
WHERE item.value ->> 'op' = 'set' AND NOT coalesce(item.value ->> '$.options.splitIndex', 0)
  AND item.value ->> '$.options.template' IS NULL
GROUP BY rule.id;

-- A schedule is a rule whose conditions give its account, payee, amount and recurrence.
CREATE TEMP TABLE live_schedules AS
SELECT schedule.*, condition.account, condition.payee, condition.amount, condition.date,
  iif(next.local_next_date_ts = next.base_next_date_ts, next.local_next_date, next.base_next_date) AS next_date
FROM schedules AS schedule
JOIN (
  SELECT rule,
    max(iif(field = 'account', value ->> '$', NULL)) AS account,
    max(iif(field = 'payee', value ->> '$', NULL)) AS payee,
    max(iif(field = 'amount', iif(op = 'isbetween', (value ->> 'num1' + value ->> 'num2') / 2, value ->> '$'),
      NULL)) AS amount,
    max(iif(field = 'date', value, NULL)) AS date
  FROM rule_conditions GROUP BY rule
) AS condition ON condition.rule = schedule.rule
LEFT JOIN schedules_next_date AS next ON next.schedule_id = schedule.id
WHERE NOT coalesce(schedule.tombstone, 0)
GROUP BY schedule.id;

INSERT INTO book_skipped SELECT 'template', count(*) FROM live_schedules WHERE completed;
DELETE FROM live_schedules WHERE completed;

-- Without a category of its own, a schedule gets the one that a rule gives its payee.
INSERT INTO book_bookings (id, is_template, account, amount, payee, category, note, other_account)
SELECT schedule.id, 1, schedule.account, coalesce(schedule.amount, 0), payee.name, category.target, effect.note,
  payee.account
FROM live_schedules AS schedule
LEFT JOIN resolved_payees AS payee ON payee.id = schedule.payee
LEFT JOIN rule_effects AS effect ON effect.rule = schedule.rule
LEFT JOIN (
  SELECT payee, max(category) AS category
  FROM (
    SELECT rule, value ->> '$' AS payee FROM rule_conditions
    GROUP BY rule HAVING count(*) = 1 AND field = 'payee' AND op = 'is'
  ) JOIN (SELECT rule, category FROM rule_effects) USING (rule)
  GROUP BY payee
) AS usual ON usual.payee = schedule.payee
LEFT JOIN resolved_categories AS category ON category.id = coalesce(effect.category, usual.category);

-- Each day of the month in "patterns" becomes a schedule. A pattern such as the second Tuesday has no equivalent.
INSERT INTO book_schedules
SELECT schedule.id, coalesce(pattern.key, 0), coalesce(date ->> 'start', date ->> '$'),
  max(format('%04d-%02d-%02d', next_date / 10000, next_date / 100 % 100, next_date % 100),
    coalesce(date ->> 'start', date ->> '$')),
  iif(pattern.value ->> 'value' = -1, 31, pattern.value ->> 'value'),
  iif(pattern.value ->> 'type' != 'day' OR (pattern.key > 0 AND date ->> 'endMode' = 'after_n_occurrences'), NULL,
    coalesce(date ->> 'interval', 1)),
  CASE date ->> 'frequency' WHEN 'daily' THEN 'day' WHEN 'weekly' THEN 'week' WHEN 'yearly' THEN 'year'
  ELSE 'month' END,
  iif(date ->> 'skipWeekend', coalesce(date ->> 'weekendSolveMode', 'after'), NULL),
  iif(date ->> 'endMode' = 'on_date', date ->> 'endDate', NULL),
  iif(json_type(date) = 'text', 1, iif(date ->> 'endMode' = 'after_n_occurrences', date ->> 'endOccurrences', NULL)),
  posts_transaction
FROM live_schedules AS schedule
LEFT JOIN json_each(iif(date ->> 'frequency' = 'monthly', date -> 'patterns', NULL)) AS pattern;

-- Kassa's rules test one text, with at most one account and one amount. Alternatives become separate rules.
CREATE TEMP TABLE convertible_rules AS
SELECT rule.id, rule.stage, shape.*, payee.name AS payee, category.target AS category
FROM live_rules AS rule
JOIN (
  SELECT rule, count(*) AS condition_count,
    sum(field IN ('payee', 'imported_payee', 'notes') AND op IN ('is', 'oneOf', 'contains')) AS text_count,
    max(iif(field = 'account' AND op = 'is', value ->> '$', NULL)) AS account,
    max(iif(field = 'amount' AND op = 'is', nullif(value ->> '$', 0) * iif(options ->> 'outflow', -1, 1),
      NULL)) AS amount,
    min(op != 'contains') AS is_exact
  FROM rule_conditions GROUP BY rule
) AS shape ON shape.rule = rule.id
JOIN rule_effects AS effect ON effect.rule = rule.id
LEFT JOIN resolved_payees AS payee ON payee.id = effect.payee
LEFT JOIN resolved_categories AS category ON category.id = effect.category
WHERE rule.id NOT IN (SELECT rule FROM schedules WHERE rule IS NOT NULL)
  AND iif(rule.conditions_op = 'or', text_count = condition_count,
    text_count = 1 AND condition_count = 1 + (shape.account IS NOT NULL) + (shape.amount IS NOT NULL));

-- In Actual the last rule wins, and it runs later stages and more specific rules last.
INSERT INTO book_rules
SELECT iif(condition.field = 'payee', iif(condition.op = 'contains', alternative.value, payee.name), NULL),
  iif(condition.field = 'payee', NULL, alternative.value), rule.account, rule.amount, rule.payee, rule.category
FROM convertible_rules AS rule
JOIN rule_conditions AS condition ON condition.rule = rule.id
  AND condition.field IN ('payee', 'imported_payee', 'notes')
JOIN json_each(condition.value) AS alternative
LEFT JOIN resolved_payees AS payee ON payee.id = alternative.value
ORDER BY CASE rule.stage WHEN 'post' THEN 0 WHEN 'pre' THEN 2 ELSE 1 END, rule.is_exact DESC,
  rule.condition_count - rule.text_count DESC, length(coalesce(payee.name, alternative.value)) DESC, rule.id,
  alternative.key;

INSERT INTO book_skipped
SELECT 'rule', count(*) FROM live_rules
WHERE id NOT IN (SELECT id FROM convertible_rules) AND id NOT IN (SELECT rule FROM schedules WHERE rule IS NOT NULL);
