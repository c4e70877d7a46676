#include "cli/kassa-cli-schedules.h"
#include "cli/kassa-cli.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/forecast/kassa-forecast.h"
#include "store/forecast/kassa-recurring.h"
#include "store/forecast/kassa-schedule-summary.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *date, *until;
  gboolean with_budget;
  GStrv accounts;
} ForecastOptions;

#define FORECAST_OPTIONS(values)                                                                             \
  KASSA_OPTION ("date", &(values).date, N_ ("YYYY-MM-DD"), N_ ("The day; today by default")),                \
      KASSA_OPTION ("until", &(values).until, N_ ("YYYY-MM-DD"),                                             \
                    N_ ("The last day, up to five years ahead")),                                            \
      KASSA_FLAG ("with-budget", &(values).with_budget, N_ ("Add the budget’s everyday spending")),          \
  {                                                                                                          \
    "account", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(values).accounts,                                        \
        N_ ("Sum this account; may be repeated"), N_ ("NAME")                                                \
  }

static gboolean
build_request (KassaCli *cli, const ForecastOptions *options, KassaForecastRequest *request, GError **error)
{
  *request = (KassaForecastRequest){ kassa_date_today (), .with_budget = options->with_budget };
  for (GStrv name = options->accounts; name && *name; name++)
    {
      g_autoptr (KassaAccount) account = kassa_account_find (kassa_book_get_db (cli->book), *name, error);

      if (!account)
        return FALSE;
      if (account->archived)
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("The account “%s” is archived and has no forecast"),
                           account->name);
      if (request->account_count == KASSA_MAX_FORECAST_ACCOUNTS)
        return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("A forecast sums %d accounts at most"),
                           KASSA_MAX_FORECAST_ACCOUNTS);
      request->accounts[request->account_count++] = kassa_id_get_key (account->id.text);
    }
  return kassa_cli_parse_date (options->date, &request->today, error)
         && kassa_cli_parse_date (options->until, &request->until, error)
         && kassa_forecast_request_check (request, error);
}

static KassaAmount
get_final_balance (const KassaForecast *forecast)
{
  return g_array_index (forecast->points, KassaForecastPoint, forecast->points->len - 1).balance;
}

static void
warn_of_missing_rate (const KassaForecast *forecast)
{
  g_autofree char *text = kassa_missing_rate_describe (forecast->missing);

  kassa_cli_warn (text);
}

static gboolean
run_forecast (KassaCli *cli, GError **error)
{
  ForecastOptions values = { NULL };
  const GOptionEntry options[] = { FORECAST_OPTIONS (values), { NULL } };
  KassaForecastRequest request;

  if (!kassa_cli_start (cli, options, error, NULL) || !build_request (cli, &values, &request, error))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  g_autoptr (GPtrArray) forecasts =
      values.accounts ? g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_forecast_free)
                      : kassa_forecasts_load (db, &request);
  JsonArray *rows = json_array_new ();

  if (values.accounts)
    g_ptr_array_add (forecasts, kassa_forecast_load (db, &request));
  for (guint i = 0; i < forecasts->len; i++)
    {
      const KassaForecast *forecast = forecasts->pdata[i];
      g_autofree char *account =
          forecast->account ? g_strdup (forecast->account) : g_strjoinv (", ", values.accounts);
      JsonObject *row =
          kassa_cli_add_row (rows, "account", account, "date", kassa_date_to_iso (forecast->lowest.date).text,
                             "payday", kassa_date_to_iso (forecast->payday).text, NULL);

      kassa_cli_set_amount (row, "lowest", forecast->lowest.balance, forecast->currency);
      if (request.until)
        kassa_cli_set_amount (row, "balance", get_final_balance (forecast), forecast->currency);
      warn_of_missing_rate (forecast);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "account", ">lowest", "date", ">balance", NULL },
                                error);
}

/* Reads AMOUNT[:DATE[:MONTHS[:COUNT]]]. */
static gboolean
parse_trial (const char *text, const KassaCurrency *currency, KassaDate today, KassaTrial *trial,
             GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", 4);
  const char *values[4] = { "" };

  for (guint i = 0; parts[i]; i++)
    values[i] = parts[i];
  *trial = (KassaTrial){ .date = today };
  return kassa_amount_parse (values[0], currency, &trial->amount, error)
         && kassa_cli_parse_date (values[1], &trial->date, error)
         && kassa_cli_parse_number (values[2], 1, KASSA_MAX_FORECAST_MONTHS, &trial->interval_months, error)
         && kassa_cli_parse_number (values[3], 1, KASSA_MAX_TRIAL_PAYMENTS, &trial->payment_count, error);
}

static gboolean
read_trials (KassaDb *db, GStrv trials, const char *reserve, KassaForecastRequest *request, GError **error)
{
  if (g_strv_length (trials) > KASSA_MAX_TRIALS)
    return kassa_fail (error, KASSA_ERROR_LIMIT, _ ("A forecast takes %d trials at most"), KASSA_MAX_TRIALS);

  const KassaCurrency *currency = kassa_forecast_request_get_currency (request, db);
  for (; trials && *trials; trials++)
    if (!parse_trial (*trials, currency, request->today, &request->trials[request->trial_count++], error))
      return FALSE;
  return (!reserve || kassa_amount_parse (reserve, currency, &request->reserve, error))
         && kassa_forecast_request_check (request, error);
}

static gboolean
run_what_if (KassaCli *cli, GError **error)
{
  ForecastOptions values = { NULL };
  GStrv trials = NULL;
  const char *reserve = NULL;
  const GOptionEntry options[] = {
    { "try", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &trials,
      N_ ("An expense or income, repeated every MONTHS months, COUNT times; may be repeated"),
      N_ ("AMOUNT[:DATE[:MONTHS[:COUNT]]]") },
    KASSA_OPTION ("reserve", &reserve, N_ ("AMOUNT"), N_ ("The balance that must remain; 0 by default")),
    FORECAST_OPTIONS (values),
    { NULL },
  };
  KassaForecastRequest request;

  if (!kassa_cli_start (cli, options, error, NULL)
      || !kassa_cli_require (trials ? *trials : NULL, "try", error)
      || !build_request (cli, &values, &request, error)
      || !read_trials (kassa_book_get_db (cli->book), trials, reserve, &request, error))
    return FALSE;

  g_autoptr (KassaForecast) forecast = kassa_forecast_load (kassa_book_get_db (cli->book), &request);
  if (!kassa_cli_check_reads (cli, error))
    return FALSE;

  const KassaVerdict *verdict = &forecast->verdict;
  KassaIsoDate date = kassa_date_to_iso (verdict->lowest.date),
               earliest = kassa_date_to_iso (verdict->earliest_date);
  g_autofree char *lowest = kassa_amount_to_string (verdict->lowest.balance, forecast->currency);
  g_autofree char *answer =
      g_strdup_printf (verdict->fits ? _ ("It fits. The lowest balance is %s on %s.")
                                     : _ ("It does not fit. The balance falls to %s on %s."),
                       lowest, date.text);
  g_autofree char *advice =
      verdict->earliest_date ? g_strdup_printf (_ ("It fits from %s."), earliest.text) : NULL;
  g_autofree char *text = g_strjoin (" ", answer, advice, NULL);
  JsonObject *result = kassa_json_new_strings ("lowest", lowest, "date", date.text, NULL);

  json_object_set_boolean_member (result, "fits", verdict->fits);
  json_object_set_string_member (result, "fits_from", verdict->earliest_date ? earliest.text : NULL);
  warn_of_missing_rate (forecast);
  return kassa_cli_print (cli, result, text);
}

static void
add_finding_row (JsonArray *rows, const KassaFinding *finding)
{
  static const char *const kinds[] = { "suggestion", "price_rise", "stopped" };
  const KassaSeries *series = &finding->series;
  JsonObject *row =
      kassa_cli_add_row (rows, "id", finding->id.text, "kind", kinds[finding->kind], "payee", finding->title,
                         "account", finding->account_name, "to_account", finding->to_account_name, "unit",
                         kassa_unit_names[series->rule.unit], "next",
                         series->stopped ? NULL : kassa_date_to_iso (finding->next_date).text, "last",
                         kassa_date_to_iso (series->last_payment.date).text, "schedule",
                         finding->schedule.text[0] ? finding->schedule.text : NULL, NULL);
  g_autofree char *rule = kassa_recurrence_describe (&series->rule);

  json_object_set_string_member (row, "rule", rule);
  json_object_set_int_member (row, "every", series->rule.every);
  json_object_set_boolean_member (row, "varies", series->varies);
  kassa_cli_set_amount (row, "amount", series->amount, finding->currency);
  if (finding->kind == KASSA_FINDING_PRICE_RISE)
    kassa_cli_set_amount (row, "previous_amount", series->previous_amount, finding->currency);
}

static gboolean
print_findings (KassaCli *cli, gboolean suggestions, const char *const *columns, GError **error)
{
  KassaDate today;

  if (!kassa_cli_start_with_day (cli, &today, error))
    return FALSE;

  g_autoptr (GPtrArray) findings = kassa_findings_load (kassa_book_get_db (cli->book), today);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < findings->len; i++)
    if ((((const KassaFinding *) findings->pdata[i])->kind == KASSA_FINDING_SUGGESTION) == suggestions)
      add_finding_row (rows, findings->pdata[i]);
  return kassa_cli_print_table (cli, rows, columns, error);
}

static gboolean
run_suggest (KassaCli *cli, GError **error)
{
  return print_findings (
      cli, TRUE, (const char *[]){ "payee", ">amount", "account", "to_account", "rule", "next", "id", NULL },
      error);
}

static gboolean
run_changes (KassaCli *cli, GError **error)
{
  return print_findings (
      cli, FALSE, (const char *[]){ "kind", "payee", ">previous_amount", ">amount", "account", "last", NULL },
      error);
}

typedef struct
{
  GStrv ids; /* empty for all */
  gboolean ignore, automatic;
  guint count;
} Decision;

static gboolean
has_suggestion_id (gconstpointer finding, gconstpointer id)
{
  return ((const KassaFinding *) finding)->kind == KASSA_FINDING_SUGGESTION
         && g_str_equal (((const KassaFinding *) finding)->id.text, id);
}

static gboolean
write_decision (KassaTransaction *transaction, gpointer data, GError **error)
{
  Decision *decision = data;
  g_autoptr (GPtrArray) findings =
      kassa_findings_load (kassa_transaction_get_db (transaction), kassa_date_today ());
  gboolean takes_all = g_str_equal (decision->ids[0], "all") && !decision->ids[1];

  for (GStrv id = decision->ids; !takes_all && *id; id++)
    if (!g_ptr_array_find_with_equal_func (findings, *id, has_suggestion_id, NULL))
      return kassa_fail (error, KASSA_ERROR_NOT_FOUND, _ ("No suggested schedule has the ID “%s”"), *id);
  for (guint i = 0; i < findings->len; i++)
    {
      const KassaFinding *finding = findings->pdata[i];

      if (finding->kind != KASSA_FINDING_SUGGESTION
          || !(takes_all || g_strv_contains ((const char *const *) decision->ids, finding->id.text)))
        continue;
      if (!(decision->ignore ? kassa_finding_ignore (transaction, finding, error)
                             : kassa_finding_accept (transaction, finding, decision->automatic, error)))
        return FALSE;
      decision->count++;
    }
  return TRUE;
}

static gboolean
run_decision (KassaCli *cli, GError **error)
{
  Decision decision = { .ignore = g_str_equal (cli->command->name, "schedules ignore") };
  const char *automatic = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("automatic", &automatic, "yes|no", N_ ("Book it without asking")), { NULL }
  };

  if (!kassa_cli_start (cli, decision.ignore ? NULL : options, error, NULL)
      || !kassa_cli_parse_switch (automatic, &decision.automatic, error))
    return FALSE;
  decision.ids = cli->rest;
  if (!kassa_book_write (cli->book, NULL, write_decision, &decision, error))
    return FALSE;

  JsonObject *result = json_object_new ();
  g_autofree char *text =
      g_strdup_printf (decision.ignore ? _ ("Ignored: %u") : _ ("Schedules added: %u"), decision.count);
  json_object_set_int_member (result, "count", decision.count);
  return kassa_cli_print (cli, result, text);
}

static gboolean
run_cost (KassaCli *cli, GError **error)
{
  KassaDate today;

  if (!kassa_cli_start_with_day (cli, &today, error))
    return FALSE;

  KassaScheduleTotals totals = kassa_schedule_totals_load (kassa_book_get_db (cli->book), today);
  JsonArray *rows = json_array_new ();

  for (int yearly = 0; yearly <= 1; yearly++)
    {
      JsonObject *row = kassa_cli_add_row (rows, "per", yearly ? "year" : "month", NULL);

      kassa_cli_set_amount (row, "cost", yearly ? totals.yearly_cost : totals.monthly_cost, totals.currency);
      kassa_cli_set_amount (row, "income", yearly ? totals.yearly_income : totals.monthly_income,
                            totals.currency);
    }
  return kassa_cli_print_table (cli, rows, (const char *[]){ "per", ">cost", ">income", NULL }, error);
}

const KassaCommand kassa_forecast_commands[] = {
  { "schedules suggest", "", N_ ("List the recurring payments that have no schedule"), run_suggest },
  { "schedules accept", "ID…", N_ ("Make schedules of suggestions, or of “all”"), run_decision },
  { "schedules ignore", "ID…", N_ ("Stop suggesting these payments"), run_decision },
  { "schedules changes", "", N_ ("List price rises and payments that stopped"), run_changes },
  { "schedules cost", "", N_ ("Sum the schedules per month and per year"), run_cost },
  { "forecast", "", N_ ("Show each account’s lowest balance before payday, or up to a date"), run_forecast },
  { "what-if", "", N_ ("Say whether and from when an expense fits"), run_what_if },
  { NULL },
};
