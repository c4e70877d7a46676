#include "formats/apps/kassa-migration-data.h"
#include "import/kassa-import-private.h"
#include "model/kassa-error.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/budget/kassa-budget-policies.h"
#include "store/budget/kassa-budget.h"
#include "store/people/kassa-people.h"
#include "store/schedules/kassa-schedules.h"

#include <glib/gi18n.h>

#define KASSA_MIGRATION_FOREACH(Type, item, array)                                                           \
  for (const Type *(item) = (const Type *) (array)->data;                                                    \
       (item) && (item) < (const Type *) (array)->data + (array)->len; (item)++)

static KassaAmount
to_amount (KassaMilli milli, const KassaCurrency *currency)
{
  KassaAmount amount = milli;

  if (!kassa_migration_uses_minor_units (currency))
    kassa_milli_to_amount (milli, currency, &amount);
  return amount;
}

gboolean
kassa_migration_is_outside (const KassaImportAccount *account)
{
  return account->source->migrated && account->source->migrated->outside;
}

void
kassa_migration_choose_outside (KassaDb *db, KassaImportAccount *account)
{
  account->name = g_strdup (_ ("Paid from outside the book"));
  account->currency =
      account->source->currency ? account->source->currency : kassa_settings_get_currency (db);
}

gboolean
kassa_migration_write_people (KassaTransaction *transaction, const KassaImportLine *line, JsonObject *money,
                              GError **error)
{
  const KassaMigratedShares *given = line->source->shares;
  KassaId person;

  if (!given || line->partner)
    return TRUE;
  if (kassa_migration_is_outside (line->account))
    {
      json_object_remove_member (money, KASSA_KEY (money, account));
      if (line->account->currency != kassa_settings_get_currency (kassa_transaction_get_db (transaction)))
        KASSA_SET (money, money, currency, line->account->currency->code);
    }
  if (!kassa_people_add (transaction, given->payer, &person, error))
    return FALSE;
  KASSA_SET (money, money, payer, person.text);
  if (given->n_shares == 0)
    return TRUE;

  JsonArray *shares = json_array_new ();
  KASSA_SET (money, money, shares, shares);
  for (const KassaMigratedShare *share = given->shares; share < given->shares + given->n_shares; share++)
    {
      if (!kassa_people_add (transaction, share->person, &person, error))
        return FALSE;

      JsonObject *fields = kassa_json_new_strings (KASSA_KEY (share, person), person.text, NULL);
      KASSA_SET (fields, money, amount, to_amount (share->amount, line->account->currency));
      if (share->weight)
        KASSA_SET (fields, share, weight, share->weight);
      json_array_add_object_element (shares, fields);
    }
  return TRUE;
}

/* What was deleted by hand stays away, and what an Undo withdrew comes back. */
static gboolean
is_requested (KassaDb *db, KassaRecordType type, const KassaId *id)
{
  g_autoptr (KassaRecord) record = kassa_record_load (db, type, id->text);

  return !record || (record->deleted && kassa_json_get_boolean (record->fields, KASSA_FIELD_WITHDRAWN));
}

static KassaId
derive_schedule_id (const KassaMigratedSchedule *schedule)
{
  return kassa_id_derive ("moved schedule", schedule->key, NULL);
}

/* The nominal dates that the other app has not booked, and that have passed. */
static GArray *
list_missed (const KassaMigratedSchedule *schedule)
{
  GArray *missed = g_array_new (FALSE, FALSE, sizeof (KassaDate));
  KassaDate nominal, today = kassa_date_today ();

  for (int i = 0; (nominal = kassa_recurrence_get_nominal (&schedule->rule, i)) && nominal < today; i++)
    if (nominal >= schedule->next)
      g_array_append_val (missed, nominal);
  return missed;
}

static gboolean
takes_budgets (const KassaMigration *migration, KassaDb *db)
{
  return !migration->currency || migration->currency == kassa_settings_get_currency (db);
}

static const char *
describe_left (KassaSkippedItemKind kind, guint n)
{
  const char *const texts[KASSA_N_SKIPPED_ITEM_KINDS] = {
    [KASSA_SKIPPED_ITEM_VOID] = ngettext ("Not carried over: %u booking that is void or only a reminder",
                                          "Not carried over: %u bookings that are void or only reminders", n),
    [KASSA_SKIPPED_ITEM_ROUNDED] =
        ngettext ("%u amount had more decimals than its currency, and was rounded",
                  "%u amounts had more decimals than their currency, and were rounded", n),
    [KASSA_SKIPPED_ITEM_SECURITIES] = ngettext (
        "Not carried over: the shares and prices of %u security; its account holds what was paid",
        "Not carried over: the shares and prices of %u securities; their accounts hold what was paid", n),
    [KASSA_SKIPPED_ITEM_NO_ACCOUNT] = ngettext ("Not carried over: %u booking that moves no account",
                                                "Not carried over: %u bookings that move no account", n),
    [KASSA_SKIPPED_ITEM_ONE_SIDED] =
        ngettext ("%u transfer has only one side in the file, and is a plain booking",
                  "%u transfers have only one side in the file, and are plain bookings", n),
    [KASSA_SKIPPED_ITEM_TEMPLATE] =
        ngettext ("Not carried over: %u template or schedule that is not running",
                  "Not carried over: %u templates or schedules that are not running", n),
    [KASSA_SKIPPED_ITEM_SCHEDULE] =
        ngettext ("Not carried over: %u schedule with a formula or a rhythm that Kassa does not have",
                  "Not carried over: %u schedules with a formula or a rhythm that Kassa does not have", n),
    [KASSA_SKIPPED_ITEM_RULE] = ngettext (
        "Not carried over: %u rule that is a regular expression, or has a condition or effect that Kassa lacks",
        "Not carried over: %u rules that are regular expressions, or have a condition or effect that Kassa lacks",
        n),
    [KASSA_SKIPPED_ITEM_BUDGET] =
        ngettext ("Not carried over: %u budget that is not for a month’s spending",
                  "Not carried over: %u budgets that are not for a month’s spending", n),
    [KASSA_SKIPPED_ITEM_BUSINESS] =
        ngettext ("Not carried over: %u invoice, customer or other business record",
                  "Not carried over: %u invoices, customers and other business records", n),
    [KASSA_SKIPPED_ITEM_UNAPPROVED] = ngettext ("Not carried over: %u booking that awaits approval",
                                                "Not carried over: %u bookings that await approval", n),
    [KASSA_SKIPPED_ITEM_OTHER_BUDGET] =
        ngettext ("Not carried over: %u alternative budget", "Not carried over: %u alternative budgets", n),
    [KASSA_SKIPPED_ITEM_GOAL] = ngettext ("Not carried over: the target of %u category",
                                          "Not carried over: the targets of %u categories", n),
    [KASSA_SKIPPED_ITEM_HOLDING] =
        ngettext ("Not carried over: the value of %u asset or stock holding",
                  "Not carried over: the values of %u assets or stock holdings", n),
    [KASSA_SKIPPED_ITEM_ATTACHMENT] =
        ngettext ("Not carried over: %u attachment", "Not carried over: %u attachments", n),
    [KASSA_SKIPPED_ITEM_LOAN_INTEREST] = ngettext (
        "The file has no bookings for the interest of %u loan, so its opening balance includes it",
        "The file has no bookings for the interest of %u loans, so their opening balances include it", n),
    [KASSA_SKIPPED_ITEM_STATED_BALANCE] = ngettext (
        "%u balance that the file states differs from the sum of its bookings; Kassa uses the bookings",
        "%u balances that the file states differ from the sums of their bookings; Kassa uses the bookings",
        n),
    [KASSA_SKIPPED_ITEM_UNKNOWN_PAYER] = ngettext (
        "The file does not say who paid %u expense that made no debt; it is booked for the first person",
        "The file does not say who paid %u expenses that made no debt; they are booked for the first person",
        n),
  };

  return texts[kind];
}

static void
add_count (GString *text, const char *format, guint count)
{
  if (count > 0 && text->len > 0)
    g_string_append (text, " · ");
  if (count > 0)
    g_string_append_printf (text, format, count);
}

static char *
describe_carried (const KassaImport *import, KassaDb *db)
{
  const KassaMigration *migration = import->statement->migration;
  g_autoptr (GHashTable) budgeted = g_hash_table_new (g_str_hash, g_str_equal);
  GString *text = g_string_new (NULL);
  guint n = 0;

  for (guint i = 0; i < import->accounts->len; i++)
    n += !kassa_migration_is_outside (import->accounts->pdata[i]);
  add_count (text, ngettext ("%u account", "%u accounts", n), n);
  n = import->statement->categories->len;
  add_count (text, ngettext ("%u category", "%u categories", n), n);
  KASSA_MIGRATION_FOREACH (KassaMigratedBudget, budget, migration->budgets)
    if (budget->assigned != 0 || budget->moved != 0)
      g_hash_table_add (budgeted, (char *) budget->category);
  n = takes_budgets (migration, db) ? g_hash_table_size (budgeted) : 0;
  add_count (text, ngettext ("%u budget", "%u budgets", n), n);
  n = migration->schedules->len;
  add_count (text, ngettext ("%u schedule", "%u schedules", n), n);
  n = migration->rules->len;
  add_count (text, ngettext ("%u rule", "%u rules", n), n);
  return g_string_free (text, text->len == 0);
}

void
kassa_migration_plan (KassaImport *import, KassaDb *db)
{
  const KassaMigration *migration = import->statement->migration;

  if (!migration)
    return;
  import->carried = describe_carried (import, db);
  for (KassaSkippedItemKind kind = 0; kind < KASSA_N_SKIPPED_ITEM_KINDS; kind++)
    if (migration->left[kind] > 0)
      kassa_warn (import->warnings, describe_left (kind, migration->left[kind]), migration->left[kind]);
  if (migration->lacks_openings)
    kassa_warn (import->warnings,
                _ ("The file has no balances; enter each account’s balance after the import"));
  if (migration->budgets->len > 0 && !takes_budgets (migration, db))
    kassa_warn (import->warnings,
                _ ("Not carried over: the budgets, which are in %s while this book is in %s"),
                migration->currency->code, kassa_settings_get_currency (db)->code);

  KASSA_MIGRATION_FOREACH (KassaMigratedSchedule, schedule, migration->schedules)
    {
      KassaId id = derive_schedule_id (schedule);
      g_autoptr (GArray) missed = list_missed (schedule);

      if (is_requested (db, KASSA_RECORD_SCHEDULE, &id))
        import->n_missed += missed->len;
    }
}

/* An opening balance that includes a loan's interest is right as of the last booking. With that date, terms
 * that are entered later add no interest to the earlier payments. */
static KassaDate
get_confirmed_date (const KassaImport *import, const KassaImportAccount *account)
{
  guint line_count = account->source->lines->len;

  return account->source->kind == KASSA_ACCOUNT_LOAN && line_count > 0
                 && import->statement->migration->left[KASSA_SKIPPED_ITEM_LOAN_INTEREST] > 0
             ? account->lines[line_count - 1].source->date
             : account->source->migrated->confirmed;
}

static gboolean
write_account (KassaImport *import, KassaTransaction *transaction, const KassaImportAccount *account,
               GError **error)
{
  const KassaMigratedAccount *migrated = account->source->migrated;
  g_autoptr (KassaAccount) stored =
      kassa_account_load (kassa_transaction_get_db (transaction), account->id.text, error);
  g_autoptr (JsonObject) changes = json_object_new ();
  KassaId owner = { "" };
  KassaAmount amount;

  if (!stored
      || (account->is_new && migrated->owner
          && !kassa_people_add (transaction, migrated->owner, &owner, error)))
    return FALSE;
  if (!kassa_import_to_amount (account, migrated->opening, &amount))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("The opening balance of “%s” has more decimals than %s has"), account->name,
                       account->currency->code);
  if (account->is_new)
    {
      KASSA_SET (changes, account, off_budget, migrated->off_budget);
      KASSA_SET (changes, account, archived, migrated->archived);
      KASSA_SET (changes, account, owner, owner.text);
    }
  if (!stored->number)
    KASSA_SET (changes, account, number, migrated->number);

  if (stored->opening == 0 && !stored->confirmed && (amount != 0 || migrated->confirmed))
    {
      JsonObject *opening = json_object_new ();
      KassaDate confirmed = get_confirmed_date (import, account);

      KASSA_SET (opening, opening, amount, amount);
      if (confirmed)
        KASSA_SET (opening, opening, confirmed, confirmed);
      KASSA_SET (changes, account, opening, opening);
    }
  else if (amount != 0 && stored->opening != amount)
    kassa_warn (import->warnings, _ ("“%s” keeps its own opening balance, which differs from the file’s"),
                account->name);
  return kassa_transaction_edit (transaction, KASSA_RECORD_ACCOUNT, account->id.text, changes, NULL, error);
}

static KassaDate
get_first_date (const KassaImport *import)
{
  KassaDate first = kassa_date_today ();

  for (guint i = 0; i < import->accounts->len; i++)
    {
      const KassaImportAccount *account = import->accounts->pdata[i];

      if (account->source->lines->len > 0)
        first = MIN (first, account->lines[0].source->date);
    }
  return first;
}

/* Categories that have a budget already keep it. */
static gboolean
write_budgets (const KassaImport *import, KassaTransaction *transaction, GError **error)
{
  const KassaMigration *migration = import->statement->migration;
  KassaDb *db = kassa_transaction_get_db (transaction);
  const KassaCurrency *currency = kassa_settings_get_currency (db);
  /* A category that is being filled → the budget whose amount holds. */
  g_autoptr (GHashTable) held = g_hash_table_new (g_str_hash, g_str_equal);
  KassaMonth first = kassa_date_get_month (get_first_date (import));

  KASSA_MIGRATION_FOREACH (KassaMigratedBudget, budget, migration->budgets)
    {
      const KassaMigratedBudget *before = g_hash_table_lookup (held, budget->category);
      KassaBudgetPeriod period = kassa_budget_get_monthly_period (db, budget->month ? budget->month : first);
      KassaAmount moved = to_amount (budget->moved, currency);
      KassaId id;

      if (!kassa_names_ensure (transaction, KASSA_RECORD_CATEGORY, budget->category, NULL, &id, error))
        return FALSE;
      if (!before && ((budget->assigned == 0 && moved == 0) || kassa_budget_has_amounts (db, id.text)))
        continue;
      g_hash_table_insert (held, (char *) budget->category, (gpointer) budget);
      if ((!before && migration->rolls_over
           && !kassa_budget_set_rollover (transaction, id.text, KASSA_DATE_MIN, TRUE, error))
          || ((!before || before->assigned != budget->assigned)
              && !kassa_budget_assign (transaction, id.text, period, to_amount (budget->assigned, currency),
                                       error))
          || (moved != 0
              && !kassa_budget_move (transaction, moved < 0 ? id.text : NULL, moved > 0 ? id.text : NULL,
                                     period, ABS (moved), error)))
        return FALSE;
    }
  return TRUE;
}

static const KassaImportAccount *
find_account (const KassaImport *import, const KassaStatementAccount *source)
{
  guint index;

  return g_ptr_array_find (import->statement->accounts, source, &index) ? import->accounts->pdata[index]
                                                                        : NULL;
}

/* `name` is the file's, or NULL. */
static const char *
find_account_id (const KassaImport *import, const char *name)
{
  for (guint i = 0; name && i < import->accounts->len; i++)
    {
      const KassaImportAccount *account = import->accounts->pdata[i];

      if (g_strcmp0 (account->source->name, name) == 0)
        return account->id.text;
    }
  return NULL;
}

static KassaDraft *
draft_booking (const KassaImport *import, const KassaMigratedSchedule *schedule)
{
  const KassaImportAccount *account = find_account (import, schedule->account);
  const KassaImportAccount *to = find_account (import, schedule->to_account);
  const KassaStatementLine *line = &schedule->line;
  KassaDraft *draft = kassa_draft_new ();

  draft->account = account->id;
  draft->amount = to_amount (line->amount, account->currency);
  draft->payee = g_strdup (line->payee);
  draft->category = g_strdup (line->category);
  draft->tags = g_strdup (line->tags);
  draft->note = g_strdup (line->note);
  for (const KassaStatementPart *part = line->parts; part && part < line->parts + line->n_parts; part++)
    kassa_draft_add_transfer_split (draft, to_amount (part->amount, account->currency),
                                    find_account_id (import, part->transfer_account), part->category,
                                    part->note);
  if (!to)
    return draft;

  KassaAmount other =
      to->currency == account->currency ? -draft->amount : to_amount (schedule->to_amount, to->currency);
  gboolean leaves = draft->amount <= 0;
  draft->account = leaves ? account->id : to->id;
  draft->to_account = leaves ? to->id : account->id;
  draft->to_amount = ABS (leaves ? other : draft->amount);
  draft->amount = -ABS (leaves ? draft->amount : other);
  return draft;
}

static gboolean
write_schedule (const KassaImport *import, KassaTransaction *transaction,
                const KassaMigratedSchedule *schedule, GError **error)
{
  KassaId id = derive_schedule_id (schedule);

  if (!is_requested (kassa_transaction_get_db (transaction), KASSA_RECORD_SCHEDULE, &id))
    return TRUE;

  g_autoptr (KassaDraft) draft = draft_booking (import, schedule);
  g_autoptr (GArray) missed = list_missed (schedule);
  g_autoptr (JsonObject) fields = json_object_new ();
  JsonObject *rule = kassa_recurrence_to_json (&schedule->rule);

  KASSA_SET (rule, recurrence, since, MAX (schedule->next, kassa_date_today ()));
  KASSA_SET (fields, schedule, rule, rule);
  /* One that was left to lapse in the other app asks before each booking. */
  KASSA_SET (fields, schedule, automatic, schedule->automatic && (missed->len == 0 || import->catch_up));
  KASSA_SET (fields, schedule, usual_shares, TRUE);
  if (!kassa_draft_write_template (transaction, draft, fields, error)
      || !kassa_transaction_upsert (transaction, KASSA_RECORD_SCHEDULE, id.text, fields, fields, error))
    return FALSE;
  for (guint i = 0; import->catch_up && i < missed->len; i++)
    {
      g_autoptr (GError) failure = NULL;

      if (!g_cancellable_set_error_if_cancelled (import->cancellable, &failure))
        kassa_occurrence_post (transaction, id.text, g_array_index (missed, KassaDate, i), NULL, &failure);
      if (failure && !g_error_matches (failure, KASSA_ERROR, KASSA_ERROR_EXISTS))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
write_rule (const KassaImport *import, KassaTransaction *transaction, const KassaMigratedRule *migrated,
            GHashTable *id_counts, GError **error)
{
  const KassaMigration *migration = import->statement->migration;
  const KassaImportAccount *account = find_account (import, migrated->if_account);
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRule) rule = kassa_rule_new ();
  g_autofree char *amount = kassa_milli_to_string (migrated->if_amount, NULL);

  rule->id = kassa_id_derive ("moved rule", migrated->if_payee ? "payee" : "text",
                              migrated->if_payee ? migrated->if_payee : migrated->if_text, amount, NULL);

  /* Rules with the same text can differ in their account or their effects. */
  guint earlier_count = GPOINTER_TO_UINT (g_hash_table_lookup (id_counts, rule->id.text));
  g_autofree char *suffix = g_strdup_printf ("%u", earlier_count);
  g_hash_table_insert (id_counts, g_strdup (rule->id.text), GUINT_TO_POINTER (earlier_count + 1));
  if (earlier_count > 0)
    rule->id = kassa_id_derive ("moved rule", rule->id.text, suffix, NULL);

  if (account)
    rule->if_account = account->id;
  rule->if_payee = g_strdup (migrated->if_payee);
  rule->if_text = g_strdup (migrated->if_text);
  rule->currency = migration->currency ? migration->currency : kassa_settings_get_currency (db);
  rule->least = rule->most = ABS (to_amount (migrated->if_amount, rule->currency));
  if (migrated->if_amount != 0)
    rule->direction = migrated->if_amount > 0 ? KASSA_DIRECTION_IN : KASSA_DIRECTION_OUT;
  rule->payee = g_strdup (migrated->payee);
  rule->category = g_strdup (migrated->category);
  rule->tags = g_strdup (migrated->tags);
  return !is_requested (db, KASSA_RECORD_RULE, &rule->id) || kassa_rule_save (transaction, rule, error);
}

/* Only those to or from the book's currency are of use. */
static gboolean
write_rate (KassaTransaction *transaction, const KassaMigratedRate *migrated, KassaDate first, GError **error)
{
  const KassaCurrency *own = kassa_settings_get_currency (kassa_transaction_get_db (transaction));
  const KassaCurrency *foreign = migrated->in == own ? migrated->of : migrated->in;
  KassaFraction value = migrated->value;

  if ((migrated->in == own) == (migrated->of == own) || value.numerator <= 0)
    return TRUE;

  KassaRate rate = migrated->in == own ? (KassaRate){ value.denominator, value.numerator }
                                       : (KassaRate){ value.numerator, value.denominator };
  g_autofree char *text = kassa_rate_to_string (rate, own, own);
  return !kassa_rate_parse (text, foreign, own, &rate, NULL)
         || kassa_rates_enter (transaction, foreign, migrated->date ? migrated->date : first, text, error);
}

static gboolean
write_settlement (KassaTransaction *transaction, const KassaMigratedSettlement *migrated, GError **error)
{
  KassaId id = kassa_id_from_string (migrated->id), from, to;

  if (!is_requested (kassa_transaction_get_db (transaction), KASSA_RECORD_SETTLEMENT, &id))
    return TRUE;
  if (!kassa_people_add (transaction, migrated->from, &from, error)
      || !kassa_people_add (transaction, migrated->to, &to, error))
    return FALSE;

  g_autoptr (JsonObject) fields =
      kassa_json_new_strings (KASSA_KEY (settlement, from), from.text, KASSA_KEY (settlement, to), to.text,
                              KASSA_KEY (settlement, currency), migrated->currency->code, NULL);
  KASSA_SET (fields, settlement, date, migrated->date);
  KASSA_SET (fields, settlement, amount, to_amount (migrated->amount, migrated->currency));
  return kassa_transaction_upsert (transaction, KASSA_RECORD_SETTLEMENT, id.text, fields, NULL, error);
}

gboolean
kassa_migration_write (KassaImport *import, KassaTransaction *transaction, GError **error)
{
  const KassaMigration *migration = import->statement->migration;

  if (!migration)
    return TRUE;
  for (guint i = 0; i < import->accounts->len; i++)
    {
      const KassaImportAccount *account = import->accounts->pdata[i];

      if (account->source->migrated && !kassa_migration_is_outside (account)
          && !write_account (import, transaction, account, error))
        return FALSE;
    }

  KassaDate first = get_first_date (import);
  g_autoptr (GHashTable) rule_id_counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  KASSA_MIGRATION_FOREACH (KassaMigratedRate, rate, migration->rates)
    if (!write_rate (transaction, rate, first, error))
      return FALSE;
  KASSA_MIGRATION_FOREACH (KassaMigratedRule, rule, migration->rules)
    if (!write_rule (import, transaction, rule, rule_id_counts, error))
      return FALSE;
  KASSA_MIGRATION_FOREACH (KassaMigratedSchedule, schedule, migration->schedules)
    if (!write_schedule (import, transaction, schedule, error))
      return FALSE;
  KASSA_MIGRATION_FOREACH (KassaMigratedSettlement, settlement, migration->settlements)
    if (!write_settlement (transaction, settlement, error))
      return FALSE;
  return !takes_budgets (migration, kassa_transaction_get_db (transaction))
         || write_budgets (import, transaction, error);
}
