#include "formats/apps/kassa-app-readers.h"
#include "formats/apps/kassa-migration-data.h"
#include "formats/apps/kassa-sheet.h"

/* The transactions that Firefly III exports. A row moves money from its source to its destination. The sign
 * of its amount differs between versions, and so is ignored. */

enum
{
  GROUP_ID,
  GROUP_TITLE,
  DATE,
  DESCRIPTION,
  AMOUNT,
  CURRENCY,
  FOREIGN_AMOUNT,
  FOREIGN_CURRENCY,
  /* Each side has its name, its IBAN and its type, in this order. */
  SOURCE,
  SOURCE_IBAN,
  SOURCE_TYPE,
  DESTINATION,
  DESTINATION_IBAN,
  DESTINATION_TYPE,
  RECONCILED,
  CATEGORY,
  BUDGET,
  TAGS,
  NOTE,
};

#define IBAN_OFFSET (SOURCE_IBAN - SOURCE)
#define TYPE_OFFSET (SOURCE_TYPE - SOURCE)

static const KassaSheetLayout layout = {
  (const char *const[]){ "group_id",
                         "group_title",
                         "date",
                         "description",
                         "amount",
                         "currency_code",
                         "foreign_amount",
                         "foreign_currency_code",
                         "source_name",
                         "source_iban",
                         "source_type",
                         "destination_name",
                         "destination_iban",
                         "destination_type",
                         "reconciled",
                         "category",
                         "budget",
                         "tags",
                         "notes",
                         NULL },
  1 << DATE | 1 << AMOUNT | 1 << CURRENCY | 1 << SOURCE | 1 << SOURCE_TYPE | 1 << DESTINATION
      | 1 << DESTINATION_TYPE,
  0,
  DATE,
};

static const char *const asset_types[] = { "Asset account", "Default account", NULL };
static const char *const liability_types[] = { "Loan", "Debt", "Mortgage", NULL };
static const char *const opening_types[] = { "Initial balance account", "Liability credit account", NULL };

/* The rows of one group in one account, which become one booking. */
typedef struct
{
  KassaStatementAccount *account;
  KassaStatementLine line;
  GArray *parts; /* KassaStatementPart, with the file's names for categories */
} Booking;

typedef struct
{
  KassaSheet sheet;
  KassaStatement *statement;
  GHashTable *accounts;        /* by type, currency and name */
  GHashTable *groups;          /* Booking by group ID, date and account */
  GHashTable *category_totals; /* name → KassaMilli */
  GPtrArray *bookings;
} Reader;

static void
booking_free (gpointer data)
{
  g_array_unref (((Booking *) data)->parts);
  g_free (data);
}

static gboolean
has_type (const Reader *self, int side, const char *const *types)
{
  while (*types && !kassa_sheet_says (&self->sheet, side + TYPE_OFFSET, *types))
    types++;
  return *types != NULL;
}

static gboolean
is_own_account (const Reader *self, int side)
{
  return has_type (self, side, asset_types) || has_type (self, side, liability_types);
}

/* Sets the account of `side` and the amount that it gains. `amount_column` is followed by its currency's. */
static gboolean
read_side (Reader *self, int side, int amount_column, KassaStatementAccount **account, KassaMilli *amount,
           GError **error)
{
  KassaSheet *sheet = &self->sheet;
  const char *name = kassa_sheet_get (sheet, side), *text = kassa_sheet_get (sheet, amount_column);
  const KassaCurrency *currency =
      kassa_migration_find_currency (kassa_sheet_get (sheet, amount_column + 1), KASSA_CURRENCY_MAX_DIGITS);
  g_autofree char *folded_name = kassa_text_fold (name);
  g_autofree char *key =
      g_strdup_printf ("%d %s %s", has_type (self, side, liability_types), currency->code, folded_name);

  if (g_str_has_prefix (currency->code, "XXX"))
    return kassa_sheet_fail_cell (sheet, amount_column + 1, error);

  *account = g_hash_table_lookup (self->accounts, key);
  if (!*account)
    {
      *account = kassa_migration_add_account (self->statement, name, kassa_currency_get_name (currency),
                                              kassa_sheet_get (sheet, side + IBAN_OFFSET));
      (*account)->currency = currency;
      (*account)->migrated->off_budget = has_type (self, side, liability_types);
      (*account)->kind = (*account)->migrated->off_budget ? KASSA_ACCOUNT_LOAN : KASSA_ACCOUNT_BANK;
      g_hash_table_insert (self->accounts, g_steal_pointer (&key), *account);
    }
  /* Newer versions guard a minus sign with an apostrophe. */
  if (!kassa_migration_read_amount (self->statement->migration, text + (*text == '\''), currency,
                                    kassa_sheet_get_line (sheet), amount, error))
    return FALSE;
  *amount = side == SOURCE ? -ABS (*amount) : ABS (*amount);
  return TRUE;
}

static gboolean
add_part (Reader *self, KassaStatementAccount *account, const KassaStatementLine *line, GError **error)
{
  const char *group = kassa_sheet_get (&self->sheet, GROUP_ID);
  g_autofree char *key = g_strdup_printf ("%s %d %s", group, line->date, account->name);
  Booking *booking = *group && !line->booking ? g_hash_table_lookup (self->groups, key) : NULL;
  KassaStatementPart part = { line->amount, line->category, line->note };
  KassaMilli *total = line->category ? g_hash_table_lookup (self->category_totals, line->category) : NULL;

  if (!booking)
    {
      booking = g_new (Booking, 1);
      *booking = (Booking){ account, *line, g_array_new (FALSE, FALSE, sizeof part) };
      booking->line.amount = 0;
      booking->line.category = NULL;
      g_ptr_array_add (self->bookings, booking);
      if (!line->booking)
        g_hash_table_insert (self->groups, g_steal_pointer (&key), booking);
    }
  else
    {
      g_autofree char *tags = g_strjoin (",", booking->line.tags ? booking->line.tags : "", line->tags, NULL);

      booking->line.note = kassa_sheet_keep_text (&self->sheet, GROUP_TITLE);
      if (line->tags)
        booking->line.tags = kassa_statement_keep (self->statement, tags, KASSA_MAX_TEXT_LENGTH);
      if (g_strcmp0 (line->payee, booking->line.payee) != 0)
        part.note = kassa_migration_keep_note (self->statement, line->payee, part.note);
    }
  g_array_append_val (booking->parts, part);
  if (line->category && !total)
    g_hash_table_insert (self->category_totals, (char *) line->category, total = g_new0 (KassaMilli, 1));
  return (!total || kassa_amount_add (total, part.amount, error))
         && kassa_amount_add (&booking->line.amount, part.amount, error);
}

static gboolean
read_transfer (Reader *self, KassaStatementLine line, GError **error)
{
  g_autofree char *key = g_strdup_printf ("%u %u", self->statement->accounts->len, line.line);
  gboolean is_exchange =
      *kassa_sheet_get (&self->sheet, FOREIGN_CURRENCY) && *kassa_sheet_get (&self->sheet, FOREIGN_AMOUNT);
  KassaStatementLine received;
  KassaStatementAccount *source, *destination;

  line.booking = kassa_statement_keep (self->statement, key, KASSA_MAX_NAME_LENGTH);
  received = line;
  if (!read_side (self, SOURCE, AMOUNT, &source, &line.amount, error)
      || !read_side (self, DESTINATION, is_exchange ? FOREIGN_AMOUNT : AMOUNT, &destination, &received.amount,
                     error))
    return FALSE;
  /* Only the side within the budget has the category, and only if the other is outside it. */
  if (source->migrated->off_budget || !destination->migrated->off_budget)
    line.category = NULL;
  if (destination->migrated->off_budget || !source->migrated->off_budget)
    received.category = NULL;
  return add_part (self, source, &line, error) && add_part (self, destination, &received, error);
}

static gboolean
read_row (Reader *self, GError **error)
{
  KassaSheet *sheet = &self->sheet;
  int side = is_own_account (self, SOURCE) ? SOURCE : DESTINATION, other_side = SOURCE + DESTINATION - side;
  KassaStatementAccount *account;
  KassaStatementLine line = {
    .line = kassa_sheet_get_line (sheet),
    .reconciled = kassa_sheet_says (sheet, RECONCILED, "1") || kassa_sheet_says (sheet, RECONCILED, "true"),
    .note = kassa_migration_keep_note (self->statement, kassa_sheet_get (sheet, DESCRIPTION),
                                       kassa_sheet_get (sheet, NOTE)),
    .tags = kassa_sheet_keep_text (sheet, TAGS),
    .category = kassa_sheet_keep_name (sheet, *kassa_sheet_get (sheet, CATEGORY) ? CATEGORY : BUDGET),
  };

  line.cleared = line.reconciled;
  if (!is_own_account (self, side))
    return kassa_sheet_fail_cell (sheet, SOURCE_TYPE, error);
  if (!kassa_sheet_read_date (sheet, DATE, &line.date, error))
    return FALSE;
  if (is_own_account (self, other_side))
    return read_transfer (self, line, error);
  if (!read_side (self, side, AMOUNT, &account, &line.amount, error))
    return FALSE;
  if (has_type (self, other_side, opening_types))
    return kassa_amount_add (&account->migrated->opening, line.amount, error);
  if (!kassa_sheet_says (sheet, other_side + TYPE_OFFSET, "Cash account"))
    line.payee = kassa_sheet_keep_name (sheet, other_side);
  return add_part (self, account, &line, error);
}

static void
add_lines (Reader *self)
{
  /* The file lists the newest first. */
  for (guint i = self->bookings->len; i > 0; i--)
    {
      Booking *booking = self->bookings->pdata[i - 1];

      for (guint j = 0; j < booking->parts->len; j++)
        {
          KassaStatementPart *part = &g_array_index (booking->parts, KassaStatementPart, j);
          const KassaMilli *total =
              part->category ? g_hash_table_lookup (self->category_totals, part->category) : NULL;

          if (total)
            part->category = kassa_migration_use_category (self->statement, NULL, part->category, *total > 0);
        }
      kassa_statement_split (self->statement, &booking->line, booking->parts);
      g_array_append_val (booking->account->lines, booking->line);
    }
}

static gboolean
read_transactions (char *text, const KassaReadOptions *options, KassaStatement *statement,
                   KassaReadReport *report, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) accounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) category_totals = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GPtrArray) bookings = g_ptr_array_new_with_free_func (booking_free);
  Reader self = { .statement = statement,
                  .accounts = accounts,
                  .groups = groups,
                  .category_totals = category_totals,
                  .bookings = bookings };

  kassa_migration_begin (statement);

  gboolean success = kassa_sheet_open (&self.sheet, &layout, text, options, statement, report, error);
  while (success && kassa_sheet_next (&self.sheet))
    success = !g_cancellable_set_error_if_cancelled (cancellable, error) && read_row (&self, error);
  if (success)
    add_lines (&self);
  kassa_sheet_clear (&self.sheet);
  return success;
}

static gboolean
detect_format (const char *text)
{
  return kassa_sheet_recognise (&layout, text);
}

const KassaReader kassa_firefly_reader = { detect_format, read_transactions };
