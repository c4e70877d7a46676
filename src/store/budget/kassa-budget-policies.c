#include "store/budget/kassa-budget-policies.h"

#include "store/book/kassa-book-private.h"
#include "store/budget/kassa-budget-calendar.h"
#include "store/budget/kassa-budget-records.h"

/* The "goal" field of a category has no start date, so only spending this shortly before its date counts as
 * paid. */
#define GOAL_SPENDING_MONTHS 11

struct KassaBudgetPolicies
{
  GPtrArray *records; /* KassaRecord by "from", with the category as it is stored */
  KassaScope scope;
};

static KassaDate
get_from (const KassaRecord *record)
{
  return KASSA_GET (record->fields, budget_policy, from);
}

static int
compare_records (gconstpointer a, gconstpointer b)
{
  return get_from (a) - get_from (b);
}

KassaBudgetPolicies *
kassa_budget_policies_load (KassaDb *db)
{
  KassaBudgetPolicies *self = g_new (KassaBudgetPolicies, 1);
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT id, fields FROM records WHERE type = 'budget_policy' AND deleted = 0 AND scope = ? ORDER BY id",
      DB_INT (kassa_budget_get_scope (db)));

  self->scope = kassa_budget_get_scope (db);
  self->records = g_ptr_array_new_with_free_func ((GDestroyNotify) kassa_record_free);
  while (kassa_query_next (query))
    {
      KassaRecord *record = kassa_record_new (KASSA_RECORD_BUDGET_POLICY, kassa_query_text (query, 0));

      record->fields = kassa_record_parse_column (db, query, 1);
      g_ptr_array_add (self->records, record);
    }
  g_ptr_array_sort_values (self->records, compare_records);
  return self;
}

void
kassa_budget_policies_free (KassaBudgetPolicies *self)
{
  g_ptr_array_unref (self->records);
  g_free (self);
}

static gboolean
has_category (const KassaRecord *record, const char *category)
{
  return g_strcmp0 (KASSA_GET (record->fields, budget_policy, category), category) == 0;
}

static KassaBudgetPolicy
read_initial_policy (JsonObject *category)
{
  JsonObject *goal = KASSA_GET (category, category, goal);
  KassaBudgetPolicy policy = { KASSA_DATE_MIN, KASSA_GET (category, category, rollover) };
  KassaDate date = KASSA_GET (goal, goal, date);

  if (KASSA_GET (goal, goal, amount) > 0)
    policy.target = (KassaTarget){
      .kind = KASSA_TARGET_BY_DATE,
      .amount = KASSA_GET (goal, goal, amount),
      .date = date,
      .spending_from =
          kassa_month_first_day (kassa_month_add (kassa_date_get_month (date), -GOAL_SPENDING_MONTHS)),
    };
  return policy;
}

GArray *
kassa_budget_policies_get_history (KassaBudgetPolicies *self, const KassaRecord *category)
{
  GArray *history = g_array_new (FALSE, FALSE, sizeof (KassaBudgetPolicy));
  KassaBudgetPolicy policy =
      read_initial_policy (category && self->scope == KASSA_SCOPE_HOUSEHOLD ? category->fields : NULL);

  g_array_append_val (history, policy);
  for (guint i = 0; i < self->records->len; i++)
    {
      const KassaRecord *record = self->records->pdata[i];

      if (!has_category (record, category ? category->id.text : NULL))
        continue;

      JsonObject *rollover = KASSA_GET (record->fields, budget_policy, rollover);
      JsonObject *target = KASSA_GET (record->fields, budget_policy, target);

      policy.from = get_from (record);
      if (rollover)
        policy.rollover = KASSA_GET (rollover, rollover, enabled);
      if (target)
        policy.target = kassa_target_from_json (target);
      g_array_append_val (history, policy);
    }
  return history;
}

const KassaBudgetPolicy *
kassa_budget_policy_find (GArray *history, KassaBudgetPeriod period)
{
  guint index = history->len - 1;

  while (index > 0 && g_array_index (history, KassaBudgetPolicy, index).from > period.last_day)
    index--;
  return &g_array_index (history, KassaBudgetPolicy, index);
}

KassaBudgetPolicy
kassa_budget_get_policy (KassaDb *db, const char *category, KassaDate date)
{
  g_autoptr (KassaBudgetPolicies) policies = kassa_budget_policies_load (db);
  g_autoptr (KassaRecord) record = category ? kassa_record_load (db, KASSA_RECORD_CATEGORY, category) : NULL;

  if (category && !record)
    return read_initial_policy (NULL);

  g_autoptr (GArray) history = kassa_budget_policies_get_history (policies, record);
  return *kassa_budget_policy_find (history, kassa_budget_get_period (db, date));
}

KassaBudgetPolicy
kassa_book_get_budget_policy (KassaBook *book, const char *category, KassaDate date)
{
  return kassa_budget_get_policy (kassa_book_get_db (book), category, date);
}

static KassaDate
choose_from (KassaDb *db, const char *category, KassaDate from)
{
  KassaDate first_day = kassa_budget_get_period (db, from ? from : kassa_date_today ()).first_day;
  KassaDate first_entry = from ? from : kassa_budget_get_first_entry_date (db, category);

  return from || (first_entry && first_entry < first_day) ? first_day : KASSA_DATE_MIN;
}

/* Sets `field` from `from` on, and removes it from the later records. It takes `value`. */
static gboolean
write_policy (KassaTransaction *transaction, const char *category, KassaDate from, const char *field,
              JsonObject *value, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaBudgetPolicies) policies = kassa_budget_policies_load (db);
  KassaDate first_day = choose_from (db, category, from);
  KassaId id = kassa_budget_derive_id (db, KASSA_RECORD_BUDGET_POLICY, category, first_day, NULL);
  g_autoptr (JsonObject) derivation =
      kassa_json_new_strings (KASSA_KEY (budget_policy, category), category, NULL);
  g_autoptr (JsonObject) entered = json_object_new ();
  g_autoptr (JsonObject) removal = json_object_new ();

  KASSA_SET (derivation, budget_policy, from, first_day);
  json_object_set_object_member (entered, field, value);
  json_object_set_null_member (removal, field);
  for (guint i = 0; i < policies->records->len; i++)
    {
      const KassaRecord *record = policies->records->pdata[i];

      if (has_category (record, category) && get_from (record) > first_day
          && !kassa_transaction_edit (transaction, record->type, record->id.text, removal, NULL, error))
        return FALSE;
    }
  return kassa_transaction_upsert (transaction, KASSA_RECORD_BUDGET_POLICY, id.text, derivation, entered,
                                   error);
}

gboolean
kassa_budget_set_rollover (KassaTransaction *transaction, const char *category, KassaDate from,
                           gboolean rollover, GError **error)
{
  JsonObject *value = json_object_new ();

  if (rollover)
    KASSA_SET (value, rollover, enabled, TRUE);
  return write_policy (transaction, category, from, KASSA_KEY (budget_policy, rollover), value, error);
}

gboolean
kassa_budget_set_target (KassaTransaction *transaction, const char *category, KassaDate from,
                         const KassaTarget *target, GError **error)
{
  return kassa_target_validate (target, error)
         && write_policy (transaction, category, from, KASSA_KEY (budget_policy, target),
                          kassa_target_to_json (target), error);
}
