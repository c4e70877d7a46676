#include "store/budget/kassa-budget-inputs.h"

#include "store/book/kassa-aliases.h"
#include "store/budget/kassa-budget-calendar.h"
#include "store/budget/kassa-budget-records.h"
#include "store/budget/kassa-budget-spending.h"
#include "store/schedules/kassa-scheduled-amounts.h"

#include <glib/gi18n.h>

/* How far past the request a target that follows schedules looks for bills. */
#define BILL_HORIZON_MONTHS 36

/* One end of a move. */
typedef struct
{
  KassaBudgetLine *line;
  KassaDate date;
  KassaAmount amount;
} MoveEnd;

typedef struct
{
  KassaDb *db;
  KassaBudgetInputs *inputs;
  KassaBudgetPolicies *policies;
  GHashTable *lines; /* KassaKey → KassaBudgetLine */
  GArray *move_ends;
  KassaRates *rates;
} Loader;

static void
free_line (gpointer data)
{
  KassaBudgetLine *line = data;

  kassa_category_clear (&line->category);
  g_array_unref (line->policies);
  g_ptr_array_unref (line->amounts);
  g_array_unref (line->bills);
  g_free (line->cells);
  g_free (line);
}

void
kassa_budget_inputs_free (KassaBudgetInputs *self)
{
  kassa_calendar_free (self->calendar);
  g_array_unref (self->periods);
  g_array_unref (self->global_policies);
  g_ptr_array_unref (self->lines);
  g_clear_pointer (&self->scheduled, g_array_unref);
  g_free (self);
}

static KassaBudgetPeriod
get_period_at (const KassaBudgetInputs *self, guint index)
{
  return g_array_index (self->periods, KassaBudgetPeriod, index);
}

static gboolean
is_rollover_policy (const KassaBudgetPolicy *policy)
{
  return policy->rollover || policy->target.kind != KASSA_TARGET_NONE;
}

gboolean
kassa_budget_inputs_takes_money (const KassaBudgetInputs *self, const KassaBudgetLine *line,
                                 KassaBudgetPeriod period)
{
  return !line->orphaned && !line->category.income && period.last_day >= self->start;
}

gboolean
kassa_budget_inputs_rolls_over (const KassaBudgetInputs *self, const KassaBudgetLine *line,
                                KassaBudgetPeriod period)
{
  return line->first_entry && line->first_entry <= period.last_day
         && kassa_budget_inputs_takes_money (self, line, period)
         && (is_rollover_policy (kassa_budget_policy_find (line->policies, period))
             || kassa_budget_policy_find (self->global_policies, period)->rollover);
}

static KassaBudgetLine *
ensure_line (Loader *loader, KassaKey key)
{
  KassaBudgetLine *line = g_hash_table_lookup (loader->lines, &key);

  if (line)
    return line;

  g_autoptr (KassaRecord) record = kassa_record_load_by_key (loader->db, KASSA_RECORD_CATEGORY, key);
  if (!record && key != 0 && key != KASSA_INFLOW_KEY)
    return ensure_line (loader, 0);

  line = g_new0 (KassaBudgetLine, 1);
  line->key = key;
  line->orphaned = !record || record->deleted;
  if (record)
    kassa_category_init_from_record (&line->category, record);
  else
    line->category =
        (KassaCategory){ .name = g_strdup (_ ("Uncategorized")), .income = key == KASSA_INFLOW_KEY };
  line->policies = kassa_budget_policies_get_history (loader->policies, record);
  line->amounts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  line->bills = g_array_new (FALSE, FALSE, sizeof (KassaBill));
  line->cells = g_new0 (KassaBudgetCell, loader->inputs->periods->len);
  g_hash_table_insert (loader->lines, &line->key, line);
  g_ptr_array_add (loader->inputs->lines, line);
  return line;
}

/* The line of the category `key` or of its root, if that can have a budget. It registers an entry on `date`.
 */
static KassaBudgetLine *
register_entry (Loader *loader, KassaKey key, KassaDate date)
{
  KassaBudgetLine *line = g_hash_table_lookup (loader->lines, &key);

  if (!line && key)
    line = g_hash_table_lookup (loader->lines, &(KassaKey){ kassa_aliases_resolve_key (loader->db, key) });
  if (!line || line->category.income)
    return NULL;
  line->first_entry = line->first_entry ? MIN (line->first_entry, date) : date;
  return line;
}

static void
read_amounts (Loader *loader)
{
  g_autoptr (GHashTable) by_category = kassa_budget_amounts_load_all (loader->db);
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, by_category);
  for (gpointer key, amounts; g_hash_table_iter_next (&iter, &key, &amounts);)
    {
      /* A merge of book format 1 deleted the alias and added its amounts to the root's. */
      if (kassa_db_get_int (loader->db, "SELECT trashed FROM names WHERE key = ?",
                            DB_INT (*(KassaKey *) key)))
        continue;

      KassaBudgetLine *line = register_entry (loader, *(KassaKey *) key,
                                              g_array_index ((GArray *) amounts, KassaBudgetAmount, 0).date);
      if (line)
        g_ptr_array_add (line->amounts, g_array_ref (amounts));
    }
}

static void
read_moves (Loader *loader)
{
  int base_payday = kassa_budget_get_base_payday (loader->db);
  g_autoptr (KassaQuery) moves = kassa_db_query (
      loader->db,
      "SELECT kassa_key (fields ->> 'from'), kassa_key (fields ->> 'to'), fields ->> 'amount',"
      " fields ->> 'period', fields ->> '$.length.unit' FROM records WHERE type = 'budget_move' AND deleted = 0 AND scope = ?",
      DB_INT (kassa_budget_get_scope (loader->db)));

  while (kassa_query_next (moves))
    {
      KassaDate date = kassa_budget_parse_period_fields (kassa_query_text (moves, 3),
                                                         kassa_query_text (moves, 4), base_payday);

      for (int i = 0; i < 2 && date >= loader->inputs->start; i++)
        {
          MoveEnd end = { register_entry (loader, kassa_query_int (moves, i), date), date,
                          (i == 0 ? -1 : 1) * kassa_query_int (moves, 2) };

          if (end.line)
            g_array_append_val (loader->move_ends, end);
        }
    }
}

/* The earliest day from which `history` lets money roll over, or KASSA_DATE_MAX. */
static KassaDate
find_first_rollover (GArray *history)
{
  for (guint i = 0; i < history->len; i++)
    if (is_rollover_policy (&g_array_index (history, KassaBudgetPolicy, i)))
      return g_array_index (history, KassaBudgetPolicy, i).from;
  return KASSA_DATE_MAX;
}

static void
list_periods (KassaBudgetInputs *self, const KassaBudgetRequest *request)
{
  KassaDate first_day =
      kassa_calendar_get_offset_period (self->calendar, request->date, -request->history_count).first_day;
  KassaDate last_day =
      kassa_calendar_get_offset_period (self->calendar, request->date, request->period_count - 1).last_day;
  KassaDate earliest = MIN (first_day, self->today),
            first_global = find_first_rollover (self->global_policies);

  for (guint i = 0; i < self->lines->len; i++)
    {
      const KassaBudgetLine *line = self->lines->pdata[i];
      KassaDate first_rollover = MIN (first_global, find_first_rollover (line->policies));

      if (line->first_entry)
        earliest = MIN (earliest, MAX (MAX (line->first_entry, self->start), first_rollover));
    }
  for (KassaBudgetPeriod period = kassa_calendar_get_period (self->calendar, earliest);;
       period = kassa_calendar_get_period (self->calendar, kassa_date_add_days (period.last_day, 1)))
    {
      g_array_append_val (self->periods, period);
      if (period.last_day >= last_day)
        break;
    }
  self->first_requested = kassa_budget_periods_find (self->periods, first_day);
  self->first_displayed = kassa_budget_periods_find (self->periods, request->date);
  for (guint i = 0; i < self->lines->len; i++)
    ((KassaBudgetLine *) self->lines->pdata[i])->cells = g_new0 (KassaBudgetCell, self->periods->len);
}

/* NULL if `date` is in none of the periods. */
static KassaBudgetCell *
find_cell (const KassaBudgetInputs *self, const KassaBudgetLine *line, KassaDate date)
{
  guint index = kassa_budget_periods_find (self->periods, date);

  return kassa_budget_period_contains (get_period_at (self, index), date) ? &line->cells[index] : NULL;
}

/* Whether moving spending of `line` between `previous` and the following `period` changes a later period. */
static gboolean
needs_exact_start (const KassaBudgetInputs *self, const KassaBudgetLine *line, KassaBudgetPeriod previous,
                   KassaBudgetPeriod period)
{
  if (!kassa_budget_inputs_rolls_over (self, line, period))
    return FALSE;

  const KassaBudgetPolicy *policy = kassa_budget_policy_find (line->policies, previous);
  KassaDate due = kassa_target_get_next_due (&policy->target, previous.first_day);
  return !kassa_budget_inputs_rolls_over (self, line, previous) || policy->target.kind == KASSA_TARGET_REFILL
         || policy != kassa_budget_policy_find (line->policies, period)
         || kassa_budget_period_contains (previous, due)
         || kassa_budget_period_contains (period, policy->target.spending_from);
}

static gboolean *
list_exact_starts (const KassaBudgetInputs *self)
{
  gboolean *exact_starts = g_new0 (gboolean, self->periods->len);

  for (guint i = 1; i < self->periods->len; i++)
    {
      KassaBudgetPeriod period = get_period_at (self, i);

      exact_starts[i] =
          i >= self->first_requested || period.last_day >= self->today || period.first_day % 100 == 1;
      for (guint j = 0; j < self->lines->len && !exact_starts[i]; j++)
        exact_starts[i] =
            needs_exact_start (self, self->lines->pdata[j], get_period_at (self, i - 1), period);
    }
  return exact_starts;
}

static void
add_spending (const KassaSpendingSum *sum, gpointer data)
{
  Loader *loader = data;
  KassaBudgetLine *line = ensure_line (loader, sum->category);
  KassaBudgetCell *cell = &line->cells[sum->period_index];
  KassaDate last_day = get_period_at (loader->inputs, sum->period_index).last_day;

  if (kassa_rates_add (loader->rates, &cell->spent, sum->spent, sum->currency, last_day))
    cell->booking_count += sum->count;
  else
    {
      cell->unconverted_count += sum->count;
      if (!line->missing.currency || last_day > line->missing.date)
        line->missing = (KassaMissingRate){ kassa_currency_lookup (sum->currency, NULL), last_day };
    }
  if (sum->is_external)
    kassa_db_add (loader->db, &cell->spent_externally, sum->spent);
}

static void
read_schedules (Loader *loader)
{
  KassaBudgetInputs *inputs = loader->inputs;
  KassaBudgetPeriod last = get_period_at (inputs, inputs->periods->len - 1);
  KassaDate until = last.last_day;

  for (guint i = 0; i < inputs->lines->len; i++)
    if (kassa_budget_policy_find (((KassaBudgetLine *) inputs->lines->pdata[i])->policies, last)->target.kind
        == KASSA_TARGET_SCHEDULE)
      until =
          kassa_month_last_day (kassa_month_add (kassa_date_get_month (last.last_day), BILL_HORIZON_MONTHS));

  inputs->scheduled = kassa_scheduled_amounts_load (loader->db, KASSA_DATE_MIN, until);
  for (guint i = 0; i < inputs->scheduled->len; i++)
    {
      KassaScheduledAmount *scheduled = &g_array_index (inputs->scheduled, KassaScheduledAmount, i);
      KassaBudgetLine *line =
          scheduled->category ? g_hash_table_lookup (loader->lines, &scheduled->category) : NULL;

      scheduled->date = MAX (scheduled->date, inputs->today);
      if (!line)
        continue;

      KassaBudgetCell *cell = find_cell (inputs, line, scheduled->date);
      KassaBill bill = { scheduled->date, -scheduled->amount };
      g_array_append_val (line->bills, bill);
      if (cell)
        kassa_db_add (loader->db, &cell->scheduled, bill.amount);
    }
}

static int
compare_orphaned_last (gconstpointer a, gconstpointer b)
{
  const KassaBudgetLine *first = a, *second = b;

  return first->category.income != second->category.income ? first->category.income - second->category.income
                                                           : first->orphaned - second->orphaned;
}

KassaBudgetInputs *
kassa_budget_inputs_load (KassaDb *db, const KassaBudgetRequest *request, GArray *keys)
{
  KassaBudgetInputs *self = g_new0 (KassaBudgetInputs, 1);
  g_autoptr (KassaBudgetPolicies) policies = kassa_budget_policies_load (db);
  g_autoptr (GHashTable) lines = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GArray) move_ends = g_array_new (FALSE, FALSE, sizeof (MoveEnd));
  g_autoptr (KassaRates) rates = kassa_rates_new (db);
  Loader loader = { db, self, policies, lines, move_ends, rates };
  KassaDate start = kassa_budget_get_options (db).start;

  self->calendar = kassa_budget_load_calendar (db);
  self->today = kassa_date_today ();
  self->start = start ? kassa_calendar_get_period (self->calendar, start).first_day : 0;
  self->periods = g_array_new (FALSE, FALSE, sizeof (KassaBudgetPeriod));
  self->global_policies = kassa_budget_policies_get_history (policies, NULL);
  self->lines = g_ptr_array_new_with_free_func (free_line);
  for (guint i = 0; i < keys->len; i++)
    ensure_line (&loader, g_array_index (keys, KassaKey, i));
  read_amounts (&loader);
  read_moves (&loader);

  list_periods (self, request);
  for (guint i = 0; i < move_ends->len; i++)
    {
      const MoveEnd *end = &g_array_index (move_ends, MoveEnd, i);
      KassaBudgetCell *cell = find_cell (self, end->line, end->date);

      if (cell)
        kassa_db_add (db, &cell->moved, end->amount);
    }

  g_autofree gboolean *exact_starts = list_exact_starts (self);
  kassa_budget_read_spending (db, self->periods, exact_starts, add_spending, &loader);
  if (!request->skip_schedules && get_period_at (self, self->periods->len - 1).last_day >= self->today)
    read_schedules (&loader);
  kassa_categories_sort (self->lines);
  g_ptr_array_sort_values (self->lines, compare_orphaned_last);
  return self;
}
