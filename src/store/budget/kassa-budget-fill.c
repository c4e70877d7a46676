#include "store/budget/kassa-budget-fill.h"

#include "model/kassa-error.h"
#include "store/budget/kassa-budget-records.h"
#include "store/index/kassa-posting-index.h"

#include <glib/gi18n.h>

/* An average covers at least this many periods, and at least this many months. */
#define AVERAGE_COUNT 3

static gboolean
check_rates (GPtrArray *rows, GError **error)
{
  for (guint i = 0; i < rows->len; i++)
    {
      const KassaBudgetRow *row = rows->pdata[i];
      g_autofree char *missing = kassa_missing_rate_describe (row->missing);

      if (missing && !row->orphaned && !row->category.income)
        return kassa_fail (error, KASSA_ERROR_NOT_FOUND, "%s", missing);
    }
  return TRUE;
}

/* The KassaBudgetSheet of the finished periods that a fill of the period of `date` is based on, or NULL. */
static GPtrArray *
load_finished_sheets (KassaDb *db, KassaDate date, gboolean use_average)
{
  KASSA_HOLD_BUDGET_VIEW (db);
  g_autoptr (KassaCalendar) calendar = kassa_budget_load_calendar (db);
  KassaDate first_booking = kassa_db_get_int (
      db, "SELECT day FROM postings WHERE split OR " KASSA_SQL_IN_BUDGET " ORDER BY day LIMIT 1");
  KassaBudgetRequest request = {
    kassa_calendar_get_period (calendar, MIN (date, kassa_date_today ())).first_day, .skip_schedules = TRUE
  };
  int least_count = use_average ? AVERAGE_COUNT : 1;
  int lacking_weight = use_average ? AVERAGE_COUNT * kassa_period_length_get_weight (KASSA_MONTHLY) : 0;

  while (first_booking && first_booking < request.date && (least_count > 0 || lacking_weight > 0))
    {
      KassaBudgetPeriod period = kassa_calendar_get_offset_period (calendar, request.date, -1);

      request.date = period.first_day;
      request.period_count++;
      /* A truncated period is too short to stand for a whole one. */
      least_count -= !period.truncated;
      lacking_weight -= kassa_budget_period_get_weight (period);
    }
  return request.period_count > 0 ? kassa_budget_load_sheets (db, &request) : NULL;
}

/* What `category` spent in `sheets`, scaled to the length of `period`. */
static KassaAmount
compute_average (GPtrArray *sheets, const char *category, KassaBudgetPeriod period)
{
  GPtrArray *rows = ((KassaBudgetSheet *) sheets->pdata[0])->rows;
  KassaAmount spent = 0;
  int weight = 0;
  guint index = 0;

  while (index < rows->len
         && !g_str_equal (((KassaBudgetRow *) rows->pdata[index])->category.id.text, category))
    index++;
  for (guint i = 0; i < sheets->len && index < rows->len; i++)
    {
      const KassaBudgetRow *row = ((KassaBudgetSheet *) sheets->pdata[i])->rows->pdata[index];

      spent += CLAMP (row->spent, -KASSA_AMOUNT_MAX, KASSA_AMOUNT_MAX);
      weight += kassa_budget_period_get_weight (row->period);
    }
  return spent > 0
             ? kassa_amount_scale_by_weight (spent, weight, kassa_period_length_get_weight (period.length))
             : 0;
}

gboolean
kassa_budget_fill (KassaTransaction *transaction, KassaDate date, gboolean use_average, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GPtrArray) finished = load_finished_sheets (db, date, use_average);

  if (!finished)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND,
                       _ ("There are no earlier bookings in a finished period to go by"));
  for (guint i = 0; i < finished->len; i++)
    if (!check_rates (((KassaBudgetSheet *) finished->pdata[i])->rows, error))
      return FALSE;

  g_autoptr (GPtrArray) rows = kassa_budget_load (db, date);
  for (guint i = 0; i < rows->len; i++)
    {
      const KassaBudgetRow *row = rows->pdata[i];
      KassaAmount amount = row->target.kind != KASSA_TARGET_NONE
                               ? row->needed
                               : compute_average (finished, row->category.id.text, row->period);

      if (row->takes_money && !row->category.archived && amount != row->assigned
          && !kassa_budget_assign (transaction, row->category.id.text, row->period, amount, error))
        return FALSE;
    }
  return TRUE;
}

/* The amount from which funding starts. */
static KassaAmount
get_kept_amount (const KassaBudgetRow *row)
{
  gboolean is_lowered = row->target.kind != KASSA_TARGET_NONE && !row->category.archived && row->inherited;

  return is_lowered ? MIN (row->assigned, row->needed) : row->assigned;
}

gboolean
kassa_budget_fund_targets (KassaTransaction *transaction, KassaDate date, KassaFundingResult *result,
                           GError **error)
{
  g_autoptr (KassaBudgetSheet) sheet = kassa_budget_load_sheet (kassa_transaction_get_db (transaction), date);
  g_autofree KassaFundingRequest *requests = g_new0 (KassaFundingRequest, sheet->rows->len + 1);
  g_autofree char *missing = kassa_missing_rate_describe (sheet->funds.missing);
  KassaAmount available = sheet->funds.unassigned;

  *result = (KassaFundingResult){ 0 };
  if (missing)
    return kassa_fail (error, KASSA_ERROR_NOT_FOUND, "%s", missing);
  for (guint i = 0; i < sheet->rows->len; i++)
    {
      const KassaBudgetRow *row = sheet->rows->pdata[i];

      /* Bills and refills are due in this period. */
      requests[i] = (KassaFundingRequest){ row->target.priority, row->due ? row->due : row->period.first_day,
                                           kassa_budget_row_get_lacking (row) };
      if (!kassa_amount_add (&available, row->assigned - get_kept_amount (row), error))
        return FALSE;
    }
  kassa_funding_distribute (requests, sheet->rows->len, available);
  for (guint i = 0; i < sheet->rows->len; i++)
    {
      const KassaBudgetRow *row = sheet->rows->pdata[i];
      KassaAmount amount = get_kept_amount (row) + requests[i].granted;

      result->lacking_count += requests[i].granted < requests[i].lacking;
      if (!kassa_amount_add (&result->assigned, requests[i].granted, error)
          || !kassa_amount_add (&result->lacking, requests[i].lacking - requests[i].granted, error)
          || (amount != row->assigned
              && !kassa_budget_assign (transaction, row->category.id.text, row->period, amount, error)))
        return FALSE;
    }
  return TRUE;
}
