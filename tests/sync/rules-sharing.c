/* What households do, on two devices that do not know of each other. */

#include "kassa-fixture.h"

#include "formats/kassa-reader.h"
#include "import/kassa-import.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/budget/kassa-budget.h"
#include "store/replication/kassa-conflicts.h"
#include "sync/kassa-address.h"
#include "sync/kassa-sharing-service.h"

#define YEAR ((gint64) 365 * 24 * 3600)

static gboolean
assign_amount (KassaTransaction *transaction, gpointer amount, GError **error)
{
  KassaId category =
      kassa_names_find (kassa_transaction_get_db (transaction), KASSA_RECORD_CATEGORY, "Groceries");

  return kassa_budget_assign (transaction, category.text,
                              kassa_budget_get_period (kassa_transaction_get_db (transaction), 20260501),
                              GPOINTER_TO_INT (amount), error);
}

static gboolean
take_displaced (KassaTransaction *transaction, gpointer unused, GError **error)
{
  g_autoptr (GPtrArray) conflicts = kassa_conflicts_load (kassa_transaction_get_db (transaction), G_MAXINT);

  return kassa_conflict_resolve (transaction, ((KassaConflict *) conflicts->pdata[0])->id.text, TRUE, error);
}

static gint64
sum_budgets (KassaBook *book)
{
  return query_int (book, "SELECT sum (fields ->> 'amount') FROM records WHERE type = 'budget'");
}

static void
test_same_budget (Fixture *s)
{
  write_to (s->ann, assign_amount, GINT_TO_POINTER (40000));
  write_to (s->ben, assign_amount, GINT_TO_POINTER (45000));
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpint (sum_budgets (s->ann), ==, 45000);
  g_assert_cmpstr (describe_conflict (s->ann), ==, "amount: 45000 over 40000");

  write_to (s->ann, take_displaced, NULL);
  KASSA_SETTLE (s->ann, s->ben);
  g_assert_cmpint (sum_budgets (s->ben), ==, 40000);
  g_assert_cmpstr (describe_conflict (s->ben), ==, "none");
}

static void
test_copied_file (Fixture *s)
{
  const char *waiting = book_expense (s->ann, NULL, "{}"), *to_delete = book_expense (s->ann, NULL, "{}");

  edit_record (s->ann, s->lunch, "{'note':'before the copy'}");

  KassaBook *copy = kassa_harness_copy (s->ann);
  const char *here = book_expense (s->ann, NULL, "{}"), *there = book_expense (copy, NULL, "{}");

  edit_record (copy, s->lunch, "{'cleared':true}");
  delete_record (copy, to_delete);
  KASSA_SETTLE (s->ann, copy, s->ben);
  assert_field (s->ben, s->lunch, "note", "'before the copy'");
  assert_field (s->ben, s->lunch, "cleared", "true");
  assert_field (s->ben, to_delete, "deleted", "true");
  assert_field (copy, waiting, "deleted", "false");
  assert_field (copy, here, "deleted", "false");
  assert_field (s->ann, there, "deleted", "false");
  g_assert_cmpstr (describe_conflict (s->ben), ==, "none");
  kassa_harness_drop (copy);
}

static void
test_wrong_clock (Fixture *s)
{
  kassa_clock_set_skew (30 * YEAR);
  edit_record (s->ann, s->lunch, "{'note':'from the future'}");
  kassa_harness_sync (s->ann);
  kassa_clock_set_skew (-30 * YEAR);
  kassa_harness_sync (s->ben);
  edit_record (s->ben, s->lunch, "{'note':'from the past'}");
  KASSA_SETTLE (s->ben, s->ann);
  kassa_clock_set_skew (0);
  assert_field (s->ann, s->lunch, "note", "'from the past'");
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

/* Imports two lines into the account "Checking", and returns how many had this outcome. */
static guint
import_statement (KassaBook *book, KassaOutcome outcome)
{
  static const char csv[] =
      "Date,Payee,Amount\n2026-05-04,Sample Bakery,-7.20\n2026-05-20,Sample Grocer,-31.00\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (csv, strlen (csv));
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (KassaStatement) statement =
      kassa_statement_read (bytes, &(KassaReadOptions){ 0 }, &report, NULL, NULL);
  g_autoptr (KassaImport) import = kassa_import_new (statement);

  import->account = g_strdup ("Checking");
  write_to (book, kassa_import_run, import);
  return import->counts[outcome];
}

static void
settle_at_balance (Fixture *s, KassaAmount balance)
{
  KASSA_SETTLE (s->ann, s->ben);

  g_autoptr (KassaAccount) account = kassa_account_find (kassa_book_get_db (s->ben), "Checking", NULL);
  g_assert_cmpint (account ? kassa_account_get_balance_on (kassa_book_get_db (s->ben), account, 20261231) : 0,
                   ==, balance);
}

static void
test_import_undo_import (Fixture *s)
{
  g_assert_cmpuint (import_statement (s->ann, KASSA_OUTCOME_ADDED), ==, 2);
  settle_at_balance (s, -3820);
  undo_last_step (s->ann);
  settle_at_balance (s, 0);
  g_assert_cmpuint (import_statement (s->ann, KASSA_OUTCOME_ADDED), ==, 2);
  undo_last_step (s->ann);
  g_assert_cmpuint (import_statement (s->ben, KASSA_OUTCOME_ADDED), ==, 2);
  settle_at_balance (s, -3820);
  g_assert_cmpuint (import_statement (s->ann, KASSA_OUTCOME_ADDED), ==, 0);
  g_assert_cmpint (count_bookings (s->ann), ==, 3);
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
test_both_import (Fixture *s)
{
  import_statement (s->ann, KASSA_OUTCOME_ADDED);
  import_statement (s->ben, KASSA_OUTCOME_ADDED);
  settle_at_balance (s, -3820);
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
test_import_meets_an_undone_one (Fixture *s)
{
  import_statement (s->ann, KASSA_OUTCOME_ADDED);
  undo_last_step (s->ann);
  import_statement (s->ben, KASSA_OUTCOME_ADDED);
  settle_at_balance (s, -3820);
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
test_undo_meets_an_import (Fixture *s)
{
  import_statement (s->ann, KASSA_OUTCOME_ADDED);
  import_statement (s->ben, KASSA_OUTCOME_ADDED);
  undo_last_step (s->ben);
  settle_at_balance (s, -3820);
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
test_line_deleted_by_hand (Fixture *s)
{
  import_statement (s->ann, KASSA_OUTCOME_ADDED);

  g_autofree char *bakery = kassa_db_dup_text (
      kassa_book_get_db (s->ann), "SELECT id FROM records WHERE fields ->> '$.money.amount' = -720");
  delete_record (s->ann, bakery);
  import_statement (s->ben, KASSA_OUTCOME_ADDED);
  settle_at_balance (s, -3100);
}

static const char *
type_bakery (KassaBook *book, const char *account)
{
  g_autofree char *json = g_strdup_printf ("{'money':{'amount':-720,'account':'%s'}}", account);

  return book_expense (book, NULL, json);
}

static const char *
add_checking (Fixture *s)
{
  const char *account =
      create_record (s->ann, KASSA_RECORD_ACCOUNT, NULL, "{'name':'Checking','currency':'EUR'}");

  KASSA_SETTLE (s->ann, s->ben);
  return account;
}

static void
test_both_link_one_line (Fixture *s)
{
  const char *account = add_checking (s);
  const char *anns = type_bakery (s->ann, account), *bens = type_bakery (s->ben, account);
  const char *kept = strcmp (anns, bens) < 0 ? anns : bens;

  g_assert_cmpuint (import_statement (s->ann, KASSA_OUTCOME_MATCHED), ==, 1);
  g_assert_cmpuint (import_statement (s->ben, KASSA_OUTCOME_MATCHED), ==, 1);

  /* Each merges before hearing of the other's merge. */
  push_changes (s->ann);
  push_changes (s->ben);
  pull_changes (s->ann);
  pull_changes (s->ben);
  assert_field (s->ann, kept, "deleted", "false");
  assert_field (s->ben, kept, "deleted", "false");
  g_assert_cmpint (count_bookings (s->ann), ==, 3);
  g_assert_cmpint (count_bookings (s->ben), ==, 3);
  settle_at_balance (s, -3820);
}

static void
test_one_links_and_one_adds (Fixture *s)
{
  const char *typed = type_bakery (s->ann, add_checking (s));

  g_assert_cmpuint (import_statement (s->ann, KASSA_OUTCOME_MATCHED), ==, 1);
  g_assert_cmpuint (import_statement (s->ben, KASSA_OUTCOME_ADDED), ==, 2);
  push_changes (s->ann);
  kassa_harness_sync (s->ben);
  push_changes (s->ben);
  settle_at_balance (s, -3820);
  assert_field (s->ben, typed, "deleted", "false");
  g_assert_cmpstr (describe_conflict (s->ann), ==, "none");
}

static void
test_unmergeable_pair (Fixture *s)
{
  KassaId line = kassa_id_derive ("line", NULL);
  g_autofree char *claim = g_strdup_printf ("{'lines':['%s']}", line.text);
  g_autofree char *filler = g_strnfill (70000, 'x');
  g_autofree char *large = g_strdup_printf ("{'attachment':'%s'}", filler);

  book_expense (s->ann, line.text, claim);
  push_changes (s->ann);
  push_foreign (s->ann, "booking", line.text, "edit", large);
  book_expense (s->ben, NULL, claim);
  KASSA_SETTLE (s->ben, s->ann);
  g_assert_cmpint (count_bookings (s->ben), ==, 3);
}

void
add_sharing_tests (void)
{
  fixture_add ("/household/same-budget", test_same_budget);
  fixture_add ("/household/copied-file", test_copied_file);
  fixture_add ("/household/wrong-clock", test_wrong_clock);
  fixture_add ("/household/import-undo-import", test_import_undo_import);
  fixture_add ("/household/both-import", test_both_import);
  fixture_add ("/household/import-meets-an-undone-one", test_import_meets_an_undone_one);
  fixture_add ("/household/undo-meets-an-import", test_undo_meets_an_import);
  fixture_add ("/household/line-deleted-by-hand", test_line_deleted_by_hand);
  fixture_add ("/household/both-link-one-line", test_both_link_one_line);
  fixture_add ("/household/one-links-and-one-adds", test_one_links_and_one_adds);
  fixture_add ("/household/unmergeable-pair", test_unmergeable_pair);
}
