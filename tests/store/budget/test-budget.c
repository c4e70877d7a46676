#include "kassa-test-book.h"

#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-read-cache.h"
#include "store/budget/kassa-budget-status.h"
#include "store/budget/kassa-budget.h"
#include "store/kassa-store.h"
#include "store/people/kassa-person.h"
#include "store/reports/kassa-reports.h"

typedef struct
{
  KassaMonth month;
  KassaAmount amount;
} Assignment;

static gboolean
assign_groceries (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Assignment *assignment = data;
  KassaId groceries =
      kassa_names_find (kassa_transaction_get_db (transaction), KASSA_RECORD_CATEGORY, "Groceries");

  return kassa_budget_assign (
      transaction, groceries.text,
      kassa_budget_get_monthly_period (kassa_transaction_get_db (transaction), assignment->month),
      assignment->amount, error);
}

static KassaBudgetTotals
get_totals (KassaBook *book, KassaMonth month)
{
  g_autoptr (GListModel) list = kassa_budget_list_new (book, kassa_month_first_day (month));
  KassaBudgetTotals totals;

  g_assert_true (kassa_budget_list_get_totals (list, &totals, NULL));
  return totals;
}

static void
test_amount_carries_forward (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");

  test_book_write (book, assign_groceries, &(Assignment){ 202701, 40000 });
  test_book_write (book, assign_groceries, &(Assignment){ 202704, 0 });
  g_assert_cmpint (get_totals (book, 202612).assigned, ==, 0);
  g_assert_cmpint (get_totals (book, 202703).assigned, ==, 40000);
  g_assert_cmpint (get_totals (book, 202705).assigned, ==, 0);
  test_book_undo (book);
  g_assert_cmpint (get_totals (book, 202705).assigned, ==, 40000);
}

typedef struct
{
  KassaId id;
  const char *fields;
} AccountEdit;

static gboolean
edit_account (KassaTransaction *transaction, gpointer data, GError **error)
{
  const AccountEdit *edit = data;
  g_autoptr (JsonNode) fields = json_from_string (edit->fields, NULL);

  return kassa_transaction_edit (transaction, KASSA_RECORD_ACCOUNT, edit->id.text,
                                 json_node_get_object (fields), NULL, error);
}

static void
test_sums_follow_their_accounts (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR"),
          cash = test_book_add_account (book, "Cash", "EUR");

  test_book_save (book, &(KassaDraft){ .date = 20270110, .account = cash, .amount = -800 });
  test_book_save (
      book, &(KassaDraft){
                .date = 20270110, .account = giro, .amount = -6000, .to_account = cash, .to_amount = 6000 });
  g_assert_cmpint (get_totals (book, 202701).spent_unbudgeted, ==, 800);
  test_book_write (book, edit_account, &(AccountEdit){ cash, "{\"off_budget\": true}" });
  g_assert_cmpint (get_totals (book, 202701).spent_unbudgeted, ==, 6000);
  test_book_undo (book);
  g_assert_cmpint (get_totals (book, 202701).spent_unbudgeted, ==, 800);
  test_book_undo (book);
  test_book_write (book, edit_account, &(AccountEdit){ cash, "{\"currency\": \"USD\"}" });
  g_assert_cmpint (get_totals (book, 202701).spent_unbudgeted, ==, 0);
  g_assert_cmpint (get_totals (book, 202701).n_foreign, ==, 1);
}

static guint load_count;

static gpointer
load_record_count (KassaDb *db, int key)
{
  load_count++;
  return g_memdup2 (&(gint64){ kassa_db_get_int (db, "SELECT count (*) FROM records") }, sizeof (gint64));
}

static gint64
get_cached_record_count (KassaDb *db)
{
  static const KassaReadCacheType type = { ~KASSA_TOPIC_RECORDS (KASSA_RECORD_BUDGET), load_record_count,
                                           g_free };
  KASSA_HOLD_SNAPSHOT (db);

  return *(const gint64 *) kassa_read_cache_get_value (kassa_read_cache_open (db, &type), 0);
}

static gboolean
assign_between_cached_reads (KassaTransaction *transaction, gpointer assignment, GError **error)
{
  gint64 count = get_cached_record_count (kassa_transaction_get_db (transaction));
  gboolean is_assigned = assign_groceries (transaction, assignment, error);

  g_assert_cmpint (get_cached_record_count (kassa_transaction_get_db (transaction)), ==, count + 1);
  return is_assigned;
}

static void
test_read_cache_invalidation (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaDb *db = kassa_book_get_db (book);
  gint64 count = get_cached_record_count (db);

  test_book_add_account (book, "Giro", "EUR");
  g_assert_cmpint (get_cached_record_count (db), ==, count);
  g_assert_cmpuint (load_count, ==, 1);

  test_book_write (book, assign_between_cached_reads, &(Assignment){ 202701, 40000 });
  g_assert_cmpint (get_cached_record_count (db), ==, kassa_db_get_int (db, "SELECT count (*) FROM records"));

  load_count = 0;
  kassa_book_set_view (book, KASSA_VIEW_MINE);
  get_cached_record_count (db);
  g_assert_cmpuint (load_count, ==, 1);
}

static void
test_a_paused_list_catches_up (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (GListModel) list = kassa_budget_list_new (book, 20270101);
  KassaBudgetTotals totals;

  kassa_query_list_pause (KASSA_QUERY_LIST (list));
  test_book_write (book, assign_groceries, &(Assignment){ 202701, 40000 });
  kassa_book_refresh (book);
  g_assert_true (kassa_budget_list_get_totals (list, &totals, NULL));
  g_assert_cmpint (totals.assigned, ==, 0);
  kassa_query_list_resume (KASSA_QUERY_LIST (list));
  g_assert_true (kassa_budget_list_get_totals (list, &totals, NULL));
  g_assert_cmpint (totals.assigned, ==, 40000);
}

static void
test_what_is_left (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId giro = test_book_add_account (book, "Giro", "EUR"),
          cash = test_book_add_account (book, "Cash", "EUR");
  KassaId dollars = test_book_add_account (book, "Dollars", "USD");
  const KassaDraft drafts[] = {
    { .date = 20270131, .account = giro, .amount = -5000, .category = "Groceries" },
    { .date = 20270101, .account = cash, .amount = 300, .category = "Groceries" },
    { .date = 20270201, .account = giro, .amount = -9999, .category = "Groceries" },
    { .date = 20270110, .account = dollars, .amount = -7777, .category = "Groceries" },
    { .date = 20270110, .account = giro, .amount = -800 },
    { .date = 20270110, .account = giro, .amount = 200000, .category = "Salary" },
    { .date = 20270110, .account = giro, .amount = -6000, .to_account = cash, .to_amount = 6000 },
  };

  test_book_write (book, assign_groceries, &(Assignment){ 202701, 40000 });
  for (guint i = 0; i < G_N_ELEMENTS (drafts); i++)
    test_book_save (book, &drafts[i]);

  KassaBudgetTotals totals = get_totals (book, 202701);
  g_assert_cmpint (totals.left, ==, 35300);
  g_assert_cmpint (totals.spent_unbudgeted, ==, 800);
  g_assert_cmpint (totals.income, ==, 200000);
  g_assert_cmpint (totals.n_foreign, ==, 1);

  test_book_delete (book, KASSA_RECORD_CATEGORY,
                    kassa_names_find (kassa_book_get_db (book), KASSA_RECORD_CATEGORY, "Groceries").text);
  g_assert_cmpint (get_totals (book, 202701).spent_unbudgeted, ==, 800 + 4700);
}

static gboolean
save_drafts (KassaTransaction *transaction, gpointer data, GError **error)
{
  for (KassaDraft *draft = data; draft->date; draft++)
    if (!kassa_draft_save (transaction, draft, error))
      return FALSE;
  return TRUE;
}

static void
test_sums_agree_with_the_bookings (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  KassaId giro = test_book_add_account (book, "Giro", "EUR");
  KassaDraft drafts[301] = { 0 };

  for (int i = 0; i < 300; i++)
    drafts[i] = (KassaDraft){
      .date = kassa_date_add_days (20261101, g_rand_int_range (random, 0, 150)),
      .account = giro,
      .amount = g_rand_int_range (random, -9999, 999),
      .category = i % 3 == 0 ? NULL : "Travel",
    };
  test_book_write (book, save_drafts, drafts);

  for (int round = 0; round < 200; round++)
    {
      KassaDate from = kassa_date_add_days (20261025, g_rand_int_range (random, 0, 150));
      KassaDate to = kassa_date_add_days (from, g_rand_int_range (random, 0, 100));
      g_autoptr (GPtrArray) sums = kassa_report_sum_categories (kassa_book_get_db (book), from, to);
      KassaAmount difference[2] = { 0 };

      for (const KassaDraft *draft = drafts; draft->date; draft++)
        if (draft->date >= from && draft->date <= to)
          difference[draft->category != NULL] += draft->amount * kassa_date_get_month (draft->date);
      for (guint i = 0; i < sums->len; i++)
        {
          const KassaCategorySum *sum = sums->pdata[i];

          difference[sum->category != NULL] -= sum->amount * sum->month;
        }
      g_assert_cmpint (difference[0], ==, 0);
      g_assert_cmpint (difference[1], ==, 0);
    }
}

static gboolean
rename_from_stale_copy (KassaTransaction *transaction, gpointer data, GError **error)
{
  KassaCategory seen = { .name = "Bike", .group = "Fun" };

  g_assert_true (kassa_category_save (transaction, &seen, NULL));

  KassaCategory theirs = seen, mine = seen;
  theirs.note = "With a basket";
  mine.name = "Bicycle";
  return kassa_category_save (transaction, &theirs, error)
         && kassa_category_save_changes (transaction, &mine, &seen, error);
}

static void
test_editing_keeps_what_another_changed (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaDb *db = kassa_book_get_db (book);

  test_book_write (book, rename_from_stale_copy, NULL);

  g_autoptr (KassaRecord) record = kassa_record_load (
      db, KASSA_RECORD_CATEGORY, kassa_names_find (db, KASSA_RECORD_CATEGORY, "Bicycle").text);
  g_assert_cmpstr (KASSA_GET (record->fields, category, note), ==, "With a basket");
}

static void
test_risk_follows_payday (void)
{
  KassaBudgetRow row = { .period = { 20270125, 20270224 },
                         .carried = 100,
                         .available = 100,
                         .spent = 85,
                         .left = 15,
                         .n_bookings = 2 };

  g_assert_true (kassa_budget_status_is_at_risk (&row, 20270131));
  g_assert_false (kassa_budget_status_is_at_risk (&row, 20270223));
}

static gboolean
save_person (KassaTransaction *transaction, gpointer person, GError **error)
{
  return kassa_person_save (transaction, person, error);
}

static void
test_a_login_is_one_person (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId login = kassa_id_new ();

  test_book_write (book, save_person, &(KassaPerson){ .name = "Ana", .member = login });
  test_book_write (book, save_person, &(KassaPerson){ .name = "Ben", .member = login });

  g_autoptr (GPtrArray) persons = kassa_persons_load (kassa_book_get_db (book));
  g_assert_cmpstr (((KassaPerson *) persons->pdata[0])->member.text, ==, "");
  g_assert_cmpstr (((KassaPerson *) persons->pdata[1])->member.text, ==, login.text);
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/budget/amount-carries-forward", test_amount_carries_forward);
  g_test_add_func ("/budget/sums-follow-their-accounts", test_sums_follow_their_accounts);
  g_test_add_func ("/budget/read-cache-invalidation", test_read_cache_invalidation);
  g_test_add_func ("/budget/a-paused-list-catches-up", test_a_paused_list_catches_up);
  g_test_add_func ("/budget/what-is-left", test_what_is_left);
  g_test_add_func ("/budget/sums-agree-with-the-bookings", test_sums_agree_with_the_bookings);
  g_test_add_func ("/budget/editing-keeps-what-another-changed", test_editing_keeps_what_another_changed);
  g_test_add_func ("/budget/risk-follows-payday", test_risk_follows_payday);
  g_test_add_func ("/budget/a-login-is-one-person", test_a_login_is_one_person);
  return g_test_run ();
}
