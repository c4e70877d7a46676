#include "formats/apps/kassa-app-readers.h"
#include "formats/apps/kassa-migration-data.h"
#include "formats/apps/kassa-sheet.h"
#include "formats/tables/kassa-export-columns.h"
#include "model/kassa-error.h"
#include "model/kassa-shares.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

/* Reads what kassa-csv-export.h writes, in any order of its rows. */

static const KassaSheetLayout layout = {
  kassa_export_titles,
  1 << KASSA_EXPORT_DATE | 1 << KASSA_EXPORT_ACCOUNT | 1 << KASSA_EXPORT_AMOUNT | 1 << KASSA_EXPORT_ID,
  1 << KASSA_EXPORT_AMOUNT,
  KASSA_EXPORT_DATE,
  TRUE,
};

G_STATIC_ASSERT (KASSA_N_EXPORT_COLUMNS <= KASSA_SHEET_MAX_COLUMNS);

/* A booking whose parts are being gathered. */
typedef struct
{
  KassaStatementAccount *account;
  guint index;   /* of its line */
  GArray *parts; /* KassaStatementPart */
} Split;

typedef struct
{
  KassaSheet *sheet;
  KassaStatement *statement;
  GHashTable *accounts; /* by folded name */
  GHashTable *splits;   /* Split by Kassa ID */
} Reader;

static void
split_free (gpointer data)
{
  g_array_unref (((Split *) data)->parts);
  g_free (data);
}

static gboolean
is_set (const Reader *self, KassaExportColumn column)
{
  return *kassa_sheet_get (self->sheet, column) != '\0';
}

static KassaStatementAccount *
use_account (Reader *self, const KassaCurrency *currency)
{
  const char *name = kassa_sheet_get (self->sheet, KASSA_EXPORT_ACCOUNT);
  /* Bookings without an account are grouped by currency. No folded name has a newline. */
  g_autofree char *folded =
      *name || !currency ? kassa_text_fold (name) : g_strconcat ("\n", currency->code, NULL);
  KassaStatementAccount *account = g_hash_table_lookup (self->accounts, folded);

  if (account)
    return account;
  account = kassa_migration_add_account (self->statement, *name ? name : _ ("Paid from outside the book"),
                                         NULL, NULL);
  account->currency = currency;
  account->migrated->outside = *name == '\0';
  g_hash_table_insert (self->accounts, g_steal_pointer (&folded), account);
  return account;
}

static gboolean
read_account (Reader *self, KassaStatementAccount *account, KassaMilli opening, GError **error)
{
  g_autofree char *kind = kassa_text_fold (kassa_sheet_get (self->sheet, KASSA_EXPORT_KIND));
  KassaMigratedAccount *migrated = account->migrated;

  account->kind = kassa_account_kind_from_string (kind);
  migrated->opening = opening;
  migrated->number = kassa_sheet_keep_name (self->sheet, KASSA_EXPORT_NUMBER);
  migrated->owner = kassa_sheet_keep_name (self->sheet, KASSA_EXPORT_PAYER);
  migrated->off_budget = is_set (self, KASSA_EXPORT_OFF_BUDGET);
  migrated->archived = is_set (self, KASSA_EXPORT_ARCHIVED);
  return !is_set (self, KASSA_EXPORT_CONFIRMED)
         || kassa_sheet_read_date (self->sheet, KASSA_EXPORT_CONFIRMED, &migrated->confirmed, error);
}

/* "Ann: -4.00 (1)", where the weight may be missing. It writes into `text`. */
static gboolean
parse_share (Reader *self, char *text, const KassaCurrency *currency, KassaMigratedShare *share)
{
  char *colon = strrchr (text, ':'), *weight = colon ? strchr (colon, '(') : NULL;
  KassaFraction amount;

  if (!colon)
    return FALSE;
  *colon = '\0';
  if (weight)
    *weight = '\0';
  share->person = kassa_statement_store_trimmed (self->statement, text, KASSA_MAX_NAME_LENGTH);
  share->weight = weight ? g_ascii_strtoll (weight + 1, NULL, 10) : 0;
  return share->person && share->weight >= 0 && share->weight <= KASSA_MAX_WEIGHT
         && kassa_fraction_parse (g_strstrip (colon + 1), &amount)
         && kassa_fraction_to_milli (amount, currency, &share->amount, NULL);
}

static gboolean
read_shares (Reader *self, const KassaCurrency *currency, KassaStatementLine *line, GError **error)
{
  if (!is_set (self, KASSA_EXPORT_PAYER))
    return (is_set (self, KASSA_EXPORT_ACCOUNT) && !is_set (self, KASSA_EXPORT_SHARES))
           || kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u names neither an account nor who paid"),
                          line->line);

  g_auto (GStrv) texts = g_strsplit (kassa_sheet_get (self->sheet, KASSA_EXPORT_SHARES), "\n", -1);
  KassaMigratedShares *shares = g_malloc0 (sizeof *shares + g_strv_length (texts) * sizeof *shares->shares);

  g_ptr_array_add (self->statement->parts, shares);
  line->shares = shares;
  shares->payer = kassa_sheet_keep_name (self->sheet, KASSA_EXPORT_PAYER);
  for (GStrv text = texts; *text; text++)
    if (!parse_share (self, *text, currency, &shares->shares[shares->n_shares++]))
      return kassa_sheet_fail_cell (self->sheet, KASSA_EXPORT_SHARES, error);
  return TRUE;
}

static gboolean
add_settlement (Reader *self, const KassaStatementLine *line, const KassaCurrency *currency, GError **error)
{
  const KassaMigratedShares *shares = line->shares;

  if (!shares || !shares->payer || shares->n_shares != 1 || !currency || !kassa_id_is_valid (line->booking))
    return kassa_sheet_fail_cell (self->sheet, KASSA_EXPORT_PART, error);

  KassaMigratedSettlement settlement = {
    line->booking, shares->payer, shares->shares[0].person, line->date, shares->shares[0].amount, currency
  };
  g_array_append_val (self->statement->migration->settlements, settlement);
  return TRUE;
}

static gboolean
add_part (Reader *self, KassaStatementAccount *account, KassaStatementLine *line, GError **error)
{
  KassaStatementPart part = { line->amount, line->category,
                              kassa_sheet_keep_text (self->sheet, KASSA_EXPORT_PART_NOTE),
                              kassa_sheet_keep_name (self->sheet, KASSA_EXPORT_OTHER_ACCOUNT) };
  Split *split = g_hash_table_lookup (self->splits, line->booking);

  if (!split)
    {
      split = g_new (Split, 1);
      *split = (Split){ account, account->lines->len, g_array_new (FALSE, FALSE, sizeof part) };
      g_hash_table_insert (self->splits, (char *) line->booking, split);
      line->amount = 0;
      g_array_append_val (account->lines, *line);
    }
  if (split->account != account)
    return kassa_sheet_fail_cell (self->sheet, KASSA_EXPORT_ACCOUNT, error);

  KassaStatementLine *whole = &g_array_index (account->lines, KassaStatementLine, split->index);
  g_array_append_val (split->parts, part);
  if (line->shares && line->shares->n_shares > 0)
    whole->shares = line->shares;
  return kassa_amount_add (&whole->amount, part.amount, error);
}

static gboolean
read_amount (Reader *self, const KassaCurrency *currency, KassaStatementLine *line, GError **error)
{
  const char *cell = kassa_sheet_get (self->sheet, KASSA_EXPORT_AMOUNT);

  if (*cell == '\0' && !kassa_sheet_says (self->sheet, KASSA_EXPORT_PART, KASSA_EXPORT_SETTLEMENT))
    return kassa_sheet_fail_cell (self->sheet, KASSA_EXPORT_AMOUNT, error);
  if (*cell != '\0' && kassa_migration_uses_minor_units (currency))
    return kassa_migration_read_amount (self->statement->migration, cell, currency, line->line, &line->amount,
                                        error);
  return kassa_sheet_read_amount (self->sheet, KASSA_EXPORT_AMOUNT, &line->amount, error);
}

static gboolean
read_row (Reader *self, GError **error)
{
  KassaSheet *sheet = self->sheet;
  const KassaCurrency *currency =
      kassa_currency_lookup (kassa_sheet_get (sheet, KASSA_EXPORT_CURRENCY), NULL);
  KassaStatementLine line = {
    .line = kassa_sheet_get_line (sheet),
    .cleared = is_set (self, KASSA_EXPORT_CLEARED),
    .reconciled = kassa_sheet_says (sheet, KASSA_EXPORT_CLEARED, KASSA_EXPORT_RECONCILED),
    .text = kassa_sheet_keep_text (sheet, KASSA_EXPORT_BANK_TEXT),
    .payee = kassa_sheet_keep_name (sheet, KASSA_EXPORT_PAYEE),
    .note = kassa_sheet_keep_text (sheet, KASSA_EXPORT_NOTE),
    .tags = kassa_sheet_keep_text (sheet, KASSA_EXPORT_TAGS),
    .category = kassa_migration_use_category (self->statement, kassa_sheet_get (sheet, KASSA_EXPORT_GROUP),
                                              kassa_sheet_get (sheet, KASSA_EXPORT_CATEGORY),
                                              is_set (self, KASSA_EXPORT_INCOME)),
  };
  g_autofree char *id = kassa_text_fold (kassa_sheet_get (sheet, KASSA_EXPORT_ID));

  line.booking = kassa_statement_keep (self->statement, id, KASSA_MAX_NAME_LENGTH);
  if (!currency && is_set (self, KASSA_EXPORT_CURRENCY))
    return kassa_sheet_fail_cell (self->sheet, KASSA_EXPORT_CURRENCY, error);
  if (!kassa_sheet_read_date (sheet, KASSA_EXPORT_DATE, &line.date, error)
      || !read_amount (self, currency, &line, error))
    return FALSE;
  if (g_str_equal (id, KASSA_EXPORT_OPENING))
    return read_account (self, use_account (self, currency), line.amount, error);
  if (!read_shares (self, currency, &line, error))
    return FALSE;
  if (kassa_sheet_says (sheet, KASSA_EXPORT_PART, KASSA_EXPORT_SETTLEMENT))
    return add_settlement (self, &line, currency, error);

  KassaStatementAccount *account = use_account (self, currency);
  if (currency && account->currency && currency != account->currency)
    return kassa_sheet_fail_cell (self->sheet, KASSA_EXPORT_CURRENCY, error);
  if (line.booking && is_set (self, KASSA_EXPORT_PART))
    return add_part (self, account, &line, error);
  g_array_append_val (account->lines, line);
  return TRUE;
}

static void
finish_split (gpointer id, gpointer data, gpointer statement)
{
  const Split *split = data;

  kassa_statement_split (statement, &g_array_index (split->account->lines, KassaStatementLine, split->index),
                         split->parts);
}

static gboolean
read_export (char *text, const KassaReadOptions *options, KassaStatement *statement, KassaReadReport *report,
             GCancellable *cancellable, GError **error)
{
  g_auto (KassaSheet) sheet = { 0 };
  g_autoptr (GHashTable) accounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) splits = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, split_free);
  Reader self = { &sheet, statement, accounts, splits };

  kassa_migration_begin (statement);
  if (!kassa_sheet_open (&sheet, &layout, text, options, statement, report, error))
    return FALSE;
  while (kassa_sheet_next (&sheet))
    if (g_cancellable_set_error_if_cancelled (cancellable, error) || !read_row (&self, error))
      return FALSE;
  g_hash_table_foreach (splits, finish_split, statement);
  return TRUE;
}

static gboolean
detect_format (const char *text)
{
  return kassa_sheet_recognise (&layout, text);
}

const KassaReader kassa_export_reader = { detect_format, read_export };
