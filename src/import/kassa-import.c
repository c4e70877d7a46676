#include "formats/apps/kassa-migration-data.h"
#include "import/kassa-import-private.h"
#include "model/kassa-account-number.h"
#include "model/kassa-error.h"
#include "store/book/kassa-sync-state.h"
#include "store/matching/kassa-matching.h"
#include "store/schedules/kassa-schedules-match.h"

#include <glib/gi18n.h>

static void
account_free (gpointer data)
{
  KassaImportAccount *account = data;

  g_free (account->name);
  g_hash_table_unref (account->payee_ids);
  g_free (account->lines);
  g_free (account);
}

KassaImport *
kassa_import_new (KassaStatement *statement)
{
  KassaImport *self = g_new0 (KassaImport, 1);

  self->statement = kassa_statement_ref (statement);
  self->accounts = g_ptr_array_new_with_free_func (account_free);
  self->transfers = g_ptr_array_new_with_free_func (g_free);
  self->payee_names = g_string_chunk_new (4096);
  self->warnings = g_ptr_array_copy (statement->warnings, (GCopyFunc) (GCallback) g_strdup, NULL);
  return self;
}

void
kassa_import_free (KassaImport *self)
{
  g_ptr_array_unref (self->accounts);
  g_ptr_array_unref (self->transfers);
  g_clear_pointer (&self->peers, g_ptr_array_unref);
  g_clear_pointer (&self->declined, g_hash_table_unref);
  g_clear_pointer (&self->splits, g_hash_table_unref);
  g_ptr_array_unref (self->warnings);
  kassa_statement_unref (self->statement);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->matcher, kassa_matcher_free);
  g_clear_pointer (&self->rules, kassa_rule_engine_free);
  g_string_chunk_free (self->payee_names);
  g_free (self->account);
  g_free (self->file_name);
  g_free (self->carried);
  g_free (self);
}

const char *
kassa_outcome_describe (KassaOutcome outcome)
{
  static const char *const outcomes[KASSA_N_OUTCOMES] = {
    [KASSA_OUTCOME_ADDED] = N_ ("New"),
    [KASSA_OUTCOME_MATCHED] = N_ ("Matched with a booking that you have"),
    [KASSA_OUTCOME_KNOWN] = N_ ("Already imported"),
    [KASSA_OUTCOME_REWORDED] = N_ ("Already imported, with other text"),
    [KASSA_OUTCOME_DELETED] = N_ ("Imported before and deleted"),
    [KASSA_OUTCOME_CORRECTION] = N_ ("Corrects an earlier line"),
    [KASSA_OUTCOME_SUPERSEDED] = N_ ("Already corrected by the bank"),
  };

  return _ (outcomes[outcome]);
}

gboolean
kassa_import_is_from_bank (const KassaImport *self, const KassaImportLine *line)
{
  return line->source->cleared && (!self->statement->is_book || line->source->text);
}

gboolean
kassa_import_to_amount (const KassaImportAccount *account, KassaMilli milli, KassaAmount *amount)
{
  *amount = milli;
  return (account->source->migrated && kassa_migration_uses_minor_units (account->source->currency))
         || kassa_milli_to_amount (milli, account->currency, amount);
}

static gboolean
prepare_lines (KassaImportAccount *account, GError **error)
{
  GArray *sources = account->source->lines;

  account->lines = g_new0 (KassaImportLine, sources->len);
  for (guint i = 0; i < sources->len; i++)
    {
      const KassaStatementLine *source = &g_array_index (sources, KassaStatementLine, i);
      KassaImportLine *line = &account->lines[i];

      line->source = source;
      line->account = account;
      /* Small numbers, the same on every device, which come before those of typed bookings. */
      line->position = i > 0 && source[-1].date == source->date ? line[-1].position + 1 : 1;
      if (!kassa_import_to_amount (account, source->amount, &line->amount))
        {
          g_autofree char *text = kassa_milli_to_string (source->amount, NULL);

          return kassa_fail (error, KASSA_ERROR_INVALID,
                             _ ("Line %u: the amount %s has more decimals than %s has"), source->line, text,
                             account->currency->code);
        }
      if (ABS (line->amount) > KASSA_AMOUNT_MAX)
        return kassa_fail (error, KASSA_ERROR_LIMIT,
                           _ ("Line %u: the amount is too large; the limit is 15 digits"), source->line);
    }
  return TRUE;
}

static gboolean
can_be_transfer (const KassaImportLine *a, const KassaImportLine *b)
{
  if (a->partner || a->account == b->account || a->source->parts || b->source->parts)
    return FALSE;
  return a->account->currency == b->account->currency
             ? a->amount == -b->amount
             : MIN (a->amount, b->amount) <= 0 && MAX (a->amount, b->amount) >= 0;
}

static void
pair_transfers (KassaImport *self)
{
  g_autoptr (GHashTable) by_booking = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < self->accounts->len; i++)
    KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) self->accounts->pdata[i])
      {
        KassaImportLine *first =
            line->source->booking ? g_hash_table_lookup (by_booking, line->source->booking) : NULL;

        if (first && can_be_transfer (first, line))
          {
            first->partner = line;
            line->partner = first;
          }
        else if (line->source->booking && !first)
          g_hash_table_insert (by_booking, (char *) line->source->booking, line);
      }
}

static void
mark_combined_accounts (KassaImport *self)
{
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < self->accounts->len; i++)
    {
      KassaImportAccount *account = self->accounts->pdata[i],
                         *first = g_hash_table_lookup (by_id, account->id.text);

      if (!first)
        g_hash_table_insert (by_id, account->id.text, account);
      else if (account->id.text[0] && !kassa_number_equal (first->source->number, account->source->number))
        {
          if (!first->is_combined && (first->source->closing.known || account->source->closing.known))
            kassa_warn (self->warnings,
                        _ ("“%s” holds several of the file’s accounts, so their balances were not used"),
                        account->name);
          first->is_combined = account->is_combined = TRUE;
        }
    }
}

static void
warn_of_unused_account (KassaImport *self)
{
  gboolean is_unused = self->account && self->accounts->len > 1;

  for (guint i = 0; i < self->statement->accounts->len; i++)
    {
      const KassaStatementAccount *source = self->statement->accounts->pdata[i];

      is_unused &= source->name || source->number;
    }
  if (is_unused)
    kassa_warn (self->warnings,
                _ ("The file names several accounts, so the account that you chose was not used"));
}

static gboolean
plan_import (KassaImport *self, KassaTransaction *transaction, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (GHashTable) known = g_hash_table_new (g_int64_hash, g_int64_equal);

  self->rules = kassa_rule_engine_new (db);
  for (guint i = 0; i < self->statement->accounts->len; i++)
    {
      KassaImportAccount *account = g_new0 (KassaImportAccount, 1);

      account->source = self->statement->accounts->pdata[i];
      account->rules = self->rules;
      account->payee_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
      account->db = db;
      g_ptr_array_add (self->accounts, account);
      if (kassa_migration_is_outside (account))
        kassa_migration_choose_outside (db, account);
      else if (!kassa_import_choose_account (self, transaction, account, error))
        return FALSE;
      if (!prepare_lines (account, error))
        return FALSE;
    }
  mark_combined_accounts (self);
  warn_of_unused_account (self);
  pair_transfers (self);
  for (guint i = 0; i < self->accounts->len; i++)
    {
      /* Each account has its own, because one transfer stands for a line in two. */
      g_autoptr (GHashTable) known_here = g_hash_table_new (g_int64_hash, g_int64_equal);
      GHashTableIter iter;

      if (!kassa_import_look_up_lines (self, db, self->accounts->pdata[i], known_here, error))
        return FALSE;
      g_hash_table_iter_init (&iter, known_here);
      for (gpointer key; g_hash_table_iter_next (&iter, &key, NULL);)
        g_hash_table_add (known, key);
    }
  if (!kassa_import_check_accounts (self, db, known, error))
    return FALSE;
  kassa_import_resolve_payees (self, db);
  for (guint i = 0; i < self->accounts->len; i++)
    kassa_import_plan_corrections (self, self->accounts->pdata[i], known);
  kassa_import_match_lines (self, db, known);
  for (guint i = 0; i < self->accounts->len; i++)
    {
      kassa_import_find_reread_lines (self, self->accounts->pdata[i]);
      if (!kassa_import_check_misread_lines (self, self->accounts->pdata[i], error))
        return FALSE;
    }
  if (!kassa_import_plan_transfers (self, db, error) || !kassa_import_splits_plan (self, transaction, error))
    return FALSE;

  for (guint i = 0; i < self->accounts->len; i++)
    {
      KassaImportAccount *account = self->accounts->pdata[i];

      if (!kassa_import_apply_opening (self, transaction, account, error))
        return FALSE;
      KASSA_IMPORT_FOREACH_LINE (line, account)
        {
          /* The book has a transfer if it has either side. */
          if (line->partner && line->outcome == KASSA_OUTCOME_ADDED)
            line->outcome = line->partner->outcome;
          self->counts[line->outcome]++;
        }
      if (!kassa_migration_is_outside (account)
          && !kassa_import_plan_balance (self, transaction, account, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_import_run (KassaTransaction *transaction, gpointer import, GError **error)
{
  KassaImport *self = import;

  g_return_val_if_fail (self->accounts->len == 0, FALSE);

  /* The lines and accounts that it must find may not have arrived yet. */
  if (kassa_sync_state_is_incomplete (kassa_transaction_get_db (transaction)))
    return kassa_fail (error, KASSA_ERROR_INCOMPLETE,
                       _ ("The book has not finished its first sync; import once it has"));
  if (!plan_import (self, transaction, error))
    return FALSE;
  kassa_migration_plan (self, kassa_transaction_get_db (transaction));
  if (self->dry_run)
    {
      kassa_transaction_discard (transaction);
      return TRUE;
    }
  if (!kassa_import_write_lines (self, transaction, error)
      || !kassa_import_write_corrections (self, transaction, error)
      || !kassa_import_write_pairs (self, transaction, error)
      || !kassa_rule_engine_finish (self->rules, transaction, error)
      || !kassa_migration_write (self, transaction, error) || !kassa_match_schedules_run (transaction, error))
    return FALSE;
  /* A balance that is typed with the import has to include the transfers' other sides. */
  kassa_matching_after_write (transaction);
  for (guint i = 0; i < self->accounts->len; i++)
    if (!kassa_import_write_balance (self, transaction, self->accounts->pdata[i], error))
      return FALSE;
  return TRUE;
}
