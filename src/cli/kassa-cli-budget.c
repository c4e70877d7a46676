#include "cli/kassa-cli-categories.h"
#include "model/kassa-error.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/budget/kassa-budget-fill.h"
#include "store/budget/kassa-budget-policies.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaBudgetPeriod period;
  const char *operands[3];
  gboolean average;
  KassaFundingResult funding;
} BudgetJob;

typedef struct
{
  const char *payday, *every, *unit, *anchor, *start;
} CalendarJob;

static gboolean
start_budget_command (KassaCli *cli, BudgetJob *job, GError **error)
{
  const char *month = NULL, *date_text = NULL;
  const GOptionEntry options[] = {
    KASSA_OPTION ("date", &date_text, N_ ("DATE"), N_ ("A day of the period; today by default")),
    KASSA_OPTION ("month", &month, N_ ("YYYY-MM"), N_ ("The month that the period starts in")),
    g_str_equal (cli->command->name, "budget fill")
        ? (GOptionEntry) KASSA_FLAG ("average", &job->average,
                                     N_ ("Go by three months instead of the last period"))
        : (GOptionEntry){ NULL },
    { NULL },
  };
  KassaDate date = kassa_date_today ();

  if (!kassa_cli_start (cli, options, error, &job->operands[0], &job->operands[1], &job->operands[2], NULL)
      || !kassa_cli_parse_date (date_text, &date, error))
    return FALSE;
  if (month && date_text)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Give either --month or --date"));

  g_autofree char *first_day = month ? g_strconcat (month, "-01", NULL) : NULL;
  if (month && !(date = kassa_date_parse_iso (first_day, NULL)))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not a month of the form YYYY-MM"), month);

  g_autoptr (KassaCalendar) calendar = kassa_book_load_budget_calendar (cli->book);
  job->period = month ? kassa_calendar_get_period_of_month (calendar, kassa_date_get_month (date))
                      : kassa_calendar_get_period (calendar, date);
  return TRUE;
}

static void
add_budget_row (JsonArray *rows, const KassaBudgetRow *row)
{
  JsonObject *object =
      kassa_cli_add_row (rows, "category", row->category.name, "group", row->category.group, NULL);

  kassa_cli_set_amount (object, "carried", row->carried, row->currency);
  kassa_cli_set_amount (object, "assigned", row->assigned, row->currency);
  kassa_cli_set_amount (object, "moved", row->moved, row->currency);
  kassa_cli_set_amount (object, "spent", row->spent, row->currency);
  kassa_cli_set_amount (object, "left", row->left, row->currency);
  if (row->target.kind != KASSA_TARGET_NONE)
    {
      kassa_cli_set_amount (object, "needed", row->needed, row->currency);
      json_object_set_string_member (object, "target", kassa_target_kind_names[row->target.kind]);
    }
  if (row->due)
    kassa_json_set_date (object, "due", row->due);
  if (row->scheduled != 0)
    kassa_cli_set_amount (object, "scheduled", row->scheduled, row->currency);
  if (row->category.note)
    json_object_set_string_member (object, "note", row->category.note);
}

static gboolean
run_budget (KassaCli *cli, GError **error)
{
  static const char *const columns[] = { "category", ">carried", ">assigned",  ">moved", ">spent",
                                         ">left",    ">needed",  ">scheduled", NULL };
  BudgetJob job = { 0 };

  if (!start_budget_command (cli, &job, error))
    return FALSE;

  g_autoptr (GPtrArray) budget = kassa_budget_load (kassa_book_get_db (cli->book), job.period.first_day);
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < budget->len; i++)
    {
      const KassaBudgetRow *row = budget->pdata[i];
      g_autofree char *missing = kassa_missing_rate_describe (row->missing);

      kassa_cli_warn (missing);
      if (!row->category.income)
        add_budget_row (rows, row);
    }
  return kassa_cli_print_table (cli, rows, columns, error);
}

static gboolean
run_budget_unassigned (KassaCli *cli, GError **error)
{
  BudgetJob job = { 0 };

  if (!start_budget_command (cli, &job, error))
    return FALSE;

  g_autoptr (KassaBudgetSheet) sheet = kassa_book_load_budget_sheet (cli->book, job.period.first_day);
  const KassaCurrency *currency = kassa_settings_get_currency (kassa_book_get_db (cli->book));
  g_autofree char *amount = kassa_amount_to_string (sheet->funds.unassigned, currency);
  g_autofree char *missing = kassa_missing_rate_describe (sheet->funds.missing);

  kassa_cli_warn (missing);
  if (!kassa_cli_check_reads (cli, error))
    return FALSE;

  JsonObject *object =
      kassa_json_new_strings ("unassigned", amount, "from", kassa_date_to_iso (job.period.first_day).text,
                              "to", kassa_date_to_iso (job.period.last_day).text, NULL);
  kassa_cli_set_amount (object, "reserved", sheet->funds.reserved, currency);
  kassa_cli_set_amount (object, "paid_externally", sheet->funds.paid_externally, currency);
  kassa_cli_set_amount (object, "scheduled_income", sheet->funds.scheduled_income, currency);
  kassa_cli_set_amount (object, "scheduled_bills", sheet->funds.scheduled_bills, currency);
  kassa_cli_set_amount (object, "expected", sheet->funds.expected, currency);
  return kassa_cli_print (cli, object, amount);
}

static gboolean
write_budget (KassaCli *cli, KassaWriteFunc func, GError **error)
{
  BudgetJob job = { 0 };

  return start_budget_command (cli, &job, error) && kassa_book_write (cli->book, NULL, func, &job, error)
         && kassa_cli_print (cli, json_object_new (), NULL);
}

static gboolean
require_spending_category (KassaDb *db, const char *name, KassaId *id, GError **error)
{
  if (!kassa_names_require (db, KASSA_RECORD_CATEGORY, name, id, error))
    return FALSE;

  g_autoptr (KassaRecord) record = kassa_record_load (db, KASSA_RECORD_CATEGORY, id->text);
  g_autoptr (KassaCategory) category = g_new0 (KassaCategory, 1);

  kassa_category_init_from_record (category, record);
  return !category->income
         || kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is for income, and takes no budget"),
                        category->name);
}

static gboolean
assign_amount (KassaTransaction *transaction, gpointer data, GError **error)
{
  const BudgetJob *job = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaId category;
  KassaAmount amount;

  return require_spending_category (db, job->operands[0], &category, error)
         && kassa_amount_parse (job->operands[1], kassa_settings_get_currency (db), &amount, error)
         && kassa_budget_assign (transaction, category.text, job->period, amount, error);
}

static gboolean
run_budget_set (KassaCli *cli, GError **error)
{
  return write_budget (cli, assign_amount, error);
}

static gboolean
move_amount (KassaTransaction *transaction, gpointer data, GError **error)
{
  const BudgetJob *job = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaId ends[2] = { { "" }, { "" } };
  KassaAmount amount;

  for (int i = 0; i < 2; i++)
    if (*job->operands[i] != '\0' && !require_spending_category (db, job->operands[i], &ends[i], error))
      return FALSE;
  return kassa_amount_parse (job->operands[2], kassa_settings_get_currency (db), &amount, error)
         && kassa_budget_move (transaction, ends[0].text, ends[1].text, job->period, amount, error);
}

static gboolean
run_budget_move (KassaCli *cli, GError **error)
{
  return write_budget (cli, move_amount, error);
}

static gboolean
fill_budget (KassaTransaction *transaction, gpointer data, GError **error)
{
  const BudgetJob *job = data;

  return kassa_budget_fill (transaction, job->period.first_day, job->average, error);
}

static gboolean
run_budget_fill (KassaCli *cli, GError **error)
{
  return write_budget (cli, fill_budget, error);
}

static gboolean
fund_targets (KassaTransaction *transaction, gpointer data, GError **error)
{
  BudgetJob *job = data;

  return kassa_budget_fund_targets (transaction, job->period.first_day, &job->funding, error);
}

static gboolean
run_budget_fund (KassaCli *cli, GError **error)
{
  BudgetJob job = { 0 };

  if (!start_budget_command (cli, &job, error)
      || !kassa_book_write (cli->book, NULL, fund_targets, &job, error))
    return FALSE;

  KassaDb *db = kassa_book_get_db (cli->book);
  const KassaCurrency *currency = kassa_settings_get_currency (db);
  g_autoptr (GPtrArray) rows = kassa_budget_load (db, job.period.first_day);
  g_autofree char *assigned = kassa_amount_to_string (job.funding.assigned, currency);
  g_autofree char *lacking = kassa_amount_to_string (job.funding.lacking, currency);
  g_autoptr (GString) text = g_string_new (NULL);
  JsonObject *object = kassa_json_new_strings ("assigned", assigned, "lacking", lacking, NULL);
  JsonArray *targets = json_array_new ();

  g_string_printf (text, _ ("%s assigned, %s lacking"), assigned, lacking);
  for (guint i = 0; i < rows->len; i++)
    {
      const KassaBudgetRow *row = rows->pdata[i];
      g_autofree char *amount = kassa_amount_to_string (kassa_budget_row_get_lacking (row), currency);

      if (kassa_budget_row_get_lacking (row) == 0)
        continue;
      kassa_cli_add_row (targets, "category", row->category.name, "lacking", amount, NULL);
      g_string_append_printf (text, "\n%s: %s", row->category.name, amount);
    }
  json_object_set_array_member (object, "underfunded", targets);
  return kassa_cli_print (cli, object, text->str);
}

static gboolean
set_global_rollover (KassaTransaction *transaction, gpointer data, GError **error)
{
  return kassa_budget_set_rollover (transaction, NULL, 0, *(gboolean *) data, error);
}

static gboolean
run_budget_rollover (KassaCli *cli, GError **error)
{
  const char *text = NULL;
  gboolean rollover = FALSE;

  return kassa_cli_start (cli, NULL, error, &text, NULL) && kassa_cli_parse_switch (text, &rollover, error)
         && kassa_book_write (cli->book, NULL, set_global_rollover, &rollover, error)
         && kassa_cli_print (cli, json_object_new (), NULL);
}

/* Without --unit and --anchor, they are those of the latest calendar. */
static gboolean
change_periods (KassaTransaction *transaction, const CalendarJob *job, GError **error)
{
  static const char *const units[] = { "week", "month", NULL };
  g_autoptr (KassaCalendar) calendar = kassa_budget_load_calendar (kassa_transaction_get_db (transaction));
  KassaCalendarRule rule = kassa_calendar_get_rule (calendar, KASSA_DATE_MAX);
  int payday = 1, unit_index = rule.length.unit == KASSA_UNIT_MONTH;

  if (job->payday && (job->every || job->unit || job->anchor))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("Give either --payday or --every, --unit and --anchor"));
  if (job->unit)
    rule.length.every = 1;
  if (!kassa_cli_parse_number (job->payday, 1, 31, &payday, error)
      || !kassa_cli_parse_number (job->every, 1, 52, &rule.length.every, error)
      || !kassa_cli_parse_word (job->unit, units, &unit_index, error)
      || !kassa_cli_parse_date (job->anchor, &rule.anchor, error))
    return FALSE;

  KassaUnit unit = unit_index ? KASSA_UNIT_MONTH : KASSA_UNIT_WEEK;
  if (unit != rule.length.unit && !kassa_cli_require (job->anchor, "anchor", error))
    return FALSE;
  rule.length.unit = unit;
  if (job->payday)
    rule = kassa_calendar_rule_from_payday (payday);
  return kassa_budget_set_calendar (transaction, rule.length, rule.anchor, error);
}

static gboolean
set_calendar (KassaTransaction *transaction, gpointer data, GError **error)
{
  const CalendarJob *job = data;
  KassaBudgetOptions options = kassa_budget_get_options (kassa_transaction_get_db (transaction));

  if (job->start)
    options.start = 0;
  return (!(job->payday || job->every || job->unit || job->anchor)
          || change_periods (transaction, job, error))
         && kassa_cli_parse_date (job->start && *job->start ? job->start : NULL, &options.start, error)
         && kassa_budget_set_options (transaction, options, error);
}

static gboolean
run_budget_calendar (KassaCli *cli, GError **error)
{
  CalendarJob job = { NULL };
  const GOptionEntry options[] = {
    KASSA_OPTION ("payday", &job.payday, N_ ("DAY"), N_ ("The day of the month on which a period starts")),
    KASSA_OPTION ("every", &job.every, "N", N_ ("How many weeks or months a period lasts")),
    KASSA_OPTION ("unit", &job.unit, "week|month", N_ ("The unit of --every")),
    KASSA_OPTION ("anchor", &job.anchor, N_ ("DATE"), N_ ("A day on which a period starts")),
    KASSA_OPTION ("start", &job.start, N_ ("DATE"), N_ ("When the budget starts; “” for its first amount")),
    { NULL },
  };

  return kassa_cli_start (cli, options, error, NULL)
         && kassa_book_write (cli->book, NULL, set_calendar, &job, error)
         && kassa_cli_print (cli, json_object_new (), NULL);
}

const KassaCommand kassa_budget_commands[] = {
  { "budget", "", N_ ("Show what is assigned, spent and left in each category"), run_budget },
  { "budget unassigned", "", N_ ("Show the money that no category holds"), run_budget_unassigned },
  { "budget set", "CATEGORY AMOUNT", N_ ("Set a category’s amount from a period on"), run_budget_set },
  { "budget move", "FROM TO AMOUNT", N_ ("Move money for one period; “” is the unassigned money"),
    run_budget_move },
  { "budget fill", "", N_ ("Set every amount from what was spent before"), run_budget_fill },
  { "budget fund", "", N_ ("Give the targets what they need, and show what is lacking"), run_budget_fund },
  { "budget rollover", "yes|no", N_ ("Let all categories roll over"), run_budget_rollover },
  { "budget calendar", "", N_ ("Set the periods and the budget’s start"), run_budget_calendar },
  { "category", "NAME", N_ ("Add or change a category"), kassa_cli_run_category },
  { NULL },
};
