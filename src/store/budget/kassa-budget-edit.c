#include "model/kassa-error.h"
#include "store/book/kassa-aliases.h"
#include "store/budget/kassa-budget-records.h"
#include "store/budget/kassa-budget.h"

#include <glib/gi18n.h>

/* After a change of calendar, several amounts can be dated in one period. The written one replaces the
 * others. */
static gboolean
write_amount (KassaTransaction *transaction, const char *category, KassaBudgetPeriod period,
              KassaAmount amount, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GArray) existing = kassa_budget_amounts_load (db, category, period.first_day, period.last_day);
  g_autofree char *length =
      g_strdup_printf ("%d %s", period.length.every, kassa_unit_names[period.length.unit]);
  g_autoptr (JsonObject) derivation = json_object_new ();
  g_autoptr (JsonObject) entered = json_object_new ();
  g_autoptr (JsonObject) removal = json_object_new ();

  KASSA_SET (derivation, budget, category, category);
  kassa_budget_set_period_fields (db, derivation, period);
  KASSA_SET (entered, budget, amount, amount);
  KASSA_UNSET (removal, budget, amount);

  KassaId id =
      kassa_budget_derive_id (db, KASSA_RECORD_BUDGET, category, KASSA_GET (derivation, budget, period),
                              KASSA_GET (derivation, budget, length) ? length : NULL);
  for (guint i = 0; i < existing->len; i++)
    {
      const char *other = g_array_index (existing, KassaBudgetAmount, i).id.text;

      if (!g_str_equal (other, id.text)
          && !kassa_transaction_edit (transaction, KASSA_RECORD_BUDGET, other, removal, NULL, error))
        return FALSE;
    }
  return kassa_transaction_upsert (transaction, KASSA_RECORD_BUDGET, id.text, derivation, entered, error);
}

/* The amount of one category in `period`, without those of its aliases. */
static KassaAmount
get_own_amount (KassaDb *db, const char *category, KassaBudgetPeriod period)
{
  g_autoptr (GArray) amounts = kassa_budget_amounts_load (db, category, KASSA_DATE_MIN, period.last_day);

  return amounts->len > 0 ? kassa_budget_amount_get_for_period (
                                &g_array_index (amounts, KassaBudgetAmount, amounts->len - 1), period)
                          : 0;
}

/* The date of the first amount after `period` of any of the KassaId in `members`, or 0. */
static KassaDate
find_next_amount_date (KassaDb *db, GArray *members, KassaBudgetPeriod period)
{
  KassaDate next = 0;

  for (guint i = 0; i < members->len && period.last_day < KASSA_DATE_MAX; i++)
    {
      g_autoptr (GArray) later =
          kassa_budget_amounts_load (db, g_array_index (members, KassaId, i).text,
                                     kassa_date_add_days (period.last_day, 1), next ? next : KASSA_DATE_MAX);

      if (later->len > 0)
        next = g_array_index (later, KassaBudgetAmount, 0).date;
    }
  return next;
}

/* The next period in which an alias has an amount keeps its sum, so each member's part of it is pinned. */
static gboolean
clear_aliases (KassaTransaction *transaction, const char *category, KassaBudgetPeriod period, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GArray) members = kassa_aliases_list_members (db, category);

  if (members->len == 1)
    return TRUE;

  KassaDate next_date = find_next_amount_date (db, members, period);
  KassaBudgetPeriod next = next_date ? kassa_budget_get_period (db, next_date) : period;

  for (guint i = 0; i < members->len; i++)
    {
      const char *member = g_array_index (members, KassaId, i).text;

      if ((next_date && !write_amount (transaction, member, next, get_own_amount (db, member, next), error))
          || (i > 0 && get_own_amount (db, member, period) != 0
              && !write_amount (transaction, member, period, 0, error)))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_budget_assign (KassaTransaction *transaction, const char *category, KassaBudgetPeriod period,
                     KassaAmount amount, GError **error)
{
  KassaId root = kassa_aliases_resolve (kassa_transaction_get_db (transaction), category);

  if (amount < 0)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A budget cannot be negative"));
  return clear_aliases (transaction, root.text, period, error)
         && write_amount (transaction, root.text, period, amount, error);
}

gboolean
kassa_budget_move (KassaTransaction *transaction, const char *from, const char *to, KassaBudgetPeriod period,
                   KassaAmount amount, GError **error)
{
  g_autoptr (JsonObject) fields = json_object_new ();

  if (amount <= 0 || kassa_id_get_key (from) == kassa_id_get_key (to))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Move a positive amount from one category to another"));
  kassa_budget_set_period_fields (kassa_transaction_get_db (transaction), fields, period);
  KASSA_SET (fields, budget_move, from, from);
  KASSA_SET (fields, budget_move, to, to);
  KASSA_SET (fields, budget_move, amount, amount);
  return kassa_transaction_create (transaction, KASSA_RECORD_BUDGET_MOVE, kassa_id_new ().text, fields,
                                   error);
}
