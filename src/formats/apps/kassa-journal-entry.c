#include "formats/apps/kassa-journal.h"
#include "formats/apps/kassa-transfer-parts.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

/* An entry becomes one booking in its leading account, with a part for each category, and a transfer from
 * there to each of its other accounts, which kassa-transfer-parts.h may make a part too. */

typedef struct
{
  KassaJournal *journal;
  const KassaCurrency *currency;
  KassaStatementLine common;
  GArray *splits; /* KassaJournalSplit */
  GArray *lines;
} Conversion;

static KassaStatementAccount *
get_account (const Conversion *self, const KassaJournalSplit *split)
{
  return kassa_journal_use_account (self->journal, split->account, self->currency);
}

/* The lead determines the lines, and so their IDs, which books store. */
static int
rate_as_lead (const Conversion *self, const KassaJournalSplit *split)
{
  return 2 * !split->account->type->is_security + (split->account->currency == self->currency);
}

static const KassaJournalSplit *
find_lead (const Conversion *self)
{
  const KassaJournalSplit *best = NULL;

  for (guint i = 0; i < self->splits->len; i++)
    {
      const KassaJournalSplit *split = &g_array_index (self->splits, KassaJournalSplit, i);
      int ahead = best ? rate_as_lead (self, split) - rate_as_lead (self, best) : 1;

      if (split->account->role == KASSA_JOURNAL_MONEY
          && (ahead > 0 || (ahead == 0 && ABS (split->value) > ABS (best->value))))
        best = split;
    }
  return best;
}

/* What `value` comes to in the leading split's account, at that split's own rate. */
static KassaMilli
convert_value (const Conversion *self, const KassaJournalSplit *lead, KassaMilli value)
{
  KassaFraction rate = { lead->value < 0 ? -lead->quantity : lead->quantity, ABS (lead->value) };
  const KassaCurrency *currency = get_account (self, lead)->currency;
  KassaMilli converted = 0;

  if (lead->value == 0)
    return currency == self->currency ? value : 0;
  kassa_fraction_scale (rate, value, currency, &converted, NULL);
  return converted;
}

static KassaStatementLine *
add_line (Conversion *self, const KassaJournalSplit *split, KassaMilli amount, const char *memo)
{
  KassaJournalLine added = { get_account (self, split), self->common };

  added.line.amount = amount;
  added.line.note = kassa_migration_keep_note (self->journal->statement, self->common.note, memo);
  added.line.reconciled = split->reconciled;
  added.line.cleared = split->reconciled || split->cleared;
  g_array_append_val (self->lines, added);
  return &g_array_index (self->lines, KassaJournalLine, self->lines->len - 1).line;
}

static gboolean
add_transfer (Conversion *self, const KassaJournalSplit *lead, const KassaJournalSplit *other,
              KassaMilli *rest, GError **error)
{
  KassaMilli amount = get_account (self, other)->currency == get_account (self, lead)->currency
                          ? -other->quantity
                          : convert_value (self, lead, -other->value);
  g_autofree char *key = g_strdup_printf ("%u", self->journal->n_transfers++);
  const char *booking = kassa_statement_keep (self->journal->statement, key, KASSA_MAX_NAME_LENGTH);
  const char *memo = other->memo ? other->memo : lead->memo;

  add_line (self, lead, amount, memo)->booking = booking;
  add_line (self, other, other->quantity, memo)->booking = booking;
  return kassa_amount_add (rest, -amount, error);
}

static gboolean
opens_accounts (const Conversion *self)
{
  gboolean any = FALSE;

  for (guint i = 0; i < self->splits->len; i++)
    {
      KassaJournalRole role = g_array_index (self->splits, KassaJournalSplit, i).account->role;

      if (role == KASSA_JOURNAL_SPENDING || role == KASSA_JOURNAL_INCOME)
        return FALSE;
      any |= role == KASSA_JOURNAL_OPENING;
    }
  return any;
}

static gboolean
add_openings (const Conversion *self, GError **error)
{
  for (guint i = 0; i < self->splits->len; i++)
    {
      const KassaJournalSplit *split = &g_array_index (self->splits, KassaJournalSplit, i);

      if (split->account->role == KASSA_JOURNAL_MONEY
          && !kassa_amount_add (&get_account (self, split)->migrated->opening, split->quantity, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_lines (Conversion *self, const KassaJournalSplit *lead, GError **error)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (KassaStatementPart));
  KassaMilli rest = 0, in_parts = 0;
  guint n_earlier = self->lines->len;

  for (guint i = 0; i < self->splits->len; i++)
    {
      const KassaJournalSplit *split = &g_array_index (self->splits, KassaJournalSplit, i);

      if (split->account->role == KASSA_JOURNAL_MONEY)
        {
          if (!(split->account == lead->account ? kassa_amount_add (&rest, split->quantity, error)
                                                : add_transfer (self, lead, split, &rest, error)))
            return FALSE;
          continue;
        }

      KassaStatementPart part = { convert_value (self, lead, -split->value),
                                  kassa_journal_use_category (self->journal, split->account),
                                  kassa_migration_keep_note (self->journal->statement, split->memo, NULL) };
      g_array_append_val (parts, part);
      if (!kassa_amount_add (&in_parts, part.amount, error))
        return FALSE;
    }
  if (parts->len == 0 && rest == 0 && self->lines->len > n_earlier)
    return TRUE;

  /* The last part takes what rounding leaves. */
  if (parts->len > 0 && get_account (self, lead)->currency != self->currency)
    g_array_index (parts, KassaStatementPart, parts->len - 1).amount += rest - in_parts;

  KassaStatementLine *line = add_line (self, lead, rest, lead->memo);
  if (parts->len == 1)
    line->note =
        kassa_migration_keep_note (self->journal->statement, line->note,
                                   g_strcmp0 (lead->memo, g_array_index (parts, KassaStatementPart, 0).note)
                                       ? g_array_index (parts, KassaStatementPart, 0).note
                                       : NULL);
  kassa_statement_split (self->journal->statement, line, parts);
  return TRUE;
}

gboolean
kassa_journal_parse_split (KassaJournal *self, const KassaJournalEntry *entry, const char *account_id,
                           const char *value, const char *quantity, KassaJournalSplit *split, GError **error)
{
  guint line = entry->common.line;

  split->account = kassa_journal_find_account (self, account_id);
  if (!split->account)
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u names an account that the file does not have"),
                       line);
  if (!kassa_migration_read_amount (self->migration, value, entry->currency, line, &split->value, error))
    return FALSE;

  /* A security counts with what was paid for it. */
  const KassaCurrency *own = split->account->currency;
  split->quantity = split->value;
  return !own || own == entry->currency || split->account->role != KASSA_JOURNAL_MONEY
         || kassa_migration_read_amount (self->migration, quantity, own, line, &split->quantity, error);
}

gboolean
kassa_journal_add_entry (KassaJournal *self, const KassaJournalEntry *entry, GArray *template_lines,
                         GError **error)
{
  g_autoptr (GArray) lines =
      template_lines ? g_array_ref (template_lines) : g_array_new (FALSE, FALSE, sizeof (KassaJournalLine));
  g_autoptr (GArray) splits = g_array_new (FALSE, FALSE, sizeof (KassaJournalSplit));
  Conversion conversion = { self, entry->currency, entry->common, splits, lines };

  for (guint i = 0; i < entry->splits->len; i++)
    if (g_array_index (entry->splits, KassaJournalSplit, i).account->role != KASSA_JOURNAL_IGNORED)
      g_array_append_val (splits, g_array_index (entry->splits, KassaJournalSplit, i));

  const KassaJournalSplit *lead = find_lead (&conversion);
  if (!lead || lead->is_void)
    {
      self->migration->left[lead ? KASSA_SKIPPED_ITEM_VOID : KASSA_SKIPPED_ITEM_NO_ACCOUNT] +=
          !template_lines;
      return TRUE;
    }
  g_hash_table_insert (
      self->currency_counts, (gpointer) entry->currency,
      GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (self->currency_counts, entry->currency)) + 1));
  if (!template_lines && opens_accounts (&conversion))
    return add_openings (&conversion, error);
  if (!add_lines (&conversion, lead, error))
    return FALSE;
  for (guint i = 0; !template_lines && i < lines->len; i++)
    g_array_append_val (g_array_index (lines, KassaJournalLine, i).account->lines,
                        g_array_index (lines, KassaJournalLine, i).line);
  /* Each transfer has two lines, and any line with categories is the last. */
  if (!template_lines && lines->len % 2 == 1)
    kassa_transfer_parts_mark (self->migration, get_account (&conversion, lead), lines->len / 2);
  return TRUE;
}
