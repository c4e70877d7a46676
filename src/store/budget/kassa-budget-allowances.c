#include "store/budget/kassa-budget-allowances.h"

#include "store/budget/kassa-budget.h"

static KassaAmount
compute_allowance (KassaDb *db, const KassaBudgetRow *row, KassaDate from)
{
  KassaAmount amount = row->moved;

  /* A refill restores its amount each period, whatever had to be assigned last. */
  if (row->target.kind == KASSA_TARGET_REFILL)
    amount = row->period.first_day <= from ? row->available : row->target.amount;
  else
    kassa_db_add (db, &amount, row->assigned);
  kassa_db_add (db, &amount, -MAX (row->spent, 0));
  return MAX (amount, 0);
}

typedef struct
{
  KassaDb *db;
  KassaDate from;
  GArray *allowances;
} Collector;

static void
collect_allowances (const KassaBudgetRow *rows, guint row_count, gpointer data)
{
  const Collector *collector = data;
  KassaKey category = kassa_id_get_key (rows->category.id.text);

  for (const KassaBudgetRow *row = rows; row < rows + row_count; row++)
    {
      KassaAllowance allowance = { category, row->period.first_day, row->period.last_day,
                                   compute_allowance (collector->db, row, collector->from),
                                   row->period.length.unit == KASSA_UNIT_WEEK ? row->period.length.every
                                                                              : 0 };

      if (allowance.amount != 0 && row->takes_money && !kassa_budget_row_is_saving (row))
        g_array_append_val (collector->allowances, allowance);
    }
}

GArray *
kassa_budget_load_allowances (KassaDb *db, KassaDate from, KassaDate until)
{
  g_autoptr (KassaCalendar) calendar = kassa_budget_load_calendar (db);
  KassaBudgetRequest request = { from, MAX (kassa_calendar_count_periods (calendar, from, until), 1),
                                 .skip_schedules = TRUE };
  Collector collector = { db, from, g_array_new (FALSE, FALSE, sizeof (KassaAllowance)) };

  kassa_budget_foreach_line (db, &request, collect_allowances, &collector);
  return collector.allowances;
}
