CREATE TABLE accounts (id, name, offbudget, closed, tombstone, sort_order);
INSERT INTO accounts VALUES ('a1', 'Giro', 0, 0, 0, 1), ('a2', 'Mortgage', 1, 0, 0, 2), ('a3', 'Deleted', 0, 0, 1, 3);
CREATE TABLE preferences (id, value);
INSERT INTO preferences VALUES ('defaultCurrencyCode', 'EUR');
CREATE TABLE category_groups (id, name, sort_order);
INSERT INTO category_groups VALUES ('g1', 'Home', 1);
CREATE TABLE categories (id, name, is_income, cat_group, sort_order, tombstone);
INSERT INTO categories VALUES ('c1', 'Groceries', 0, 'g1', 1, 0), ('c2', 'Housing', 0, 'g1', 2, 0),
  ('c3', 'Merged', 0, 'g1', 3, 1);
CREATE TABLE category_mapping (id, transferId);
INSERT INTO category_mapping VALUES ('c1', 'c1'), ('c2', 'c2'), ('c3', 'c1');
CREATE TABLE payees (id, name, transfer_acct);
INSERT INTO payees VALUES ('p1', 'Market Hall', NULL), ('p2', '', 'a1'), ('p3', '', 'a2');
CREATE TABLE payee_mapping (id, targetId);
INSERT INTO payee_mapping VALUES ('p1', 'p1'), ('p2', 'p2'), ('p3', 'p3');

CREATE TABLE transactions (
  id, acct, date, amount, description, category, notes, transferred_id, starting_balance_flag, isParent, isChild,
  parent_id, cleared, reconciled, tombstone, sort_order
);
INSERT INTO transactions VALUES
  ('t1', 'a1', 20240301, 10000, NULL, NULL, NULL, NULL, 1, 0, 0, NULL, 1, 0, 0, 0),
  ('t2', 'a1', 20240305, -1300, 'p1', NULL, 'Shop #weekly', NULL, 0, 1, 0, NULL, 1, 1, 0, 0),
  ('t3', 'a1', 20240305, -1000, 'p1', 'c3', NULL, NULL, 0, 0, 1, 't2', 1, 1, 0, -1),
  ('t4', 'a1', 20240305, -250, 'p1', 'c2', NULL, NULL, 0, 0, 1, 't2', 1, 1, 0, -2),
  ('t5', 'a1', 20240306, -3000, 'p3', 'c2', NULL, 't6', 0, 0, 0, NULL, 1, 0, 0, 0),
  ('t6', 'a2', 20240308, 3000, 'p2', NULL, NULL, 't5', 0, 0, 0, NULL, 0, 0, 0, 0),
  ('t7', 'a1', 20240309, -900, 'p1', NULL, NULL, NULL, 0, 1, 0, NULL, 1, 0, 1, 0),
  ('t8', 'a1', 20240309, -900, 'p1', 'c1', NULL, NULL, 0, 0, 1, 't7', 1, 0, 0, 0);

CREATE TABLE zero_budgets (month, category, amount, carryover);
INSERT INTO zero_budgets VALUES (202403, 'c1', 400, 0), (202403, 'c2', 3000, 1);

CREATE TABLE rules (id, stage, conditions_op, conditions, actions, tombstone);
INSERT INTO rules VALUES
  ('r1', NULL, 'and', '[{"field": "description", "op": "is", "value": "p1"}]',
    '[{"op": "set", "field": "category", "value": "c1"}]', 0),
  ('r2', 'post', 'and',
    '[{"field": "imported_description", "op": "oneOf", "value": ["MKT", "MKT HALL"]}, {"field": "acct", "op": "is", "value": "a1"}]',
    '[{"op": "set", "field": "description", "value": "p1"}]', 0),
  ('r3', NULL, 'and', '[{"field": "notes", "op": "matches", "value": "^x"}]',
    '[{"op": "set", "field": "category", "value": "c1"}]', 0),
  ('r4', NULL, 'and',
    '[{"field": "description", "op": "is", "value": "p1"}, {"field": "acct", "op": "is", "value": "a1"},
      {"field": "amount", "op": "isbetween", "value": {"num1": -2000, "num2": -1000}},
      {"field": "date", "op": "is", "value": {"start": "2024-03-10", "frequency": "weekly", "interval": 2,
      "endMode": "after_n_occurrences", "endOccurrences": 3}}]',
    '[{"op": "link-schedule", "value": "s1"}]', 0);
CREATE TABLE schedules (id, rule, completed, posts_transaction, tombstone);
INSERT INTO schedules VALUES ('s1', 'r4', 0, 1, 0);
CREATE TABLE schedules_next_date (schedule_id, local_next_date, local_next_date_ts, base_next_date, base_next_date_ts);
INSERT INTO schedules_next_date VALUES ('s1', 20240324, 7, 20240310, 7);
