/* time-store BOOK prints the median milliseconds of what the window asks of the store, a line for each. */

#include "store/accounts/kassa-loans.h"
#include "store/activity/kassa-history.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-item.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-sync-state.h"
#include "store/bookings/kassa-booking-list.h"
#include "store/bookings/kassa-bookings.h"
#include "store/bookings/kassa-posting-sort.h"
#include "store/budget/kassa-budget.h"
#include "store/forecast/kassa-forecast.h"
#include "store/forecast/kassa-recurring.h"
#include "store/kassa-store.h"
#include "store/people/kassa-people.h"
#include "store/people/kassa-person.h"
#include "store/reimbursements/kassa-reimbursements.h"
#include "store/reports/kassa-reports.h"
#include "store/review/kassa-inbox.h"
#include "store/review/kassa-review.h"
#include "store/schedules/kassa-schedules.h"

#include <sys/resource.h>

#define N_RUNS 15
/* A slow step gets fewer runs. */
#define MAX_STEP_US 2000000
#define PAGE_ROWS 150

typedef void (*Step) (KassaBook *book, gconstpointer argument);

static int
compare_times (const void *a, const void *b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

static void
time_step (KassaBook *book, const char *name, Step step, gconstpointer argument)
{
  gint64 times[N_RUNS];
  int run_count = 0;

  for (gint64 total = 0; run_count < N_RUNS && total < MAX_STEP_US; total += times[run_count++])
    {
      gint64 start = g_get_monotonic_time ();

      step (book, argument);
      times[run_count] = g_get_monotonic_time () - start;
    }
  g_assert_true (kassa_db_check (kassa_book_get_db (book), NULL));
  qsort (times, run_count, sizeof *times, compare_times);

  gint64 median = times[run_count / 2];
  g_print ("%s\t%f\n", name, (double) median / 1000);
}

static void
load_first_page (KassaBook *book, gconstpointer filter)
{
  g_autoptr (KassaBookingList) list = kassa_booking_list_new (book, filter);
  GListModel *model = G_LIST_MODEL (list);

  while (g_list_model_get_n_items (model) < PAGE_ROWS && kassa_booking_list_is_loading (list))
    g_main_context_iteration (NULL, TRUE);
  for (guint i = 0; i < PAGE_ROWS && i < g_list_model_get_n_items (model); i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (model, i);

      g_assert_nonnull (kassa_item_get_row (item));
    }
}

static void
sum_categories (KassaBook *book, gconstpointer unused)
{
  g_ptr_array_unref (kassa_report_sum_categories (kassa_book_get_db (book), KASSA_DATE_MIN, KASSA_DATE_MAX));
}

static void
load_report (KassaBook *book, gconstpointer request)
{
  kassa_report_free (kassa_report_load (kassa_book_get_db (book), request));
}

static void
load_budget (KassaBook *book, gconstpointer unused)
{
  KassaDb *db = kassa_book_get_db (book);

  g_ptr_array_unref (kassa_budget_load (db, kassa_date_today ()));
}

typedef struct
{
  const char *name;
  GPtrArray *(*load) (KassaDb *db);
} RowQuery;

static void
load_rows (KassaBook *book, gconstpointer query)
{
  g_ptr_array_unref (((const RowQuery *) query)->load (kassa_book_get_db (book)));
}

static GPtrArray *
load_findings (KassaDb *db)
{
  return kassa_findings_load (db, kassa_date_today ());
}

static GPtrArray *
load_history (KassaDb *db)
{
  return kassa_history_load (db, NULL);
}

static GPtrArray *
load_forecasts_until_payday (KassaDb *db)
{
  return kassa_forecasts_load (db, &(KassaForecastRequest){ kassa_date_today (), .with_budget = TRUE });
}

static GPtrArray *
load_budget_year (KassaDb *db)
{
  return kassa_budget_load_sheets (db, &(KassaBudgetRequest){ kassa_date_today (), 12, .with_funds = TRUE });
}

static void
load_longest_forecast (KassaBook *book, gconstpointer unused)
{
  KassaDate today = kassa_date_today ();

  kassa_forecast_free (kassa_book_load_forecast (
      book, &(KassaForecastRequest){ today, kassa_forecast_get_max_date (today), .with_budget = TRUE }));
}

static void
load_loan_plan (KassaBook *book, gconstpointer unused)
{
  g_autoptr (KassaAccount) loan = kassa_account_find (kassa_book_get_db (book), "Mortgage", NULL);
  g_autoptr (KassaLoanStatus) status = kassa_book_load_loan_status (book, loan);

  g_array_unref (kassa_loan_status_compute_plan (status, (KassaExtraPayments){ 0 }, NULL));
}

static void
sort_bookings (KassaBook *book, gconstpointer order)
{
  kassa_posting_file_unref (kassa_postings_load_sorted (kassa_book_get_db (book), &(KassaFilter){ 0 },
                                                        *(const KassaBookingOrder *) order, NULL));
}

static void
complete_payee (KassaBook *book, gconstpointer text)
{
  g_strfreev (kassa_names_complete (kassa_book_get_db (book), KASSA_RECORD_PAYEE, text, 6));
}

static void
save_booking (KassaBook *book, gconstpointer unused)
{
  g_autoptr (KassaDraft) draft = kassa_draft_new ();

  draft->account = kassa_names_find (kassa_book_get_db (book), KASSA_RECORD_ACCOUNT, "Account 1");
  draft->amount = -450;
  g_set_str (&draft->payee, "Geschäft 7");
  g_set_str (&draft->category, "Category 7");
  g_assert_true (kassa_book_write (book, "Add", kassa_draft_save, draft, NULL));
}

static void
count_review_items (KassaBook *book, gconstpointer unused)
{
  kassa_review_count (book);
  kassa_inbox_count_items (book);
}

/* What the page and the sidebar read after each answer. */
static void
load_review (KassaBook *book, gconstpointer unused)
{
  KassaDb *db = kassa_book_get_db (book);

  g_ptr_array_unref (kassa_review_load (db, KASSA_REVIEW_MAX_LISTED));
  kassa_review_count (book);
  kassa_inbox_count_items (book);
  for (KassaInboxKind kind = 0; kind < KASSA_N_INBOX_KINDS; kind++)
    {
      g_ptr_array_unref (kassa_inbox_load_groups (db, kind, KASSA_INBOX_MAX_LISTED));
      kassa_inbox_count_items (book);
    }
}

static gboolean
add_uncategorized_bookings (KassaTransaction *transaction, gpointer data, GError **error)
{
  for (int i = 0; i < 4 * KASSA_INBOX_MAX_LISTED; i++)
    {
      g_autoptr (KassaDraft) draft = kassa_draft_new ();

      draft->account =
          kassa_names_find (kassa_transaction_get_db (transaction), KASSA_RECORD_ACCOUNT, "Account 1");
      draft->amount = -100 - i;
      draft->payee = g_strdup_printf ("Neuer Laden %d", i % KASSA_INBOX_MAX_LISTED);
      if (!kassa_draft_save (transaction, draft, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
start_queueing (KassaTransaction *transaction, gpointer data, GError **error)
{
  kassa_sync_state_set_stage (transaction, KASSA_STAGE_LIVE);
  return TRUE;
}

static gboolean
set_weekly_periods (KassaTransaction *transaction, gpointer data, GError **error)
{
  return kassa_budget_set_calendar (transaction, (KassaPeriodLength){ 1, KASSA_UNIT_WEEK },
                                    kassa_date_today (), error);
}

static void
time_lists (KassaBook *book)
{
  KassaDb *db = kassa_book_get_db (book);
  const struct
  {
    const char *name;
    KassaFilter filter;
  } lists[] = {
    { "Bookings, first 150" },
    { "Search a common word, first 150", { .search = "brotchen" } },
    { "Search a word of 1 in 1,000, first 150", { .search = "kühlschrank" } },
    { "Search a word that is not there", { .search = "zzz" } },
    { "Search an amount, first 150", { .search = "12,34" } },
    { "Filter by a tag and a rare payee",
      { .tag = kassa_names_find (db, KASSA_RECORD_TAG, "tag 3"),
        .payee = kassa_names_find (db, KASSA_RECORD_PAYEE, "Geschäft 400") } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    time_step (book, lists[i].name, load_first_page, &lists[i].filter);
}

static void
time_reports (KassaBook *book)
{
  KassaId person = kassa_names_find (kassa_book_get_db (book), KASSA_RECORD_PERSON, "Person 1");
  const struct
  {
    const char *name;
    KassaReportRequest request;
    KassaView view;
  } reports[] = {
    { "Spending by category, 15 years", { KASSA_REPORT_CATEGORIES } },
    { "The same for one person", { KASSA_REPORT_CATEGORIES, .filter.person = person } },
    { "Net worth, 15 years", { KASSA_REPORT_NET_WORTH } },
    { "Top payees, 15 years", { KASSA_REPORT_PAYEES } },
    { "Top payees in Household", { KASSA_REPORT_PAYEES }, KASSA_VIEW_HOUSEHOLD },
    { "Top payees in Mine", { KASSA_REPORT_PAYEES }, KASSA_VIEW_MINE },
    { "Top payees with a common word", { KASSA_REPORT_PAYEES, .search = "brotchen" } },
    { "Spending by tag, 15 years", { KASSA_REPORT_TAGS } },
    { "Spending by account, 15 years", { KASSA_REPORT_ACCOUNTS } },
    { "Spending by member, 15 years", { KASSA_REPORT_PEOPLE } },
  };

  time_step (book, "Sums by month and category", sum_categories, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (reports); i++)
    {
      KASSA_HOLD_VIEW (kassa_book_get_db (book), reports[i].view);

      time_step (book, reports[i].name, load_report, &reports[i].request);
    }
}

static void
time_planning (KassaBook *book)
{
  static const RowQuery queries[] = {
    { "All balances", kassa_accounts_load },
    { "Budget of 12 periods with their funds", load_budget_year },
    { "Forecasts until payday", load_forecasts_until_payday },
    { "Schedules", kassa_schedules_load },
    { "Find recurring payments", load_findings },
    { "Reimbursements", kassa_reimbursements_load },
    { "Debts", kassa_debts_load },
    { "People", kassa_persons_load },
    { "History", load_history },
  };

  time_step (book, "Budget with 15 years of rollover", load_budget, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (queries); i++)
    time_step (book, queries[i].name, load_rows, &queries[i]);
  time_step (book, "A loan’s plan", load_loan_plan, NULL);
  time_step (book, "Forecast of five years with the budget", load_longest_forecast, NULL);
}

static long
get_peak_memory_kib (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

/* Call it first, since it reports how far the peak of memory rises. */
static void
time_sorting (KassaBook *book)
{
  long peak_before = get_peak_memory_kib ();

  time_step (book, "Sort all by amount", sort_bookings, &(KassaBookingOrder){ KASSA_BOOKING_COLUMN_AMOUNT });
  time_step (book, "Sort all by payee", sort_bookings, &(KassaBookingOrder){ KASSA_BOOKING_COLUMN_PAYEE });
  time_step (book, "Sort all by note", sort_bookings, &(KassaBookingOrder){ KASSA_BOOKING_COLUMN_NOTE });
  g_print ("Memory for sorting, in MB\t%f\n", (double) (get_peak_memory_kib () - peak_before) / 1024);
}

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_assert_cmpint (argc, ==, 2);

  g_autoptr (KassaBook) book = kassa_book_open (argv[1], NULL);

  g_assert_nonnull (book);
  kassa_book_set_view (book, KASSA_VIEW_ALL);
  time_sorting (book);
  time_lists (book);
  time_reports (book);
  time_planning (book);
  g_assert_true (kassa_book_write (book, NULL, set_weekly_periods, NULL, NULL));
  time_step (book, "The same with weekly periods", load_longest_forecast, NULL);
  time_step (book, "Complete a payee", complete_payee, "ges");
  g_assert_true (kassa_book_write (book, NULL, add_uncategorized_bookings, NULL, NULL));
  time_step (book, "Count Review’s items", count_review_items, NULL);
  time_step (book, "Review with 50 new payees", load_review, NULL);
  g_assert_true (kassa_book_write (book, NULL, start_queueing, NULL, NULL));
  time_step (book, "Save a booking with its outbox entry", save_booking, NULL);
  return 0;
}
