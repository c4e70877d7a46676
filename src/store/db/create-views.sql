-- These hide the index tables of the same names, and show only the rows of the connection's view. The bits are
-- 1 for Everything, 2 for Household and 4 for Mine. Of two columns with one name, a query gets the first.

-- A transfer between the scopes is income or spending in each, and a transfer only where both are shown.
CREATE TEMP VIEW postings AS
SELECT iif (other_scope AND kassa_view_bit () = 1, other_scope, peer) AS peer, * FROM main.postings
WHERE views & kassa_view_bit ();
CREATE TEMP VIEW split_parts AS SELECT * FROM main.split_parts WHERE views & kassa_view_bit ();
CREATE TEMP VIEW parts AS
SELECT day, booking, account, peer, amount, iif (payee, payee, peer) AS payee, category FROM postings WHERE NOT split
UNION ALL
SELECT day, booking, account, peer, amount, payee, category FROM split_parts;
CREATE TEMP VIEW shares AS SELECT * FROM main.shares WHERE views & kassa_view_bit ();
CREATE TEMP VIEW category_months AS SELECT * FROM main.category_months WHERE views & kassa_view_bit ();

-- A list reads a month again when its stamp differs.
CREATE TEMP VIEW account_months AS
SELECT stamp * 8 + kassa_view_bit () AS stamp, * FROM main.account_months WHERE views & kassa_view_bit ();

-- A hidden name is left out of lists, and can still be looked up by its key.
CREATE TEMP VIEW names AS
SELECT deleted OR iif (scope, kassa_view_bit () = 2, type = 'account' AND kassa_view_bit () = 4) AS deleted, *
FROM main.names;

CREATE TEMP VIEW hidden_accounts AS
SELECT key FROM main.names WHERE type = 'account' AND kassa_view_bit () = iif (scope, 2, 4)
UNION ALL
SELECT key FROM main.names WHERE type = 'currency' AND kassa_view_bit () = 4
UNION ALL
SELECT 0 WHERE kassa_view_bit () = 4;
CREATE TEMP VIEW inbox_lines AS SELECT * FROM main.inbox_lines WHERE account NOT IN hidden_accounts;
CREATE TEMP VIEW inbox_groups AS SELECT * FROM main.inbox_groups WHERE account NOT IN hidden_accounts;

-- A private exchange gives the household no rate.
CREATE TEMP VIEW transfers AS
SELECT * FROM main.transfers WHERE kassa_view_bit () <> 2 OR account NOT IN hidden_accounts;
