-- A GnuCash database as the elements of its XML format. Each row of gnucash_elements is a child of the book, as JSON
-- in which an array repeats an element.

CREATE TABLE fallback.invoices (guid);
CREATE TABLE fallback.entries (guid);
CREATE TABLE fallback.customers (guid);
CREATE TABLE fallback.vendors (guid);
CREATE TABLE fallback.employees (guid);
CREATE TABLE fallback.jobs (guid);

CREATE TEMP TABLE commodity_elements (guid TEXT PRIMARY KEY, json TEXT);
INSERT INTO commodity_elements SELECT guid, json_object('space', namespace, 'id', mnemonic, 'fraction', fraction)
FROM commodities;

-- The slots of a frame belong to its guid_val, and have their whole path as name.
CREATE TEMP TABLE leaf_slots (guid TEXT PRIMARY KEY, json TEXT);
INSERT INTO leaf_slots
SELECT obj_guid, json_object('slot', json_group_array(json_object(
  'key', replace(name, 'sched-xaction/', ''),
  'value', CASE slot_type
    WHEN 3 THEN numeric_val_num || '/' || numeric_val_denom
    WHEN 5 THEN guid_val
    WHEN 10 THEN json_object('gdate', gdate_val)
    ELSE string_val END
)))
FROM slots WHERE name IN ('notes', 'date-posted', 'equity-type') OR name LIKE 'sched-xaction/%'
GROUP BY obj_guid;

CREATE TEMP TABLE split_lists (guid TEXT PRIMARY KEY, is_template INTEGER, json TEXT);
INSERT INTO split_lists
SELECT tx_guid, max(frame.json IS NOT NULL OR account_guid IN (SELECT template_act_guid FROM schedxactions)),
  json_object('split', json_group_array(json_object(
    'account', account_guid, 'memo', memo, 'reconciled-state', reconcile_state,
    'value', value_num || '/' || max(value_denom, 1), 'quantity', quantity_num || '/' || max(quantity_denom, 1),
    'slots', iif(frame.json IS NULL, NULL, json_object('slot',
      json_object('key', 'sched-xaction', 'value', json(frame.json))))
  ) ORDER BY splits.rowid))
FROM splits
LEFT JOIN (
  SELECT obj_guid, max(json) AS json FROM slots JOIN leaf_slots ON leaf_slots.guid = guid_val
  WHERE name = 'sched-xaction' GROUP BY obj_guid
) AS frame ON frame.obj_guid = splits.guid
GROUP BY tx_guid;

-- Timestamps are in UTC, as YYYYMMDDhhmmss before version 3. A day used to be stored as its local midnight.
CREATE TEMP TABLE days (timestamp TEXT PRIMARY KEY, day TEXT);
INSERT INTO days
SELECT timestamp, date(iso, iif(iso LIKE '%:_0:00', '+12 hours', '+0 hours'))
FROM (
  SELECT timestamp, iif(timestamp LIKE '____-%', substr(timestamp, 1, 19),
    format('%s-%s-%s %s:%s:%s', substr(timestamp, 1, 4),
    substr(timestamp, 5, 2), substr(timestamp, 7, 2), substr(timestamp, 9, 2), substr(timestamp, 11, 2),
    substr(timestamp, 13, 2))) AS iso
  FROM (SELECT post_date AS timestamp FROM transactions UNION SELECT date FROM prices)
);

CREATE TEMP TABLE recurrence_lists (guid TEXT PRIMARY KEY, json TEXT);
INSERT INTO recurrence_lists
SELECT obj_guid, json_group_array(json_object(
  'mult', recurrence_mult, 'period_type', recurrence_period_type,
  'start', json_object('gdate', recurrence_period_start), 'weekend_adj', recurrence_weekend_adjust
))
FROM (SELECT *, 'none' AS recurrence_weekend_adjust FROM recurrences) GROUP BY obj_guid;

CREATE TEMP TABLE gnucash_elements (name TEXT, json TEXT);

INSERT INTO gnucash_elements
SELECT 'slots', json_object('slot', json_object('key', 'options', 'value',
  json_object('slot', json_object('key', 'Budgeting', 'value',
    json_object('slot', json_object('key', 'Default Budget', 'value', guid_val))))))
FROM slots WHERE name = 'options/Budgeting/Default Budget';

INSERT INTO gnucash_elements SELECT 'commodity', json FROM commodity_elements;

INSERT INTO gnucash_elements
SELECT 'account', json_object(
  'id', accounts.guid, 'name', name, 'type', account_type, 'parent', parent_guid, 'commodity', json(commodity.json),
  'slots', json_object('slot', json_array(
    json_object('key', 'hidden', 'value', iif(hidden, 'true', NULL)),
    json_object('key', 'placeholder', 'value', iif(placeholder, 'true', NULL)),
    json_object('key', 'equity-type', 'value', iif(leaf_slots.json LIKE '%"opening-balance"%', 'opening-balance', NULL))
  ))
)
FROM accounts
LEFT JOIN commodity_elements AS commodity ON commodity.guid = commodity_guid
LEFT JOIN leaf_slots ON leaf_slots.guid = accounts.guid
WHERE (parent_guid IN (SELECT root_template_guid FROM books)) IS NOT TRUE
ORDER BY accounts.rowid;

INSERT INTO gnucash_elements
SELECT 'price', json_object(
  'commodity', json(commodity.json), 'currency', json(currency.json), 'time', json_object('date', day),
  'value', value_num || '/' || value_denom
)
FROM prices
JOIN commodity_elements AS commodity ON commodity.guid = commodity_guid
JOIN commodity_elements AS currency ON currency.guid = currency_guid
JOIN days ON timestamp = prices.date;

INSERT INTO gnucash_elements
SELECT iif(is_template, 'template-transactions', 'transaction'),
  iif(is_template, json_object('transaction', json(element)), element)
FROM (
  SELECT is_template, json_object(
    'currency', json(currency.json), 'num', num, 'description', description, 'date-posted', json_object('date', day),
    'slots', json(leaf_slots.json), 'splits', json(split_lists.json)
  ) AS element
  FROM transactions
  JOIN split_lists ON split_lists.guid = transactions.guid
  LEFT JOIN commodity_elements AS currency ON currency.guid = currency_guid
  LEFT JOIN leaf_slots ON leaf_slots.guid = transactions.guid
  LEFT JOIN days ON timestamp = post_date
  ORDER BY transactions.rowid
);

INSERT INTO gnucash_elements
SELECT 'schedxaction', json_object(
  'id', guid, 'enabled', iif(enabled, 'y', 'n'), 'autoCreate', iif(auto_create, 'y', 'n'), 'templ-acct',
  template_act_guid,
  'start', json_object('gdate', start_date), 'end', json_object('gdate', end_date), 'last',
  json_object('gdate', last_occur),
  'num-occur', num_occur, 'rem-occur', rem_occur, 'schedule', json_object('recurrence', json(json))
)
FROM schedxactions LEFT JOIN recurrence_lists USING (guid);

INSERT INTO gnucash_elements
SELECT 'budget', json_object('id', guid, 'num-periods', num_periods, 'recurrence', json(json), 'slots',
  json_object('slot', json(accounts)))
FROM budgets
LEFT JOIN recurrence_lists USING (guid)
LEFT JOIN (
  SELECT budget_guid, json_group_array(json_object('key', account_guid, 'value',
    json_object('slot', json(periods)))) AS accounts
  FROM (
    SELECT budget_guid, account_guid,
      json_group_array(json_object('key', period_num, 'value', amount_num || '/' || max(amount_denom, 1))) AS periods
    FROM budget_amounts GROUP BY budget_guid, account_guid
  )
  GROUP BY budget_guid
) ON budget_guid = guid;

INSERT INTO gnucash_elements
SELECT 'GncInvoice', '{}' FROM invoices UNION ALL SELECT 'GncEntry', '{}' FROM entries
UNION ALL SELECT 'GncCustomer', '{}' FROM customers UNION ALL SELECT 'GncVendor', '{}' FROM vendors
UNION ALL SELECT 'GncEmployee', '{}' FROM employees UNION ALL SELECT 'GncJob', '{}' FROM jobs;
