CREATE TABLE books (root_template_guid);
INSERT INTO books VALUES ('templates');
CREATE TABLE commodities (guid, namespace, mnemonic, fraction);
INSERT INTO commodities VALUES ('eur', 'CURRENCY', 'EUR', 100), ('btc', 'Crypto', 'BTC', 100000000);
CREATE TABLE accounts (guid, name, account_type, commodity_guid, parent_guid, hidden, placeholder);
INSERT INTO accounts VALUES
  ('root', 'Root Account', 'ROOT', NULL, NULL, 0, 0),
  ('giro', 'Giro', 'BANK', 'eur', 'root', 0, 0),
  ('loan', 'Mortgage', 'LIABILITY', 'eur', 'root', 0, 0),
  ('coins', 'Coins', 'STOCK', 'btc', 'root', 0, 0),
  ('interest', 'Interest', 'EXPENSE', 'eur', 'root', 0, 0),
  ('start', 'Start', 'EQUITY', 'eur', 'root', 0, 0),
  ('template', 'template', 'BANK', NULL, 'templates', 0, 0);
CREATE TABLE transactions (guid, currency_guid, num, post_date, description);
INSERT INTO transactions VALUES
  ('t1', 'eur', '', '2024-03-01 10:59:00', 'Start'),
  ('t2', 'eur', '', '20240304230000', 'Own Bank'),
  ('t3', 'eur', '', '2024-03-06 10:59:00', 'Exchange'),
  ('t4', 'eur', '', NULL, 'Own Bank');
CREATE TABLE splits (guid, tx_guid, account_guid, memo, reconcile_state, value_num, value_denom, quantity_num,
  quantity_denom);
INSERT INTO splits VALUES
  ('s1', 't1', 'giro', '', 'n', 100, 1, 100, 1), ('s2', 't1', 'start', '', 'n', -100, 1, -100, 1),
  ('s3', 't2', 'giro', '', 'y', -30, 1, -30, 1), ('s4', 't2', 'loan', '', 'n', 20, 1, 20, 1),
  ('s5', 't2', 'interest', '', 'n', 10, 1, 10, 1),
  ('s6', 't3', 'giro', '', 'c', -7, 1, -7, 1), ('s7', 't3', 'coins', '', 'n', 7, 1, 12345, 100000000),
  ('s8', 't4', 'template', '', 'n', 0, 1, 0, 1), ('s9', 't4', 'template', '', 'n', 0, 1, 0, 1);
CREATE TABLE slots (obj_guid, name, slot_type, string_val, guid_val, numeric_val_num, numeric_val_denom, gdate_val);
INSERT INTO slots (obj_guid, name, slot_type, string_val, guid_val) VALUES
  ('budgeting', 'options/Budgeting/Default Budget', 5, NULL, 'b2'),
  ('start', 'equity-type', 4, 'opening-balance', NULL),
  ('t2', 'notes', 4, 'March', NULL),
  ('s8', 'sched-xaction', 9, NULL, 'f1'), ('f1', 'sched-xaction/account', 5, NULL, 'giro'),
  ('f1', 'sched-xaction/credit-formula', 4, '15', NULL),
  ('s9', 'sched-xaction', 9, NULL, 'f2'), ('f2', 'sched-xaction/account', 5, NULL, 'interest'),
  ('f2', 'sched-xaction/debit-formula', 4, '15', NULL);
CREATE TABLE prices (commodity_guid, currency_guid, date, value_num, value_denom);
INSERT INTO prices VALUES ('btc', 'eur', '2024-03-06 10:59:00', 50000, 1);
CREATE TABLE schedxactions (guid, enabled, auto_create, template_act_guid, start_date, end_date, last_occur, num_occur,
  rem_occur);
INSERT INTO schedxactions VALUES ('x1', 1, 1, 'template', '20240102', NULL, '20240302', 0, 0);
CREATE TABLE recurrences (obj_guid, recurrence_mult, recurrence_period_type, recurrence_period_start);
INSERT INTO recurrences VALUES ('x1', 1, 'month', '20240102'), ('b1', 1, 'month', '20240301'),
  ('b2', 1, 'month', '20240301');
CREATE TABLE budgets (guid, num_periods);
INSERT INTO budgets VALUES ('b1', 2), ('b2', 2);
CREATE TABLE budget_amounts (budget_guid, account_guid, period_num, amount_num, amount_denom);
INSERT INTO budget_amounts VALUES ('b1', 'interest', 0, 900, 1), ('b2', 'interest', 0, 1000, 100),
  ('b2', 'interest', 1, 9, 1);
