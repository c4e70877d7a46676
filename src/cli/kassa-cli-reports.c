#include "cli/kassa-cli-filter.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/reports/kassa-reports.h"
#include "store/reports/kassa-saved-reports.h"

#include <glib/gi18n.h>

typedef struct
{
  const KassaCurrency *currency;
  KassaDate date;
  const char *rate;
} RateJob;

static gboolean
check_dates (const KassaReportRequest *request, GError **error)
{
  return !request->to || request->from <= request->to
         || kassa_fail (error, KASSA_ERROR_INVALID, _ ("The first day is after the last"));
}

static char *
format_month (KassaMonth month)
{
  return g_strdup_printf ("%04d-%02d", month / 100, month % 100);
}

static void
write_category_sums (KassaRowWriter *writer, gpointer data)
{
  const GPtrArray *sums = data;

  for (guint i = 0; i < sums->len; i++)
    {
      const KassaCategorySum *sum = sums->pdata[i];
      g_autofree char *month = format_month (sum->month);
      g_autofree char *amount = kassa_amount_to_string (sum->amount, sum->currency);

      kassa_row_writer_add (writer, (const char *[]){ month, sum->category, sum->currency->code, amount });
    }
}

static gboolean
run_report_categories (KassaCli *cli, GError **error)
{
  KassaReportRequest request = { .from = KASSA_DATE_MIN, .to = KASSA_DATE_MAX };
  const char *from = NULL, *to = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("from", &from, N_ ("DATE"), N_ ("The first day")),
    KASSA_OPTION ("to", &to, N_ ("DATE"), N_ ("The last day")),
    { NULL },
  };

  if (!kassa_cli_start (cli, options, error, NULL) || !kassa_cli_parse_date (from, &request.from, error)
      || !kassa_cli_parse_date (to, &request.to, error) || !check_dates (&request, error))
    return FALSE;

  g_autoptr (GPtrArray) sums =
      kassa_report_sum_categories (kassa_book_get_db (cli->book), request.from, request.to);

  return kassa_cli_stream_table (cli, (const char *[]){ "month", "category", "currency", "amount", NULL },
                                 (const char *[]){ "month", "category", ">amount", "currency", NULL },
                                 write_category_sums, sums, error);
}

/* Adds a member for each bucket under its label, for people, or else the object "amounts" by first day. */
static void
add_cells (const KassaCli *cli, const KassaReport *report, const KassaReportRow *row, JsonObject *object)
{
  JsonObject *amounts = cli->json ? json_object_new () : object;

  for (guint i = 0; i < report->buckets->len; i++)
    {
      const KassaReportBucket *bucket = &g_array_index (report->buckets, KassaReportBucket, i);

      kassa_cli_set_amount (amounts, cli->json ? kassa_date_to_iso (bucket->from).text : bucket->label,
                            row->cells[i].amount, report->currency);
    }
  if (cli->json)
    json_object_set_object_member (object, "amounts", amounts);
  kassa_cli_set_amount (object, "average", row->average, report->currency);
}

static GStrv
list_column_names (const KassaReport *report)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  g_strv_builder_add_many (names, "month", "name", NULL);
  for (guint i = 0; i < report->buckets->len; i++)
    g_strv_builder_take (
        names, g_strconcat (">", g_array_index (report->buckets, KassaReportBucket, i).label, NULL));
  g_strv_builder_add_many (names, ">income", ">amount", ">average", ">paid_in", ">gained", NULL);
  return g_strv_builder_end (names);
}

static gboolean
print_report (KassaCli *cli, const KassaReportRequest *request, GError **error)
{
  g_autoptr (KassaReport) report = kassa_report_load (kassa_book_get_db (cli->book), request);
  g_auto (GStrv) columns = list_column_names (report);
  g_autofree char *missing = kassa_missing_rate_describe (report->missing);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < report->rows->len; i++)
    {
      const KassaReportRow *row = report->rows->pdata[i];
      g_autofree char *month = row->month ? format_month (row->month) : NULL;
      JsonObject *object =
          kassa_cli_add_row (rows, month ? "month" : "name", month ? month : row->label, NULL);

      kassa_cli_set_amount (object, "amount", row->amount, report->currency);
      kassa_cli_set_amount (object, "earlier_amount", row->earlier_amount, report->currency);
      json_object_set_boolean_member (object, "incomplete", row->incomplete);
      json_object_set_boolean_member (object, "earlier_incomplete", row->earlier_incomplete);
      if (request->kind == KASSA_REPORT_NET_WORTH && (cli->json || report->has_gains))
        {
          kassa_cli_set_amount (object, "paid_in", row->paid_in, report->currency);
          kassa_cli_set_amount (object, "gained", row->gained, report->currency);
        }
      if (report->buckets->len > 0)
        add_cells (cli, report, row, object);
      if (request->kind != KASSA_REPORT_INCOME_AND_EXPENSES && request->kind != KASSA_REPORT_FLOW)
        continue;
      kassa_cli_set_amount (object, "income", row->income, report->currency);
      kassa_cli_set_amount (object, "earlier_income", row->earlier_income, report->currency);
    }
  kassa_cli_warn (missing);
  return kassa_cli_print_table (cli, rows, (const char *const *) columns, error);
}

typedef struct
{
  KassaFilterOptions filter;
  const char *kind, *category, *period, *interval, *save, *pin;
  gboolean income;
} ReportOptions;

static gboolean
build_request (KassaDb *db, const ReportOptions *given, KassaReportRequest *request, GError **error)
{
  int kind = 0, preset = KASSA_PRESET_NONE, interval = KASSA_INTERVAL_NONE;

  if (!kassa_cli_parse_word (given->kind, kassa_report_kind_names, &kind, error)
      || !kassa_cli_parse_word (given->period, kassa_report_preset_names, &preset, error)
      || !kassa_cli_parse_word (given->interval, kassa_report_interval_names, &interval, error)
      || !kassa_cli_parse_filter (db, &given->filter, &request->filter, error))
    return FALSE;
  request->kind = kind;
  request->preset = preset;
  request->interval = interval;
  request->from = request->filter.from;
  request->to = request->filter.to;
  request->filter.from = request->filter.to = 0;
  request->filter.flow = given->income ? KASSA_FLOW_INCOME : KASSA_FLOW_ANY;

  gboolean has_filter = request->filter.account.text[0] || kassa_filter_is_narrow (&request->filter);
  kassa_report_request_set_search (request, g_steal_pointer (&request->filter.search));
  if ((kind == KASSA_REPORT_TREND) != (given->category != NULL))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("A trend needs a category, and no other report takes one"));
  if (preset != KASSA_PRESET_NONE && (request->from || request->to))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("--period cannot be combined with --from or --to"));
  if (((given->interval || given->income) && !kassa_report_kind_is_breakdown (kind))
      || (has_filter && kind == KASSA_REPORT_NET_WORTH))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The report “%s” does not take these options"),
                       given->kind);
  return check_dates (request, error)
         && (!given->category
             || kassa_names_require (db, KASSA_RECORD_CATEGORY, given->category, &request->category, error));
}

static gboolean
run_report (KassaCli *cli, GError **error)
{
  ReportOptions given = { 0 };
  const GOptionEntry options[] = {
    KASSA_FILTER_OPTIONS (given.filter),
    KASSA_OPTION ("period", &given.period,
                  "this-month|last-month|3-months|6-months|12-months|this-year|last-year|all",
                  N_ ("Dates relative to today")),
    KASSA_OPTION ("per", &given.interval, "month|quarter|year",
                  N_ ("Divide each row by time, and add its average")),
    KASSA_FLAG ("income", &given.income, N_ ("Sum income instead of spending")),
    KASSA_OPTION ("save", &given.save, N_ ("NAME"), N_ ("Save the report under this name")),
    KASSA_OPTION ("pin", &given.pin, "yes|no", N_ ("Show the saved report on Overview")),
    { NULL },
  };
  KassaSavedReport saved = { 0 };

  if (!kassa_cli_start (cli, options, error, &given.kind, &given.category, NULL)
      || !build_request (kassa_book_get_db (cli->book), &given, &saved.request, error)
      || !kassa_cli_parse_switch (given.pin, &saved.pinned, error)
      || (given.pin && !kassa_cli_require (given.save, "save", error)))
    return FALSE;
  saved.name = (char *) given.save;
  return (!given.save || kassa_book_write (cli->book, NULL, kassa_saved_report_save, &saved, error))
         && print_report (cli, &saved.request, error);
}

static gboolean
run_saved_reports (KassaCli *cli, GError **error)
{
  const char *name = NULL;

  if (!kassa_cli_start (cli, NULL, error, &name, NULL))
    return FALSE;
  if (name)
    {
      g_autoptr (KassaSavedReport) saved =
          kassa_saved_report_find (kassa_book_get_db (cli->book), name, error);

      return saved && print_report (cli, &saved->request, error);
    }

  g_autoptr (GPtrArray) reports = kassa_saved_reports_load (kassa_book_get_db (cli->book));
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < reports->len; i++)
    {
      const KassaSavedReport *saved = reports->pdata[i];

      json_object_set_boolean_member (
          kassa_cli_add_row (rows, "id", saved->id.text, "name", saved->name, "kind",
                             kassa_report_kind_names[saved->request.kind], "period",
                             kassa_report_preset_names[saved->request.preset], NULL),
          "pinned", saved->pinned);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "name", "kind", "period", "id", NULL }, error);
}

static gboolean
delete_saved_report (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_transaction_delete (transaction, KASSA_RECORD_SAVED_REPORT, id, error);
}

static gboolean
run_rates (KassaCli *cli, GError **error)
{
  if (!kassa_cli_start (cli, NULL, error, NULL))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  const KassaCurrency *own = kassa_settings_get_currency (db);
  g_autoptr (GPtrArray) rates = kassa_rates_load (db);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < rates->len; i++)
    {
      const KassaDatedRate *rate = rates->pdata[i];
      g_autofree char *text = kassa_rate_to_string (rate->rate, rate->currency, own);

      kassa_cli_add_row (rows, "currency", rate->currency->code, "date", kassa_date_to_iso (rate->date).text,
                         "rate", text, "source", rate->entered ? "entered" : "transfer", NULL);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "currency", "date", ">rate", "source", NULL },
                                error);
}

static gboolean
enter_rate (KassaTransaction *transaction, gpointer data, GError **error)
{
  const RateJob *job = data;

  return kassa_rates_enter (transaction, job->currency, job->date, *job->rate ? job->rate : NULL, error);
}

static gboolean
run_rates_set (KassaCli *cli, GError **error)
{
  RateJob job = { .date = kassa_date_today () };
  const char *code = NULL, *date = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("date", &date, N_ ("YYYY-MM-DD"), N_ ("The day; today by default")), { NULL }
  };

  return kassa_cli_start (cli, options, error, &code, &job.rate, NULL)
         && (job.currency = kassa_currency_lookup (code, error))
         && kassa_cli_parse_date (date, &job.date, error)
         && kassa_book_write (cli->book, NULL, enter_rate, &job, error)
         && kassa_cli_print (cli, json_object_new (), NULL);
}

const KassaCommand kassa_report_commands[] = {
  { "report categories", "", N_ ("Sum the bookings by month and category"), run_report_categories },
  { "report", "KIND [CATEGORY]",
    N_ ("Show spending, groups, payees, tags, accounts, people, flow, income, net-worth or a trend"),
    run_report },
  { "report saved", "[NAME]", N_ ("List the saved reports, or show one"), run_saved_reports },
  { "report delete", "ID", N_ ("Delete a saved report"), .write = delete_saved_report },
  { "rates", "", N_ ("List the exchange rates"), run_rates },
  { "rates set", "CURRENCY RATE", N_ ("Say what one unit is worth in the book’s currency; “” removes it"),
    run_rates_set },
  { NULL },
};
