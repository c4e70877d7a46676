#include "kassa-test-book.h"

#include "model/kassa-period.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/budget/kassa-categories.h"
#include "store/kassa-store.h"
#include "store/reports/kassa-report-table.h"
#include "store/reports/kassa-saved-reports.h"

#define BOOKING_COUNT 250

typedef struct
{
  GRand *random;
  KassaId accounts[2], people[2];
} Generator;

static const char *
draw_name (const Generator *self, const char *const names[4])
{
  return names[g_rand_int_range (self->random, 0, 4)];
}

static gboolean
add_random_booking (KassaTransaction *transaction, const Generator *self, int index, GError **error)
{
  static const char *const categories[] = { "Fuel", "Repairs", "Food", NULL };
  g_autoptr (KassaDraft) draft = kassa_draft_new ();

  draft->date = kassa_date_add_days (20230101, g_rand_int_range (self->random, 0, 600));
  draft->account = self->accounts[index % 2];
  draft->amount = g_rand_int_range (self->random, -20000, 3000) * 100 - index - 1;
  draft->payee = g_strdup (draw_name (self, (const char *[]){ "Garage", "Market", "Station", NULL }));
  draft->tags = g_strdup (draw_name (self, (const char *[]){ "car", "car, trip", NULL, NULL }));
  if (index % 5 == 0)
    {
      kassa_draft_add_split (draft, -333, draw_name (self, categories), NULL);
      kassa_draft_add_split (draft, draft->amount + 333, "Food", NULL);
    }
  else
    draft->category = g_strdup (draw_name (self, categories));
  if (index % 5 == 1 && draft->amount < 0)
    {
      draft->account = (KassaId){ "" };
      draft->payer = self->people[index % 2];
      kassa_draft_add_share (draft, self->people[0].text, 1, 0);
      kassa_draft_add_share (draft, self->people[1].text, 2, 0);
    }
  return kassa_draft_save (transaction, draft, error);
}

static gboolean
fill_book (KassaTransaction *transaction, gpointer data, GError **error)
{
  gboolean succeeded =
      kassa_category_save (transaction, &(KassaCategory){ .name = (char *) "Fuel", .group = (char *) "Car" },
                           error)
      && kassa_category_save (transaction,
                              &(KassaCategory){ .name = (char *) "Repairs", .group = (char *) "Car" }, error);

  for (int i = 0; i < 2 && succeeded; i++)
    succeeded = kassa_names_ensure (transaction, KASSA_RECORD_PERSON, i ? "Bo" : "Ada", NULL,
                                    &((Generator *) data)->people[i], error);
  for (int i = 0; i < BOOKING_COUNT && succeeded; i++)
    succeeded = add_random_booking (transaction, data, i, error);
  return succeeded;
}

static void
add_row_amount (const KassaBookingRow *row, gpointer sum)
{
  *(KassaAmount *) sum += row->amount;
}

static void
assert_cells_match_bookings (KassaDb *db, const KassaReport *report)
{
  g_autoptr (GPtrArray) columns = kassa_report_list_columns (report);

  g_assert_false (report->is_empty);
  for (guint i = 0; i < kassa_report_count_lines (report); i++)
    for (guint j = 0; j < columns->len; j++)
      {
        const KassaReportRow *row = kassa_report_get_line (report, i);
        KassaFilter filter = kassa_report_column_get_filter (columns->pdata[j], row);
        KassaAmount sum = 0;

        if (!kassa_report_column_has_bookings (columns->pdata[j], row))
          continue;
        kassa_booking_rows_foreach (db, &filter, -1, KASSA_ROW_NAMES, add_row_amount, &sum);
        g_assert_cmpint (kassa_report_column_get (columns->pdata[j], row), ==,
                         filter.flow == KASSA_FLOW_INCOME ? sum : -sum);
      }
}

static void
test_each_figure_is_the_sum_of_its_bookings (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Generator generator = {
    random, { test_book_add_account (book, "Giro", "EUR"), test_book_add_account (book, "Card", "EUR") }
  };
  KassaDb *db = kassa_book_get_db (book);

  test_book_write (book, fill_book, &generator);

  const KassaReportRequest requests[] = {
    { 0 },
    { .filter.flow = KASSA_FLOW_INCOME },
    { .filter.account = generator.accounts[1] },
    { .filter.group = "Car" },
    { .filter.uncategorized = TRUE, .filter.least = 100000 },
    { .filter.tag = kassa_names_find (db, KASSA_RECORD_TAG, "car"),
      .filter.category = kassa_names_find (db, KASSA_RECORD_CATEGORY, "Food") },
    { .search = "garage" },
    { .filter.person = generator.people[0] },
  };
  for (guint i = 0; i < G_N_ELEMENTS (requests); i++)
    for (KassaReportKind kind = 0; kind <= KASSA_REPORT_INCOME_AND_EXPENSES; kind++)
      {
        KassaReportRequest request = requests[i];

        request.kind = kind;
        request.from = 20230210;
        request.to = 20240620;
        request.interval = (i + kind) % 4;

        g_autoptr (KassaReport) report = kassa_report_load (db, &request);
        assert_cells_match_bookings (db, report);
      }
}

static void
add_expense (KassaBook *book, KassaId account, KassaDate date, KassaAmount amount)
{
  test_book_save (
      book,
      &(KassaDraft){ .date = date, .account = account, .amount = -amount, .tags = (char *) "car, trip" });
}

static void
test_running_period (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId account = test_book_add_account (book, "Giro", "EUR");
  KassaDate today = kassa_date_today ();
  KassaReportRequest request = { KASSA_REPORT_TAGS, kassa_date_add_days (today, -9),
                                 kassa_date_add_days (today, 10) };

  add_expense (book, account, kassa_date_add_days (today, -20), 1000);
  add_expense (book, account, kassa_date_add_days (today, -19), 50000);
  add_expense (book, account, today, 1300);
  add_expense (book, account, kassa_date_add_days (today, 1), 70000);

  g_autoptr (KassaReport) report = kassa_report_load (kassa_book_get_db (book), &request);
  g_assert_cmpuint (report->rows->len, ==, 2);
  g_assert_cmpint (report->total.amount, ==, 71300);
  g_assert_cmpint (report->total.earlier_amount, ==, 1000);
  g_assert_cmpint (report->total.change, ==, 300);

  g_assert_cmpint (kassa_span_get_earlier_date (20270101, 20271231, 20270106), ==, 20260106);
  g_assert_cmpint (kassa_span_get_earlier_date (20270301, 20270331, 20270330), ==, 20270228);
  g_assert_cmpint (kassa_span_get_earlier_date (20261225, 20270124, 20270106), ==, 20261206);
}

static void
test_saved_report_averages_finished_months (void)
{
  g_autoptr (KassaBook) book = test_book_new ("EUR");
  KassaId account = test_book_add_account (book, "Giro", "EUR");
  KassaDb *db = kassa_book_get_db (book);
  const KassaAmount amounts[] = { 6000, 9000, 3000 };

  for (int i = 0; i < 3; i++)
    add_expense (book, account,
                 kassa_month_first_day (kassa_month_add (kassa_date_get_month (kassa_date_today ()), i - 2)),
                 amounts[i]);
  test_book_save (book, &(KassaDraft){ .date = kassa_date_today (), .account = account, .amount = -77 });

  KassaSavedReport draft = { .name = (char *) "The car",
                             .pinned = TRUE,
                             .request = { .preset = KASSA_PRESET_6_MONTHS,
                                          .interval = KASSA_INTERVAL_MONTH,
                                          .filter.tag = kassa_names_find (db, KASSA_RECORD_TAG, "car") } };
  test_book_write (book, kassa_saved_report_save, &draft);

  g_autoptr (KassaSavedReport) saved = kassa_saved_report_find (db, "the CAR", NULL);
  g_autoptr (KassaReport) report = kassa_report_load (db, &saved->request);
  g_assert_true (saved->pinned);
  g_assert_cmpuint (report->buckets->len, ==, 6);
  g_assert_cmpint (report->total.amount, ==, 18000);
  g_assert_cmpint (report->total.average, ==, 7500);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  kassa_store_init ();
  g_test_add_func ("/reports/each-figure-is-the-sum-of-its-bookings",
                   test_each_figure_is_the_sum_of_its_bookings);
  g_test_add_func ("/reports/running-period", test_running_period);
  g_test_add_func ("/reports/saved-report-averages-finished-months",
                   test_saved_report_averages_finished_months);
  return g_test_run ();
}
