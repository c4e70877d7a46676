-- Money Manager Ex. Amounts are floating-point numbers without a sign, and -1 is no ID. Before version 1.6,
-- subcategories had a table of their own. A column after * is the default for versions that lack it.

CREATE TABLE fallback.SUBCATEGORY_V1 (SUBCATEGID, SUBCATEGNAME, CATEGID);
CREATE TABLE fallback.TAG_V1 (TAGID, TAGNAME);
CREATE TABLE fallback.TAGLINK_V1 (REFTYPE, REFID, TAGID);
CREATE TABLE fallback.CURRENCYHISTORY_V1 (CURRENCYID, CURRDATE, CURRVALUE);
CREATE TABLE fallback.ATTACHMENT_V1 (ATTACHMENTID);

CREATE TEMP TABLE currencies AS
SELECT CURRENCYID AS id, CURRENCY_SYMBOL AS code, SCALE AS fraction, BASECONVRATE AS rate FROM CURRENCYFORMATS_V1;

INSERT INTO book_settings (currency, fraction, decimals)
SELECT max(code), max(fraction), 0 FROM currencies
WHERE id = (SELECT 0 + INFOVALUE FROM INFOTABLE_V1 WHERE INFONAME = 'BASECURRENCYID');

INSERT INTO book_accounts
SELECT ACCOUNTID, ACCOUNTNAME,
  CASE ACCOUNTTYPE WHEN 'Checking' THEN 'bank' WHEN 'Cash' THEN 'cash' WHEN 'Credit Card' THEN 'card' WHEN 'Loan'
  THEN 'loan' WHEN 'Investment' THEN 'investment' WHEN 'Shares' THEN 'investment' WHEN 'Asset' THEN 'asset'
  ELSE 'savings' END,
  code, fraction, ACCOUNTNUM, INITIALBAL, ACCOUNTTYPE IN ('Loan', 'Investment', 'Asset', 'Shares'), STATUS = 'Closed'
FROM ACCOUNTLIST_V1 LEFT JOIN currencies ON id = CURRENCYID;

INSERT INTO book_rates
SELECT code, fraction, CURRDATE, coalesce(CURRVALUE, rate)
FROM currencies LEFT JOIN CURRENCYHISTORY_V1 ON CURRENCYID = id
WHERE id IN (SELECT CURRENCYID FROM ACCOUNTLIST_V1);

CREATE TEMP TABLE all_categories (id TEXT PRIMARY KEY, parent TEXT, name TEXT, active INTEGER);
INSERT INTO all_categories SELECT CATEGID, PARENTID, CATEGNAME, ACTIVE
FROM (SELECT *, -1 AS PARENTID, 1 AS ACTIVE FROM CATEGORY_V1);
INSERT INTO all_categories SELECT 'sub' || SUBCATEGID, CATEGID, SUBCATEGNAME, 1 FROM SUBCATEGORY_V1;

INSERT INTO book_categories (id, group_name, name, only_if_used)
SELECT category.id, coalesce(parent.name, iif(category.id IN (SELECT parent FROM all_categories), category.name, NULL)),
  category.name,
  category.active IS 0 OR category.id IN (SELECT parent FROM all_categories)
FROM all_categories AS category LEFT JOIN all_categories AS parent ON parent.id = category.parent;

-- Categories have no type. The default ones for income are below "Income" and "Other Income".
UPDATE book_categories SET income = 1 WHERE coalesce(group_name, name) IN ('Income', 'Other Income');

-- An ID is the row's type as TAGLINK_V1 names it, and its number.
CREATE TEMP TABLE entries AS
SELECT 'Transaction' || TRANSID AS id, 0 AS is_template, ACCOUNTID, TOACCOUNTID, PAYEEID, TRANSCODE, TRANSAMOUNT,
  TOTRANSAMOUNT, STATUS, TRANSACTIONNUMBER, NOTES, CATEGID, SUBCATEGID, TRANSDATE
FROM (SELECT *, -1 AS SUBCATEGID, NULL AS DELETEDTIME FROM CHECKINGACCOUNT_V1) WHERE coalesce(DELETEDTIME, '') = ''
UNION ALL
SELECT 'RecurringTransaction' || BDID, 1, ACCOUNTID, TOACCOUNTID, PAYEEID, TRANSCODE, TRANSAMOUNT, TOTRANSAMOUNT,
  STATUS, TRANSACTIONNUMBER, NOTES, CATEGID, SUBCATEGID, TRANSDATE
FROM (SELECT *, -1 AS SUBCATEGID FROM BILLSDEPOSITS_V1);

INSERT INTO book_skipped SELECT 'void', count(*) FROM entries WHERE STATUS = 'V' AND NOT is_template;
DELETE FROM entries WHERE STATUS = 'V';

-- A transfer within one account revalues an asset.
INSERT INTO book_skipped SELECT 'no_account', count(*) FROM entries
WHERE TRANSCODE = 'Transfer' AND ACCOUNTID = TOACCOUNTID AND NOT is_template;
DELETE FROM entries WHERE TRANSCODE = 'Transfer' AND ACCOUNTID = TOACCOUNTID;

INSERT INTO book_bookings (id, is_template, account, date, status, amount, payee, category, note, other_account,
  other_amount, transfer)
SELECT id, is_template, ACCOUNTID, TRANSDATE, iif(STATUS = 'R', 2, 0),
  iif(TRANSCODE = 'Deposit', TRANSAMOUNT, -TRANSAMOUNT), PAYEENAME,
  iif(entries.SUBCATEGID > 0, 'sub' || entries.SUBCATEGID, entries.CATEGID),
  concat_ws(' · ', nullif(entries.NOTES, ''), nullif(TRANSACTIONNUMBER, '')),
  iif(TRANSCODE = 'Transfer', TOACCOUNTID, NULL), TOTRANSAMOUNT,
  iif(TRANSCODE = 'Transfer' AND NOT is_template, id, NULL)
FROM entries LEFT JOIN PAYEE_V1 USING (PAYEEID);

INSERT INTO book_bookings (id, parent, amount, category, note)
SELECT part.id, entries.id, iif(TRANSCODE = 'Deposit', SPLITTRANSAMOUNT, -SPLITTRANSAMOUNT),
  iif(part.SUBCATEGID > 0, 'sub' || part.SUBCATEGID, part.CATEGID), part.NOTES
FROM (
  SELECT 'TransactionSplit' || SPLITTRANSID AS id, 'Transaction' || TRANSID AS parent, SPLITTRANSAMOUNT, CATEGID,
    SUBCATEGID, NOTES
  FROM (SELECT *, -1 AS SUBCATEGID, NULL AS NOTES FROM SPLITTRANSACTIONS_V1)
  UNION ALL
  SELECT 'RecurringTransactionSplit' || SPLITTRANSID, 'RecurringTransaction' || TRANSID, SPLITTRANSAMOUNT, CATEGID,
    SUBCATEGID, NOTES
  FROM (SELECT *, -1 AS SUBCATEGID, NULL AS NOTES FROM BUDGETSPLITTRANSACTIONS_V1)
) AS part
JOIN entries ON entries.id = part.parent
WHERE TRANSCODE != 'Transfer';

UPDATE book_bookings SET tags = linked.names
FROM (SELECT REFTYPE || REFID AS id, group_concat(TAGNAME) AS names FROM TAGLINK_V1 JOIN TAG_V1 USING (TAGID)
  GROUP BY 1) AS linked
WHERE linked.id = book_bookings.id;

INSERT INTO book_bookings (id, account, date, status, amount, category, note, tags, other_account, transfer)
SELECT id || ' received', other_account, date, status, other_amount, category, note, tags, account, transfer
FROM book_bookings WHERE transfer IS NOT NULL;

-- REPEATS is 100 times the mode, of which 2 is automatic, plus the frequency. NUMOCCURRENCES counts the remaining
-- dates, but is the interval of the frequencies without one, of which 11 and 12 recur once.
CREATE TEMP TABLE frequencies (code INTEGER PRIMARY KEY, every, unit);
INSERT INTO frequencies VALUES
  (0, 1, 'month'), (1, 1, 'week'), (2, 2, 'week'), (3, 1, 'month'), (4, 2, 'month'), (5, 3, 'month'), (6, 6, 'month'),
  (7, 1, 'year'), (8, 4, 'month'), (9, 4, 'week'), (10, 1, 'day'), (11, NULL, 'day'), (12, NULL, 'month'),
  (13, NULL, 'day'), (14, NULL, 'month'), (15, 1, 'month'), (16, 1, 'month');

-- TRANSDATE is the day of payment, which early versions did not advance with the due date.
INSERT INTO book_schedules (template, start, next, day, every, unit, weekend, total_count, automatic)
SELECT 'RecurringTransaction' || BDID, next, next, iif(code >= 15, 31, NULL),
  iif(code BETWEEN 11 AND 14, NUMOCCURRENCES, every), unit,
  iif(code = 16, 'before', NULL), CASE WHEN code = 0 THEN 1 WHEN code IN (11, 12) THEN 2 WHEN every
  THEN NUMOCCURRENCES END,
  REPEATS / 100 = 2
FROM (
  SELECT *, iif(abs(julianday(NEXTOCCURRENCEDATE) - julianday(TRANSDATE)) > 27, NEXTOCCURRENCEDATE, TRANSDATE) AS next
  FROM BILLSDEPOSITS_V1
)
LEFT JOIN frequencies ON code = REPEATS % 100;

-- A budget is named "2024" or "2024-03", and a month's own amount replaces the year's. Spending is negative.
CREATE TEMP TABLE periods (name TEXT, per_year);
INSERT INTO periods VALUES
  ('Daily', 365), ('Weekly', 52), ('Fortnightly', 26), ('Bi-Weekly', 26), ('Monthly', 12), ('Every 2 Months', 6),
  ('Bi-Monthly', 6), ('Quarterly', 4), ('Half-Yearly', 2), ('Yearly', 1);

INSERT INTO book_budgets (category, month, assigned)
SELECT category, month, round(-AMOUNT * per_year / 12.0,
  length(coalesce((SELECT fraction FROM book_settings), 100)) - 1)
FROM (
  SELECT iif(SUBCATEGID > 0, 'sub' || SUBCATEGID, CATEGID) AS category,
    format('%.4s-%02d', BUDGETYEARNAME, month.value) AS month,
    AMOUNT, per_year, max(length(BUDGETYEARNAME))
  FROM (SELECT *, -1 AS SUBCATEGID FROM BUDGETTABLE_V1)
  JOIN BUDGETYEAR_V1 USING (BUDGETYEARID)
  JOIN periods ON periods.name = PERIOD
  JOIN json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]') AS month
  WHERE BUDGETYEARNAME GLOB '[12][0-9][0-9][0-9]*'
    AND (length(BUDGETYEARNAME) = 4 OR 0 + substr(BUDGETYEARNAME, 6) = month.value)
  GROUP BY 1, 2
);

UPDATE book_categories SET income = 1 WHERE id IN (SELECT category FROM book_budgets
  GROUP BY category HAVING total(assigned) < 0);

-- A payee's patterns have wildcards, or start with "regex:".
INSERT INTO book_rules (if_text, payee, category)
SELECT iif(text LIKE 'regex:%' OR text GLOB '*[*?]*', NULL, text), PAYEENAME, CATEGID
FROM (
  SELECT trim(pattern.value, '*') AS text, PAYEENAME, CATEGID
  FROM (SELECT *, NULL AS PATTERN FROM PAYEE_V1) AS payee,
    json_each(iif(json_valid(payee.PATTERN), payee.PATTERN, NULL)) AS pattern
);

INSERT INTO book_skipped
VALUES ('holding', (SELECT count(*) FROM ASSETS_V1) + (SELECT count(*) FROM STOCK_V1)),
  ('attachment', (SELECT count(*) FROM ATTACHMENT_V1));
