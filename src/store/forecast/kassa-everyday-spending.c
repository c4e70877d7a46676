#include "store/forecast/kassa-everyday-spending.h"

#include "store/book/kassa-view.h"
#include "store/bookings/kassa-posting-scan.h"
#include "store/budget/kassa-budget-allowances.h"
#include "store/schedules/kassa-scheduled-amounts.h"

#define HABIT_DAYS 92
/* An amount that is large enough to give an exchange rate precisely. */
#define RATE_PROBE 1000000000

/* How the categories' spending is divided among the accounts. Each array has an element for each account. */
typedef struct
{
  guint account_count;
  KassaRate *rates;        /* from the book's currency into the account's; zeros for one that pays nothing */
  GHashTable *by_category; /* KassaKey → KassaAmount[], in the book's currency */
  guint default_index;     /* of the account that pays for a category without recent bookings */
} Habits;

static void
read_rates (KassaDb *db, const GPtrArray *accounts, KassaDate today, Habits *habits)
{
  g_autoptr (KassaRates) rates = kassa_rates_new (db);

  for (guint i = 0; i < accounts->len; i++)
    {
      const KassaAccount *account = accounts->pdata[i];
      KassaAmount converted = 0;

      if (!account->off_budget
          && kassa_rates_add (rates, &converted, RATE_PROBE, account->currency->code, today) && converted > 0)
        habits->rates[i] = (KassaRate){ converted, RATE_PROBE };
    }
}

static void
add_spending (KassaPostingScan *scan, const KassaPackedPosting *posting, guint account_index, Habits *habits)
{
  KassaPackedItem whole;
  const KassaPackedItem *parts;
  guint part_count = kassa_posting_block_get_parts (scan->block, posting, &whole, &parts);

  for (const KassaPackedItem *part = parts; part < parts + part_count; part++)
    {
      if (part->amount >= 0 || !kassa_posting_scan_is_in_budget (scan, posting, part))
        continue;

      const KassaKey *category = &scan->block->keys[part->key];
      KassaAmount *weights = g_hash_table_lookup (habits->by_category, category);

      if (!weights)
        g_hash_table_insert (habits->by_category, g_memdup2 (category, sizeof *category),
                             weights = g_new0 (KassaAmount, habits->account_count));
      kassa_db_add (scan->db, &weights[account_index], -part->amount);
    }
}

/* Fills `by_category`, in each account's currency. */
static void
read_spending (KassaDb *db, const GPtrArray *accounts, KassaDate today, Habits *habits)
{
  g_autofree KassaKey *keys = g_new (KassaKey, accounts->len);
  g_autoptr (KassaPostingScan) scan = kassa_posting_scan_new (
      db, &(KassaFilter){ .from = kassa_date_add_days (today, -HABIT_DAYS), .to = today });

  for (guint i = 0; i < accounts->len; i++)
    keys[i] = kassa_id_get_key (((const KassaAccount *) accounts->pdata[i])->id.text);
  while (kassa_posting_scan_read_next_month (scan))
    for (guint match = 0; match < scan->match_count; match++)
      {
        const KassaPackedPosting *posting = &scan->block->postings[scan->matches[match]];

        for (guint i = 0; i < accounts->len; i++)
          if (keys[i] == scan->block->keys[posting->account] && habits->rates[i].own)
            add_spending (scan, posting, i, habits);
      }
}

/* The default is the account that spent the most, or else the bank account that holds the most. */
static void
read_weights (KassaDb *db, const GPtrArray *accounts, KassaDate today, Habits *habits)
{
  g_autofree KassaAmount *totals = g_new0 (KassaAmount, accounts->len);
  GHashTableIter iter;

  read_spending (db, accounts, today, habits);
  g_hash_table_iter_init (&iter, habits->by_category);
  for (gpointer value; g_hash_table_iter_next (&iter, NULL, &value);)
    for (guint i = 0; i < accounts->len; i++)
      {
        KassaAmount *weight = (KassaAmount *) value + i;

        if (*weight != 0
            && !kassa_rate_convert ((KassaRate){ habits->rates[i].own, habits->rates[i].foreign }, *weight,
                                    weight, NULL))
          *weight = 0;
        kassa_db_add (db, &totals[i], *weight);
      }

  habits->default_index = accounts->len;
  for (guint i = 0; i < accounts->len; i++)
    {
      guint best = habits->default_index;
      const KassaAccount *account = accounts->pdata[i];

      if (habits->rates[i].own
          && (best == accounts->len || totals[i] > totals[best]
              || (totals[i] == totals[best] && account->kind == KASSA_ACCOUNT_BANK
                  && account->balance_today > ((const KassaAccount *) accounts->pdata[best])->balance_today)))
        habits->default_index = i;
    }
}

/* The spending of all categories in one period. */
typedef struct
{
  KassaDate first_day, last_day;
  KassaAmount amounts[]; /* by account, in the book's currency */
} PeriodSpending;

static void
divide_allowance (KassaDb *db, const Habits *habits, const KassaAllowance *allowance, KassaAmount *amounts)
{
  const KassaAmount *weights = g_hash_table_lookup (habits->by_category, &allowance->category);
  KassaAmount weight_sum = 0, remaining = allowance->amount;

  for (guint i = 0; weights && i < habits->account_count; i++)
    weight_sum += weights[i];
  if (weight_sum == 0)
    kassa_db_add (db, &amounts[habits->default_index], remaining);
  /* Each account takes its part of what the earlier ones left, so the parts add up. */
  for (guint i = 0; weight_sum > 0; i++)
    if (weights[i] > 0)
      {
        KassaAmount part = 0;

        kassa_rate_convert ((KassaRate){ weight_sum, weights[i] }, remaining, &part, NULL);
        kassa_db_add (db, &amounts[i], part);
        remaining -= part;
        weight_sum -= weights[i];
      }
}

static void
apply_spending (const Habits *habits, const PeriodSpending *spending, const GPtrArray *projections)
{
  KassaDaySpan span =
      kassa_projection_get_span (projections->pdata[0], spending->first_day, spending->last_day);

  for (guint i = 0; i < habits->account_count; i++)
    if (spending->amounts[i] != 0)
      {
        KassaProjection *projection = projections->pdata[i];
        KassaAmount amount = 0;

        projection->overflowed |= !kassa_rate_convert (habits->rates[i], spending->amounts[i], &amount, NULL);
        kassa_projection_add_evenly (projection, span, -amount);
      }
}

static void
apply_allowances (KassaDb *db, const Habits *habits, const GArray *allowances, const GPtrArray *projections)
{
  g_autoptr (GHashTable) by_first_day = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  GHashTableIter iter;

  for (guint i = 0; i < allowances->len; i++)
    {
      const KassaAllowance *allowance = &g_array_index (allowances, KassaAllowance, i);
      PeriodSpending *spending = g_hash_table_lookup (by_first_day, GINT_TO_POINTER (allowance->first_day));

      if (!spending)
        {
          spending = g_malloc0 (sizeof *spending + habits->account_count * sizeof (KassaAmount));
          spending->first_day = allowance->first_day;
          spending->last_day = allowance->last_day;
          g_hash_table_insert (by_first_day, GINT_TO_POINTER (allowance->first_day), spending);
        }
      if (allowance->amount > 0)
        divide_allowance (db, habits, allowance, spending->amounts);
    }
  g_hash_table_iter_init (&iter, by_first_day);
  for (gpointer spending; g_hash_table_iter_next (&iter, NULL, &spending);)
    apply_spending (habits, spending, projections);
}

/* Applies the budget of `view` to `accounts`, which are that view's. */
static void
apply_budget (KassaDb *db, KassaView view, const GPtrArray *plans, const GPtrArray *accounts,
              const GPtrArray *projections)
{
  KASSA_HOLD_VIEW (db, view);
  const KassaProjection *projection = projections->pdata[0];
  KassaDate today = projection->first_day,
            until = kassa_date_add_days (today, projection->day_count + KASSA_BILL_LOOKAHEAD_DAYS);
  g_autoptr (GArray) allowances = kassa_budget_load_allowances (db, today, until);

  if (allowances->len == 0)
    return;

  g_autoptr (GArray) bills = kassa_schedule_plans_list_amounts (db, plans, 0);
  g_autofree KassaRate *rates = g_new0 (KassaRate, accounts->len);
  g_autoptr (GHashTable) by_category = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
  Habits habits = { accounts->len, rates, by_category };

  read_rates (db, accounts, today, &habits);
  read_weights (db, accounts, today, &habits);
  kassa_allowances_deduct_bills (allowances, bills);
  if (habits.default_index < accounts->len)
    apply_allowances (db, &habits, allowances, projections);
}

static gboolean
uses_any_account (const KassaSchedulePlan *plan, const GPtrArray *accounts)
{
  KassaBooking booking = kassa_booking_view (plan->record->fields);

  for (guint i = 0; i < accounts->len; i++)
    if (kassa_booking_find_side (&booking, ((const KassaAccount *) accounts->pdata[i])->id.text) >= 0)
      return TRUE;
  return FALSE;
}

void
kassa_everyday_spending_apply (KassaDb *db, const GPtrArray *plans, const GPtrArray *accounts,
                               const GPtrArray *projections)
{
  for (KassaView view = KASSA_VIEW_HOUSEHOLD; view <= KASSA_VIEW_MINE; view++)
    {
      g_autoptr (GPtrArray) view_plans = g_ptr_array_new ();
      g_autoptr (GPtrArray) view_accounts = g_ptr_array_new ();
      g_autoptr (GPtrArray) view_projections = g_ptr_array_new ();

      for (guint i = 0; i < accounts->len; i++)
        if (((const KassaAccount *) accounts->pdata[i])->scope == kassa_view_get_scope (view))
          {
            g_ptr_array_add (view_accounts, accounts->pdata[i]);
            g_ptr_array_add (view_projections, projections->pdata[i]);
          }
      for (guint i = 0; i < plans->len; i++)
        {
          const KassaSchedulePlan *plan = plans->pdata[i];
          gboolean is_paid_by_person = !kassa_booking_view (plan->record->fields).sides[0].account;

          if (is_paid_by_person ? view == KASSA_VIEW_HOUSEHOLD : uses_any_account (plan, view_accounts))
            g_ptr_array_add (view_plans, plans->pdata[i]);
        }
      if (view_accounts->len > 0)
        apply_budget (db, view, view_plans, view_accounts, view_projections);
    }
}
