#include "formats/apps/kassa-journal.h"

#include "formats/apps/kassa-transfer-parts.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

/* How the names of the account for opening balances start, in files from before it had a mark of its own. */
static const char *const opening_names[] = { "opening bal",
                                             "anfangsbest",
                                             "eroffnungs",
                                             "soldes initiaux",
                                             "saldos iniciales",
                                             "saldo inicial",
                                             "saldos iniciais",
                                             "bilanci d'apertura",
                                             "openingsbalans",
                                             "beginsaldo",
                                             NULL };

void
kassa_journal_init (KassaJournal *self, KassaStatement *statement)
{
  *self = (KassaJournal){
    .statement = statement,
    .migration = kassa_migration_begin (statement),
    .accounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .account_list = g_ptr_array_new_with_free_func (g_free),
    .expense_keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .currency_counts = g_hash_table_new (NULL, NULL),
    .budget_months = g_hash_table_new (NULL, NULL),
  };
}

void
kassa_journal_clear (KassaJournal *self)
{
  g_hash_table_unref (self->accounts);
  g_ptr_array_unref (self->account_list);
  g_hash_table_unref (self->expense_keys);
  g_hash_table_unref (self->currency_counts);
  g_hash_table_unref (self->budget_months);
}

const KassaJournalType *
kassa_journal_find_type (const KassaJournalType *types, const char *name)
{
  while (types->name && g_strcmp0 (types->name, name) != 0)
    types++;
  return types;
}

static gboolean
is_opening_name (const char *name)
{
  g_autofree char *folded = kassa_text_fold_for_search (name);

  for (const char *const *prefix = opening_names; *prefix; prefix++)
    if (g_str_has_prefix (folded, *prefix))
      return TRUE;
  return FALSE;
}

KassaJournalAccount *
kassa_journal_add_account (KassaJournal *self, const char *id, const KassaJournalAccount *account,
                           gboolean is_equity, gboolean holds_openings)
{
  KassaJournalAccount *copy = g_memdup2 (account, sizeof *account);

  copy->role = is_equity && (holds_openings || is_opening_name (account->name)) ? KASSA_JOURNAL_OPENING
                                                                                : account->type->role;
  g_ptr_array_add (self->account_list, copy);
  if (id)
    g_hash_table_insert (self->accounts, g_strdup (id), copy);
  return copy;
}

KassaJournalAccount *
kassa_journal_find_account (const KassaJournal *self, const char *id)
{
  return id ? g_hash_table_lookup (self->accounts, id) : NULL;
}

/* The top of the tree, such as “Expenses”, groups nothing. */
static const char *
get_group (const KassaJournalAccount *account)
{
  if (account->parent && account->parent->parent)
    return account->parent->name;
  return account->parent && account->has_children ? account->name : NULL;
}

static char *
dup_category_key (const KassaJournalAccount *account)
{
  g_autofree char *group = kassa_text_fold (get_group (account)), *name = kassa_text_fold (account->name);

  return g_strjoin ("\n", group, name, NULL);
}

void
kassa_journal_link_accounts (KassaJournal *self)
{
  for (guint i = 0; i < self->account_list->len; i++)
    {
      KassaJournalAccount *account = self->account_list->pdata[i];
      KassaJournalAccount *parent = kassa_journal_find_account (self, account->parent_id);

      if (parent && parent->role != KASSA_JOURNAL_IGNORED)
        (account->parent = parent)->has_children = TRUE;
    }
  for (guint i = 0; i < self->account_list->len; i++)
    {
      const KassaJournalAccount *account = self->account_list->pdata[i];

      if (account->role >= KASSA_JOURNAL_SPENDING)
        kassa_migration_declare_category (self->statement, get_group (account), account->name);
      if (account->role == KASSA_JOURNAL_SPENDING)
        g_hash_table_add (self->expense_keys, dup_category_key (account));
    }
}

KassaStatementAccount *
kassa_journal_use_account (KassaJournal *self, KassaJournalAccount *account, const KassaCurrency *currency)
{
  if (account->account)
    return account->account;

  KassaStatementAccount *added = account->account = kassa_migration_add_account (
      self->statement, account->name, account->parent ? account->parent->name : NULL, account->number);
  added->kind = account->type->kind;
  added->currency = account->currency ? account->currency : currency;
  added->migrated->off_budget = account->type->off_budget;
  added->migrated->archived = account->hidden;
  self->migration->left[KASSA_SKIPPED_ITEM_SECURITIES] += !account->currency;
  return added;
}

const char *
kassa_journal_use_category (KassaJournal *self, KassaJournalAccount *account)
{
  gboolean income = account->role != KASSA_JOURNAL_SPENDING;

  if (account->category || !account->name)
    return account->category;

  /* A book may have “Expenses:Interest” beside “Income:Interest”, with no group to tell them apart. */
  g_autofree char *key = dup_category_key (account);
  g_autofree char *name =
      income && g_hash_table_contains (self->expense_keys, key)
          /* Translators: %s is a category that a file has for both spending and income. */
          ? g_strdup_printf (_ ("%s (income)"), account->name)
          : g_strdup (account->name);
  return account->category =
             kassa_migration_use_category (self->statement, get_group (account), name, income);
}

void
kassa_journal_add_schedules (KassaJournal *self, KassaMigratedSchedule schedule, const char *id, int variant,
                             GArray *template_lines)
{
  for (guint i = 0; i < template_lines->len; i++)
    {
      const KassaJournalLine *line = &g_array_index (template_lines, KassaJournalLine, i);
      const KassaJournalLine *other = line->line.booking ? line + 1 : NULL;
      g_autofree char *key = g_strdup_printf ("%d %u %s", variant, i, id);

      schedule.key = kassa_statement_keep (self->statement, key, KASSA_MAX_TEXT_LENGTH);
      schedule.account = line->account;
      schedule.line = line->line;
      schedule.to_account = other ? other->account : NULL;
      schedule.to_amount = other ? other->line.amount : 0;
      g_array_append_val (self->migration->schedules, schedule);
      i += other != NULL;
    }
}

gboolean
kassa_journal_claim_months (KassaJournal *self, KassaMonth first, int month_count)
{
  for (int i = 0; i < month_count; i++)
    if (g_hash_table_contains (self->budget_months, GINT_TO_POINTER (kassa_month_add (first, i))))
      {
        self->migration->left[KASSA_SKIPPED_ITEM_OTHER_BUDGET]++;
        return FALSE;
      }
  for (int i = 0; i < month_count; i++)
    g_hash_table_add (self->budget_months, GINT_TO_POINTER (kassa_month_add (first, i)));
  return TRUE;
}

static int
compare_months (gconstpointer a, gconstpointer b)
{
  return ((const KassaMigratedBudget *) a)->month - ((const KassaMigratedBudget *) b)->month;
}

static const KassaCurrency *
find_commonest_currency (const KassaJournal *self)
{
  const KassaCurrency *commonest = NULL;
  GHashTableIter iter;
  gpointer currency, count;
  guint max_count = 0;

  for (g_hash_table_iter_init (&iter, self->currency_counts);
       g_hash_table_iter_next (&iter, &currency, &count);)
    if (GPOINTER_TO_UINT (count) > max_count)
      {
        max_count = GPOINTER_TO_UINT (count);
        commonest = currency;
      }
  return commonest;
}

void
kassa_journal_finish (KassaJournal *self)
{
  for (guint i = 0; i < self->account_list->len; i++)
    {
      KassaJournalAccount *account = self->account_list->pdata[i];

      if (account->has_children || account->placeholder || account->hidden || !account->parent)
        continue;
      if (account->role == KASSA_JOURNAL_MONEY && account->currency)
        kassa_journal_use_account (self, account, NULL);
      else if (account->role == KASSA_JOURNAL_SPENDING || account->role == KASSA_JOURNAL_INCOME)
        kassa_journal_use_category (self, account);
    }
  if (!self->migration->currency)
    self->migration->currency = find_commonest_currency (self);
  kassa_transfer_parts_merge (self->statement);
  g_array_sort (self->migration->budgets, compare_months);
}
