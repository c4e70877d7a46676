#include "store/forecast/kassa-schedule-summary.h"

#include "store/book/kassa-book-private.h"
#include "store/book/kassa-query-list.h"
#include "store/book/kassa-settings.h"
#include "store/schedules/kassa-scheduled-amounts.h"

static KassaAmount
get_twelfth (KassaAmount amount)
{
  return (amount + (amount < 0 ? -6 : 6)) / 12;
}

static gboolean
has_two_dates_left (const KassaRecurrence *rule, KassaDate today)
{
  int count = 0;
  KassaDate nominal;

  for (int i = 0; rule->end && count < 2 && (nominal = kassa_recurrence_get_nominal (rule, i)); i++)
    count += nominal >= today;
  return !rule->end || count == 2;
}

KassaScheduleTotals
kassa_schedule_totals_load (KassaDb *db, KassaDate today)
{
  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (GPtrArray) plans = kassa_schedule_plans_load (db, KASSA_DATE_MIN);
  KassaScheduleTotals totals = { kassa_settings_get_currency (db) };

  for (guint i = 0; i < plans->len; i++)
    {
      KassaSchedulePlan *plan = plans->pdata[i];

      if (!has_two_dates_left (&plan->rule, today))
        continue;

      /* One date gives the amounts of the schedule's parts. */
      g_array_set_size (plan->dates, 0);
      g_array_append_val (plan->dates, today);
      g_autoptr (GArray) parts =
          kassa_schedule_plans_list_amounts (db, &(GPtrArray){ &plans->pdata[i], 1 }, today);

      for (guint j = 0; j < parts->len; j++)
        {
          const KassaScheduledAmount *part = &g_array_index (parts, KassaScheduledAmount, j);

          kassa_db_add (db, part->is_income ? &totals.yearly_income : &totals.yearly_cost,
                        kassa_recurrence_get_yearly_amount (&plan->rule,
                                                            part->is_income ? part->amount : -part->amount));
        }
    }
  totals.monthly_cost = get_twelfth (totals.yearly_cost);
  totals.monthly_income = get_twelfth (totals.yearly_income);
  return totals;
}

KassaScheduleTotals
kassa_book_load_schedule_totals (KassaBook *book, KassaDate today)
{
  return kassa_schedule_totals_load (kassa_book_get_db (book), today);
}

static int
compare_occurrences (gconstpointer first_data, gconstpointer second_data)
{
  const KassaOccurrence *first = first_data, *second = second_data;

  return first->date != second->date ? first->date - second->date : g_strcmp0 (first->title, second->title);
}

static GPtrArray *
load_month (KassaDb *db, gconstpointer argument)
{
  KassaMonth month = *(const KassaMonth *) argument;
  g_autoptr (GPtrArray) plans = kassa_schedule_plans_load (db, kassa_month_last_day (month));
  GPtrArray *occurrences = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_occurrence_free);

  for (guint i = 0; i < plans->len; i++)
    {
      const KassaSchedulePlan *plan = plans->pdata[i];

      for (guint j = 0; j < plan->dates->len; j++)
        if (kassa_date_get_month (g_array_index (plan->dates, KassaDate, j)) == month)
          {
            KassaOccurrence *occurrence =
                kassa_schedule_plan_load_occurrence (db, plan, g_array_index (plan->dates, KassaDate, j));
            g_autofree char *index = g_strdup_printf ("%u", j);

            occurrence->id = kassa_id_derive ("calendar", plan->record->id.text, index, NULL);
            g_ptr_array_add (occurrences, occurrence);
          }
    }
  g_ptr_array_sort_values (occurrences, compare_occurrences);
  return occurrences;
}

GListModel *
kassa_calendar_list_new (KassaBook *book, KassaMonth month)
{
  static const KassaListQuery query = { KASSA_TOPIC_SCHEDULES, (GDestroyNotify) kassa_occurrence_free,
                                        .load_with = load_month };

  return kassa_query_list_new_with (book, &query, &month, sizeof month);
}
