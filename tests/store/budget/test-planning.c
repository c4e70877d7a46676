/* Targets, rollover and calendars on a fixed day. The linker replaces kassa_date_today(). */

#include "kassa-test-book.h"

#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/budget/kassa-budget-allowances.h"
#include "store/budget/kassa-budget-fill.h"
#include "store/budget/kassa-budget-policies.h"
#include "store/kassa-store.h"

#define FORTNIGHTLY ((KassaPeriodLength){ 2, KASSA_UNIT_WEEK })

/* Defines a KassaWriteFunc that returns `call`, which can use `transaction`, `db`, `change`, `id` and
 * `error`. */
#define DEFINE_WRITE(name, call)                                                                             \
  static gboolean name (KassaTransaction *transaction, gpointer data, GError **error)                        \
  {                                                                                                          \
    G_GNUC_UNUSED KassaDb *db = kassa_transaction_get_db (transaction);                                      \
    const Change *change = data;                                                                             \
    G_GNUC_UNUSED KassaId id =                                                                               \
        change->category ? kassa_names_find (db, KASSA_RECORD_CATEGORY, change->category) : (KassaId){ "" }; \
    return call;                                                                                             \
  }

typedef struct
{
  const char *category;
  KassaDate date;
  KassaAmount amount;
  KassaTarget target;
  KassaPeriodLength length;
  gboolean flag;
  JsonObject *fields;
} Change;

typedef struct
{
  KassaBook *book;
  KassaId account;
} Fixture;

static KassaDate today;
static KassaFundingResult funding;

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
KassaDate __wrap_kassa_date_today (void);

KassaDate
__wrap_kassa_date_today (void)
{
  return today;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

DEFINE_WRITE (write_amount,
              kassa_budget_assign (transaction, id.text, kassa_budget_get_period (db, change->date),
                                   change->amount, error))
DEFINE_WRITE (write_move,
              kassa_budget_move (transaction, NULL, id.text, kassa_budget_get_period (db, change->date),
                                 change->amount, error))
DEFINE_WRITE (write_target, kassa_budget_set_target (transaction, id.text, 0, &change->target, error))
DEFINE_WRITE (write_rollover, kassa_budget_set_rollover (transaction, change->category ? id.text : NULL, 0,
                                                         change->flag, error))
DEFINE_WRITE (write_calendar, kassa_budget_set_calendar (transaction, change->length, change->date, error))
DEFINE_WRITE (write_fill, kassa_budget_fill (transaction, change->date, change->flag, error))
DEFINE_WRITE (write_funding, kassa_budget_fund_targets (transaction, change->date, &funding, error))
DEFINE_WRITE (write_category_fields, kassa_transaction_edit (transaction, KASSA_RECORD_CATEGORY, id.text,
                                                             change->fields, NULL, error))
DEFINE_WRITE (write_book_fields, kassa_settings_edit (transaction, change->fields, error))

#define WRITE(func, ...) test_book_write (fixture->book, (func), &(Change){ __VA_ARGS__ })

static void
spend (Fixture *fixture, const char *category, KassaDate date, KassaAmount amount)
{
  test_book_save (fixture->book, &(KassaDraft){ .date = date,
                                                .account = fixture->account,
                                                .amount = -amount,
                                                .category = (char *) category });
}

static void
add_schedule (Fixture *fixture, const char *category, KassaDate date, KassaAmount amount, KassaUnit unit)
{
  KassaDraft booking = {
    .date = date, .account = fixture->account, .amount = amount, .category = (char *) category
  };

  test_book_write (fixture->book, kassa_schedule_draft_save,
                   &(KassaScheduleDraft){ .rule = { date, 1, unit }, .booking = &booking });
}

/* The row's figures, without the strings of its category. */
static KassaBudgetRow
get_row (Fixture *fixture, const char *category, KassaDate date)
{
  g_autoptr (GPtrArray) rows = kassa_budget_load (kassa_book_get_db (fixture->book), date);

  for (guint i = 0; i < rows->len; i++)
    {
      KassaBudgetRow row = *(KassaBudgetRow *) rows->pdata[i];

      if (!g_str_equal (row.category.name, category))
        continue;
      row.category = (KassaCategory){ 0 };
      return row;
    }
  g_assert_not_reached ();
}

static KassaBudgetFunds
get_funds (Fixture *fixture, KassaDate date)
{
  g_autoptr (KassaBudgetSheet) sheet = kassa_book_load_budget_sheet (fixture->book, date);

  return sheet->funds;
}

/* Today is 6 January 2027, and the account has held 10,000 since September. */
static void
set_up (Fixture *fixture, gconstpointer data)
{
  today = 20270106;
  fixture->book = test_book_new ("EUR");
  fixture->account = test_book_add_account (fixture->book, "Giro", "EUR");
  spend (fixture, "Salary", 20260901, -10000);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_object_unref (fixture->book);
}

static void
test_open_periods_keep_their_money (Fixture *fixture, gconstpointer data)
{
  WRITE (write_amount, "Groceries", 20261201, 1000);
  g_assert_cmpint (get_funds (fixture, 20270101).unassigned, ==, 9000);
  g_assert_cmpint (get_funds (fixture, 20270301).unassigned, ==, 7000);
  spend (fixture, "Groceries", 20270103, 300);
  spend (fixture, "Groceries", 20270210, 1100);
  g_assert_cmpint (get_funds (fixture, 20270301).unassigned, ==, 6900);
  WRITE (write_rollover, "Groceries", .flag = TRUE);
  g_assert_cmpint (get_funds (fixture, 20270301).unassigned, ==, 7000);
}

static void
test_policies_keep_closed_periods (Fixture *fixture, gconstpointer data)
{
  const struct
  {
    KassaWriteFunc func;
    Change change;
  } writes[] = {
    { write_rollover, { "Insurance", .flag = TRUE } },
    { write_rollover, { .flag = TRUE } },
    { write_target, { "Insurance", .target = { KASSA_TARGET_BY_DATE, 1140, 20271130 } } },
  };

  WRITE (write_amount, "Insurance", 20261101, 95);
  spend (fixture, "Insurance", 20261115, 1140);
  for (guint i = 0; i < G_N_ELEMENTS (writes); i++)
    {
      if (i > 0)
        test_book_undo (fixture->book);
      test_book_write (fixture->book, writes[i].func, &writes[i].change);
      g_assert_cmpint (get_row (fixture, "Insurance", 20261201).left, ==, 95);
      g_assert_cmpint (get_row (fixture, "Insurance", 20270101).left, ==, 95);
      g_assert_cmpint (get_row (fixture, "Insurance", 20270201).left, ==, 190);
      g_assert_cmpint (get_funds (fixture, today).unassigned, ==, 10000 - 1140 - 95);
    }
  g_assert_cmpint (get_row (fixture, "Insurance", today).needed, ==, 104);

  today = 20270406;
  WRITE (write_target, "Insurance");
  g_assert_cmpint (get_row (fixture, "Insurance", 20270301).left, ==, 285);
  g_assert_cmpint (get_row (fixture, "Insurance", 20270401).left, ==, 380);
  g_assert_cmpint (get_row (fixture, "Insurance", 20270501).left, ==, 95);
}

static void
test_filling_uses_finished_periods (Fixture *fixture, gconstpointer data)
{
  spend (fixture, "Groceries", 20261010, 300);
  spend (fixture, "Groceries", 20261110, 400);
  spend (fixture, "Groceries", 20261210, 470);
  spend (fixture, "Groceries", 20270102, 20);
  spend (fixture, "Housing", 20261228, 910);
  WRITE (write_fill, .date = 20270201, .flag = TRUE);
  g_assert_cmpint (get_row (fixture, "Groceries", 20270201).assigned, ==, 390);
  WRITE (write_fill, .date = 20270301);
  g_assert_cmpint (get_row (fixture, "Groceries", 20270301).assigned, ==, 470);
  g_assert_cmpint (get_row (fixture, "Housing", 20270301).assigned, ==, 910);
  WRITE (write_calendar, .length = FORTNIGHTLY, .date = 20270115);
  WRITE (write_fill, .date = 20270115, .flag = TRUE);
  g_assert_cmpint (get_row (fixture, "Groceries", 20270115).assigned, ==, 180);
}

static void
test_a_paid_target_is_done (Fixture *fixture, gconstpointer data)
{
  WRITE (write_target, "Travel", .target = { KASSA_TARGET_BY_DATE, 1200, 20270630 });
  WRITE (write_amount, "Travel", today, 1200);
  WRITE (write_amount, "Travel", 20270201, 0);
  spend (fixture, "Travel", 20270210, 1200);
  today = 20270306;
  g_assert_cmpint (get_row (fixture, "Travel", today).needed, ==, 0);
  g_assert_cmpint (get_row (fixture, "Travel", today).funded, ==, 1200);
  WRITE (write_target, "Travel", .target = { KASSA_TARGET_BY_DATE, 1400, 20270630 });
  g_assert_cmpint (get_row (fixture, "Travel", today).needed, ==, 50);
  WRITE (write_target, "Travel", .target = { KASSA_TARGET_BY_DATE, 1000, 20271231 });
  g_assert_cmpint (get_row (fixture, "Travel", today).needed, ==, 100);
}

static void
test_a_new_payday_keeps_the_current_period (Fixture *fixture, gconstpointer data)
{
  WRITE (write_amount, "Groceries", today, 400);
  WRITE (write_move, "Groceries", today, 30);
  WRITE (write_calendar, .length = KASSA_MONTHLY, .date = 20261225);
  g_assert_cmpint (get_row (fixture, "Groceries", today).available, ==, 430);
  g_assert_cmpint (get_row (fixture, "Groceries", today).period.last_day, ==, 20270124);
  g_assert_cmpint (get_row (fixture, "Groceries", 20270125).available, ==, 400);
  WRITE (write_amount, "Groceries", 20270125, 450);
  g_assert_cmpint (get_row (fixture, "Groceries", today).assigned, ==, 400);

  /* A second change replaces the one that has not taken effect. The gap before it gets its days' share. */
  test_book_undo (fixture->book);
  WRITE (write_calendar, .length = KASSA_MONTHLY, .date = 20261204);
  g_assert_cmpint (get_row (fixture, "Groceries", today).period.last_day, ==, 20270131);
  g_assert_cmpint (get_row (fixture, "Groceries", 20270201).assigned, ==, 40);
  WRITE (write_calendar, .length = KASSA_MONTHLY, .date = 20261201);
  g_assert_cmpint (get_row (fixture, "Groceries", 20270201).period.last_day, ==, 20270228);
}

static void
test_a_payment_from_no_account_frees_nothing (Fixture *fixture, gconstpointer data)
{
  KassaId person = kassa_id_new ();

  WRITE (write_rollover, "Travel", .flag = TRUE);
  WRITE (write_amount, "Groceries", 20261201, 400);
  WRITE (write_amount, "Travel", 20261201, 200);

  KassaAmount current = get_funds (fixture, today).unassigned,
              next = get_funds (fixture, 20270201).unassigned;
  test_book_save (fixture->book,
                  &(KassaDraft){ .date = today, .payer = person, .amount = -120, .category = "Groceries" });
  test_book_save (fixture->book,
                  &(KassaDraft){ .date = 20261215, .payer = person, .amount = -50, .category = "Travel" });
  test_book_save (fixture->book,
                  &(KassaDraft){ .date = today, .payer = person, .amount = -7, .category = "Gifts" });
  g_assert_cmpint (get_row (fixture, "Groceries", today).left, ==, 280);
  g_assert_cmpint (get_funds (fixture, today).unassigned, ==, current);
  g_assert_cmpint (get_funds (fixture, today).paid_externally, ==, 177);
  g_assert_cmpint (get_funds (fixture, 20270201).unassigned, ==, next);
}

static void
test_funding_follows_priority (Fixture *fixture, gconstpointer data)
{
  WRITE (write_amount, "Housing", today, 9400);
  add_schedule (fixture, "Insurance", 20270615, -1200, KASSA_UNIT_YEAR);
  WRITE (write_target, "Insurance", .target = { KASSA_TARGET_SCHEDULE });
  WRITE (write_target, "Groceries", .target = { KASSA_TARGET_REFILL, 300, .priority = KASSA_PRIORITY_HIGH });
  WRITE (write_target, "Travel",
         .target = { KASSA_TARGET_BY_DATE, 1000, 20270430, .priority = KASSA_PRIORITY_LOW });
  WRITE (write_funding, .date = today);
  g_assert_cmpint (get_row (fixture, "Groceries", today).assigned, ==, 300);
  g_assert_cmpint (get_row (fixture, "Insurance", today).assigned, ==, 200);
  g_assert_cmpint (get_row (fixture, "Travel", today).assigned, ==, 100);
  g_assert_cmpint (funding.lacking, ==, 150);
  g_assert_cmpint (get_funds (fixture, today).unassigned, ==, 0);

  spend (fixture, "Groceries", 20270120, 220);
  g_assert_cmpint (get_row (fixture, "Groceries", 20270201).needed, ==, 300);
  today = 20270201;
  WRITE (write_amount, "Housing", today, 0);
  WRITE (write_funding, .date = today);
  g_assert_cmpint (get_row (fixture, "Groceries", today).assigned, ==, 220);
  g_assert_cmpint (get_row (fixture, "Insurance", today).assigned, ==, 200);
  g_assert_cmpint (get_row (fixture, "Travel", today).assigned, ==, 300);
  g_assert_cmpint (funding.lacking, ==, 0);
}

static void
test_future_periods_show_schedules (Fixture *fixture, gconstpointer data)
{
  WRITE (write_amount, "Housing", today, 900);
  WRITE (write_amount, "Groceries", today, 400);
  spend (fixture, "Groceries", today, 150);
  add_schedule (fixture, "Salary", 20270128, 2000, KASSA_UNIT_MONTH);
  add_schedule (fixture, "Housing", 20270110, -900, KASSA_UNIT_MONTH);
  add_schedule (fixture, "Leisure", 20270215, -60, KASSA_UNIT_YEAR);

  KassaBudgetFunds funds = get_funds (fixture, 20270201);
  g_assert_cmpint (funds.scheduled_income, ==, 2000);
  g_assert_cmpint (funds.scheduled_bills, ==, 960);
  g_assert_cmpint (funds.unassigned, ==, 7400);
  g_assert_cmpint (funds.expected, ==, 7400 + 4000 - 60);
  g_assert_cmpint (get_row (fixture, "Housing", 20270201).scheduled, ==, 900);

  g_autoptr (GArray) allowances =
      kassa_budget_load_allowances (kassa_book_get_db (fixture->book), today, 20270201);
  g_assert_cmpuint (allowances->len, ==, 4);
  g_assert_cmpint (g_array_index (allowances, KassaAllowance, 0).amount, ==, 250);
  g_assert_cmpint (g_array_index (allowances, KassaAllowance, 1).amount, ==, 400);
}

static void
test_fields_of_format_1_apply_from_the_start (Fixture *fixture, gconstpointer data)
{
  g_autoptr (JsonObject) book = kassa_json_parse ("{\"payday\": 25}", -1);
  g_autoptr (JsonObject) goal =
      kassa_json_parse ("{\"goal\": {\"amount\": 1000, \"date\": \"2027-06-30\"}}", -1);

  WRITE (write_book_fields, .fields = book);
  WRITE (write_amount, "Travel", 20250925, 10);
  spend (fixture, "Travel", 20251001, 60);
  WRITE (write_category_fields, "Travel", .fields = goal);
  g_assert_cmpint (get_row (fixture, "Travel", today).period.first_day, ==, 20261225);
  g_assert_cmpint (get_row (fixture, "Travel", today).carried, ==, 90);
  g_assert_cmpint (get_row (fixture, "Travel", today).needed, ==, 130);
  WRITE (write_target, "Travel");
  g_assert_cmpint (get_row (fixture, "Travel", today).carried, ==, 90);
  g_assert_cmpint (get_row (fixture, "Travel", 20270125).carried, ==, 0);
}

/* A request for one period uses monthly sums for the earlier ones, and one for all of them reads the
 * bookings. */
static void
test_random_changes_keep_past_figures (Fixture *fixture, gconstpointer data)
{
  static const char *const categories[] = { "Groceries", "Travel", "Gifts" };
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autoptr (GArray) closed = g_array_new (FALSE, FALSE, sizeof (KassaBudgetRow));
  KassaDb *db = kassa_book_get_db (fixture->book);

  for (int step = 0; step < 120; step++)
    {
      const char *category = categories[g_rand_int_range (random, 0, G_N_ELEMENTS (categories))];
      KassaAmount amount = g_rand_int_range (random, 1, 500);
      KassaDate later = kassa_date_add_days (today, g_rand_int_range (random, 0, 40));
      KassaBudgetRow last = get_row (fixture, category,
                                     kassa_date_add_days (kassa_budget_get_period (db, today).first_day, -1));

      last.category.name = (char *) category;
      g_array_append_val (closed, last);
      spend (fixture, category, today, amount);
      if (step % 17 == 16)
        WRITE (write_calendar, .length = { 1 + step % 2, step % 3 ? KASSA_UNIT_WEEK : KASSA_UNIT_MONTH },
               .date = later);
      else if (step % 11 == 10)
        WRITE (write_target, category, .target = { step % 3, amount, later, step % 2 ? 3 : 0 });
      else if (step % 7 == 6)
        WRITE (write_rollover, step % 2 ? category : NULL, .flag = g_rand_boolean (random));
      else if (step % 3 == 0)
        WRITE (step % 2 ? write_move : write_amount, category, later, amount);
      today = kassa_date_add_days (today, g_rand_int_range (random, 0, 12));
    }

  g_autoptr (KassaCalendar) calendar = kassa_budget_load_calendar (db);
  g_autoptr (GPtrArray) sheets = kassa_budget_load_sheets (
      db, &(KassaBudgetRequest){ 20261201, kassa_calendar_count_periods (calendar, 20261201, today) });
  for (guint i = 0; i < closed->len; i++)
    {
      const KassaBudgetRow *expected = &g_array_index (closed, KassaBudgetRow, i);
      const KassaBudgetSheet *sheet =
          sheets->pdata[kassa_calendar_count_periods (calendar, 20261201, expected->period.first_day) - 1];
      const KassaBudgetRow *row = NULL;

      for (guint j = 0; !row || !g_str_equal (row->category.name, expected->category.name); j++)
        row = sheet->rows->pdata[j];
      g_assert_cmpint (row->period.last_day, ==, expected->period.last_day);
      g_assert_cmpint (row->assigned, ==, expected->assigned);
      g_assert_cmpint (row->carried, ==, expected->carried);
      g_assert_cmpint (row->left, ==, expected->left);
      if (row->assigned != 0)
        g_assert_cmpint (row->needed, ==, expected->needed);
    }
}

#define ADD_TEST(path, func) g_test_add ("/planning/" path, Fixture, NULL, set_up, (func), tear_down)

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  ADD_TEST ("open-periods-keep-their-money", test_open_periods_keep_their_money);
  ADD_TEST ("policies-keep-closed-periods", test_policies_keep_closed_periods);
  ADD_TEST ("filling-uses-finished-periods", test_filling_uses_finished_periods);
  ADD_TEST ("a-paid-target-is-done", test_a_paid_target_is_done);
  ADD_TEST ("a-new-payday-keeps-the-current-period", test_a_new_payday_keeps_the_current_period);
  ADD_TEST ("a-payment-from-no-account-frees-nothing", test_a_payment_from_no_account_frees_nothing);
  ADD_TEST ("funding-follows-priority", test_funding_follows_priority);
  ADD_TEST ("future-periods-show-schedules", test_future_periods_show_schedules);
  ADD_TEST ("fields-of-format-1-apply-from-the-start", test_fields_of_format_1_apply_from_the_start);
  ADD_TEST ("random-changes-keep-past-figures", test_random_changes_keep_past_figures);
  return g_test_run ();
}
