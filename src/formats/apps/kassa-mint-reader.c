#include "formats/apps/kassa-app-readers.h"
#include "formats/apps/kassa-migration-data.h"
#include "formats/apps/kassa-sheet.h"

/* The CSV files of Mint and Monarch. Both list what banks reported, so only a category marks a transfer, and
 * its two sides can be days apart. */

#define MAX_TRANSFER_DAYS 7
/* For one side, among those of the same magnitude. It keeps the pairing linear. */
#define MAX_CANDIDATES 100

enum
{
  DATE,
  ACCOUNT,
  PAYEE,
  BANK_TEXT,
  AMOUNT,
  CATEGORY,
  DIRECTION,
  TAGS,
  NOTE,
  PENDING,
};

#define COMMON_COLUMNS (1 << DATE | 1 << ACCOUNT | 1 << PAYEE | 1 << BANK_TEXT | 1 << AMOUNT | 1 << CATEGORY)

static const KassaSheetLayout mint = {
  (const char *const[]){ "Date", "Account Name", "Description", "Original Description", "Amount", "Category",
                         "Transaction Type", "Labels", "Notes", "Pending", NULL },
  COMMON_COLUMNS | 1 << DIRECTION,
  1 << AMOUNT,
  DATE,
};

static const KassaSheetLayout monarch = {
  (const char *const[]){ "Date", "Account", "Merchant", "Original Statement", "Amount", "Category",
                         "Transaction Type", "Tags", "Notes", "Pending", NULL },
  COMMON_COLUMNS,
  1 << AMOUNT,
  DATE,
};

static const char *const transfer_categories[] = { "Transfer", "Credit Card Payment",
                                                   "Transfer for Cash Spending", NULL };

typedef struct
{
  KassaStatementAccount *account;
  KassaStatementLine line; /* with the file's name for its category */
} Row;

typedef struct
{
  KassaSheet sheet;
  KassaStatement *statement;
  gboolean is_mint;
  GHashTable *accounts;        /* by folded name */
  GHashTable *category_totals; /* name → KassaMilli */
  GArray *rows;                /* Row */
} Reader;

static KassaStatementAccount *
use_account (Reader *self)
{
  const char *name = kassa_sheet_get (&self->sheet, ACCOUNT);
  g_autofree char *folded = kassa_text_fold (name);
  KassaStatementAccount *account = g_hash_table_lookup (self->accounts, folded);

  if (!account)
    {
      account = kassa_migration_add_account (self->statement, name, NULL, NULL);
      g_hash_table_insert (self->accounts, g_steal_pointer (&folded), account);
    }
  return account;
}

static gboolean
read_amount (Reader *self, KassaMilli *amount, GError **error)
{
  KassaSheet *sheet = &self->sheet;

  if (*kassa_sheet_get (sheet, AMOUNT) == '\0')
    return kassa_sheet_fail_cell (sheet, AMOUNT, error);
  if (!kassa_sheet_read_amount (sheet, AMOUNT, amount, error))
    return FALSE;
  if (self->is_mint && kassa_sheet_says (sheet, DIRECTION, "debit"))
    *amount = -ABS (*amount);
  else if (self->is_mint && !kassa_sheet_says (sheet, DIRECTION, "credit"))
    return kassa_sheet_fail_cell (sheet, DIRECTION, error);
  return TRUE;
}

static gboolean
read_row (Reader *self, GError **error)
{
  KassaSheet *sheet = &self->sheet;

  if (kassa_sheet_says (sheet, PENDING, "true"))
    {
      kassa_statement_skip (self->statement, kassa_sheet_get_line (sheet), KASSA_SKIP_PENDING,
                            kassa_sheet_get (sheet, PAYEE));
      return TRUE;
    }

  g_autofree char *tags = g_strdup (kassa_sheet_get (sheet, TAGS));
  Row row = {
    use_account (self),
    { .line = kassa_sheet_get_line (sheet),
      .cleared = TRUE,
      .payee = kassa_sheet_keep_name (sheet, PAYEE),
      .text = kassa_sheet_keep_text (sheet, BANK_TEXT),
      .note = kassa_sheet_keep_text (sheet, NOTE),
      .tags = kassa_statement_keep (self->statement, g_strdelimit (tags, self->is_mint ? " " : ",", ','),
                                    KASSA_MAX_TEXT_LENGTH),
      .category = kassa_sheet_says (sheet, CATEGORY, "Uncategorized")
                      ? NULL
                      : kassa_sheet_keep_name (sheet, CATEGORY) },
  };

  if (!kassa_sheet_read_date (sheet, DATE, &row.line.date, error)
      || !read_amount (self, &row.line.amount, error))
    return FALSE;

  /* Books store the IDs that these lines got when they were read as a bank's table. */
  g_autofree char *id_text = g_strjoin (" ", kassa_sheet_get (sheet, PAYEE),
                                        self->is_mint ? kassa_sheet_get (sheet, BANK_TEXT) : NULL, NULL);
  row.line.id_text = kassa_statement_store_trimmed (self->statement, id_text, KASSA_MAX_TEXT_LENGTH);
  g_array_append_val (self->rows, row);
  if (!row.line.category)
    return TRUE;

  KassaMilli *total = g_hash_table_lookup (self->category_totals, row.line.category);
  if (!total)
    g_hash_table_insert (self->category_totals, (char *) row.line.category, total = g_new0 (KassaMilli, 1));
  return kassa_amount_add (total, row.line.amount, error);
}

static gboolean
is_transfer (const Row *row)
{
  return kassa_text_find (transfer_categories, row->line.category) >= 0;
}

static int
compare_magnitudes_and_dates (gconstpointer a, gconstpointer b)
{
  const KassaStatementLine *first = &((const Row *) a)->line, *second = &((const Row *) b)->line;

  if (ABS (first->amount) != ABS (second->amount))
    return ABS (first->amount) < ABS (second->amount) ? -1 : 1;
  return first->date - second->date;
}

/* The import joins the sides, so that it also finds one that an earlier file or a bank's statement has
 * brought. */
static void
link_sides (Row *first, Row *second)
{
  Row *receiver = first->line.amount > 0 ? first : second;

  if (g_strcmp0 (receiver->line.category, "Credit Card Payment") == 0)
    receiver->account->kind = KASSA_ACCOUNT_CARD;
  first->line.transfer_account = second->account->name;
  second->line.transfer_account = first->account->name;
  first->line.category = second->line.category = NULL;
}

/* Pairs opposite amounts in different accounts, those with the fewest days between them first. */
static void
pair_transfers (Reader *self)
{
  g_autoptr (GPtrArray) sides = g_ptr_array_new ();

  for (guint i = 0; i < self->rows->len; i++)
    if (is_transfer (&g_array_index (self->rows, Row, i)))
      g_ptr_array_add (sides, &g_array_index (self->rows, Row, i));
  g_ptr_array_sort_values (sides, compare_magnitudes_and_dates);
  for (int days = 0; days <= MAX_TRANSFER_DAYS; days++)
    for (guint i = 0; i < sides->len; i++)
      for (guint j = i + 1; j < MIN (sides->len, i + MAX_CANDIDATES); j++)
        {
          Row *first = sides->pdata[i], *second = sides->pdata[j];

          if (first->line.transfer_account || ABS (first->line.amount) != ABS (second->line.amount)
              || kassa_date_days_between (first->line.date, second->line.date) > days)
            break;
          if (!second->line.transfer_account && first->account != second->account
              && first->line.amount == -second->line.amount)
            link_sides (first, second);
        }
}

static void
add_lines (Reader *self)
{
  /* The file lists the newest first. */
  for (guint i = self->rows->len; i > 0; i--)
    {
      Row *row = &g_array_index (self->rows, Row, i - 1);
      const KassaMilli *total =
          row->line.category ? g_hash_table_lookup (self->category_totals, row->line.category) : NULL;

      self->statement->migration->left[KASSA_SKIPPED_ITEM_ONE_SIDED] += is_transfer (row);
      if (total)
        row->line.category =
            kassa_migration_use_category (self->statement, NULL, row->line.category, *total > 0);
      g_array_append_val (row->account->lines, row->line);
    }
}

static gboolean
read_transactions (char *text, const KassaReadOptions *options, KassaStatement *statement,
                   KassaReadReport *report, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) accounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) category_totals = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  Reader self = { .statement = statement,
                  .is_mint = kassa_sheet_recognise (&mint, text),
                  .accounts = accounts,
                  .category_totals = category_totals,
                  .rows = rows };
  KassaReadOptions answers = *options;

  /* Mint writes the month first. A spreadsheet, which may change that, also drops the header's quotes. */
  if (!answers.date_order && g_str_has_prefix (text, "\"Date\",\"Description\""))
    answers.date_order = KASSA_DATE_ORDER_MDY;
  kassa_migration_begin (statement)->lacks_openings = TRUE;

  gboolean success = kassa_sheet_open (&self.sheet, self.is_mint ? &mint : &monarch, text, &answers,
                                       statement, report, error);
  while (success && kassa_sheet_next (&self.sheet))
    success = !g_cancellable_set_error_if_cancelled (cancellable, error) && read_row (&self, error);
  if (success)
    {
      pair_transfers (&self);
      add_lines (&self);
    }
  kassa_sheet_clear (&self.sheet);
  return success;
}

static gboolean
detect_format (const char *text)
{
  return kassa_sheet_recognise (&mint, text) || kassa_sheet_recognise (&monarch, text);
}

const KassaReader kassa_mint_reader = { detect_format, read_transactions };
