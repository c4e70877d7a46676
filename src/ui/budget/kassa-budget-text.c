#include "ui/budget/kassa-budget-text.h"

#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

/* A period that starts further from today is shown with its year. */
#define NEAR_DAYS 90

char *
kassa_budget_period_format (KassaBudgetPeriod period)
{
  if (kassa_budget_period_is_calendar_month (period))
    return kassa_month_format (kassa_date_get_month (period.first_day));

  gboolean is_near = ABS (kassa_date_days_between (period.first_day, kassa_date_today ())) < NEAR_DAYS;

  return kassa_day_range_format (period.first_day, period.last_day, !is_near);
}

char *
kassa_budget_row_describe_left (const KassaBudgetRow *row)
{
  if (!kassa_budget_row_is_budgeted (row))
    return NULL;
  return kassa_format_with_amount (row->left < 0                      ? _ ("%s over")
                                   : kassa_budget_row_is_saving (row) ? _ ("%s saved")
                                                                      : _ ("%s left"),
                                   ABS (row->left), row->currency);
}

char *
kassa_budget_row_describe_target (const KassaBudgetRow *row)
{
  const KassaTarget *target = &row->target;

  if (target->kind == KASSA_TARGET_REFILL)
    return kassa_format_with_amount (_ ("Refill to %s"), target->amount, row->currency);
  if (target->kind != KASSA_TARGET_BY_DATE)
    return target->kind == KASSA_TARGET_SCHEDULE ? g_strdup (_ ("Follows its schedules")) : NULL;

  KassaDate due = row->due ? row->due : target->date;
  g_autofree char *amount = kassa_amount_format (target->amount, row->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *date = kassa_day_format_short (due, due / 10000 != kassa_date_today () / 10000);

  /* Translators: an amount and a date. */
  return g_strdup_printf (_ ("%s by %s"), amount, date);
}

char *
kassa_budget_row_describe_need (const KassaBudgetRow *row)
{
  gboolean is_monthly = kassa_period_length_equal (row->period.length, KASSA_MONTHLY);

  if (row->target.kind == KASSA_TARGET_NONE)
    return NULL;
  if (row->target.kind != KASSA_TARGET_BY_DATE)
    return row->needed > 0 ? kassa_format_with_amount (_ ("Needs %s"), row->needed, row->currency)
                           : g_strdup (_ ("Needs nothing"));
  if (!row->due || (row->funded >= row->target.amount && row->needed <= row->assigned))
    return g_strdup (row->funded >= row->target.amount ? _ ("Reached") : _ ("Ended"));
  return kassa_format_with_amount (is_monthly ? _ ("Needs %s a month") : _ ("Needs %s a period"), row->needed,
                                   row->currency);
}

static void
add_amount (GStrvBuilder *parts, const char *format, KassaAmount amount, const KassaBudgetRow *row)
{
  g_strv_builder_take (parts, kassa_format_with_amount (format, amount, row->currency));
}

GStrv
kassa_budget_row_list_details (const KassaBudgetRow *row, gboolean with_assigned)
{
  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();
  gboolean is_saving = kassa_budget_row_is_saving (row);
  int sign = row->category.income ? -1 : 1;

  if (row->target.kind != KASSA_TARGET_NONE)
    {
      g_strv_builder_take (parts, kassa_budget_row_describe_target (row));
      g_strv_builder_take (parts, kassa_budget_row_describe_need (row));
    }
  if (row->category.income)
    add_amount (parts, _ ("%s received"), -row->spent, row);
  else if (row->spent != 0 || (!is_saving && row->scheduled == 0))
    add_amount (parts, row->spent < 0 ? _ ("%s refunded") : _ ("%s spent"), ABS (row->spent), row);
  if (row->scheduled != 0)
    add_amount (parts, _ ("%s scheduled"), sign * row->scheduled, row);
  if (with_assigned && row->assigned != 0)
    add_amount (parts, _ ("%s budgeted"), row->assigned, row);
  if (!is_saving && row->carried != 0)
    add_amount (parts, _ ("%s carried over"), row->carried, row);
  if (row->moved != 0)
    add_amount (parts, row->moved > 0 ? _ ("%s moved in") : _ ("%s moved out"), ABS (row->moved), row);
  return g_strv_builder_end (parts);
}

char *
kassa_budget_row_describe_missing (const KassaBudgetRow *row)
{
  if (row->n_foreign == 0)
    return NULL;
  return g_strdup_printf (
      ngettext ("%d booking lacks an exchange rate", "%d bookings lack an exchange rate", row->n_foreign),
      (int) row->n_foreign);
}

static gboolean
has_group (const KassaBudgetRow *row)
{
  return !row->category.income && row->category.group && !row->orphaned;
}

const char *
kassa_budget_row_get_group_key (const KassaBudgetRow *row)
{
  /* No group's name starts with a space. */
  return has_group (row) ? row->category.group : row->category.income ? " income" : " other";
}

const char *
kassa_budget_row_get_group_title (const KassaBudgetRow *row)
{
  return has_group (row)        ? row->category.group
         : row->category.income ? _ ("Income")
                                : C_ ("categories in no group", "Other");
}
