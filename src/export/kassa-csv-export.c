#include "export/kassa-csv-export.h"

#include "export/kassa-export-file.h"
#include "formats/tables/kassa-export-columns.h"
#include "model/kassa-text.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-booking-stream.h"
#include "store/bookings/kassa-postings.h"
#include "store/budget/kassa-categories.h"
#include "store/people/kassa-people.h"

#include <glib/gi18n.h>

static void
append_row (GString *out, const char *const cells[KASSA_N_EXPORT_COLUMNS])
{
  for (KassaExportColumn column = 0; column < KASSA_N_EXPORT_COLUMNS; column++)
    {
      const char *cell = cells[column];
      gboolean is_value =
          column == KASSA_EXPORT_DATE || column == KASSA_EXPORT_AMOUNT || column == KASSA_EXPORT_CONFIRMED;

      if (column > 0)
        g_string_append_c (out, ',');
      if (cell && is_value)
        g_string_append (out, cell);
      else if (cell)
        kassa_csv_append_text (out, cell);
    }
  g_string_append (out, "\r\n");
}

static void
append_opening (GString *out, KassaDb *db, const KassaAccount *account)
{
  KassaDate first = kassa_postings_get_first_date (db, account->id.text);
  KassaIsoDate date = kassa_date_to_iso (first                ? first
                                         : account->confirmed ? account->confirmed
                                                              : kassa_date_today ());
  KassaIsoDate confirmed = account->confirmed ? kassa_date_to_iso (account->confirmed) : (KassaIsoDate){ "" };
  g_autofree char *amount = kassa_amount_to_string (account->opening, account->currency);
  g_autofree char *owner = kassa_names_dup (db, account->owner.text);

  append_row (out, (const char *[KASSA_N_EXPORT_COLUMNS]){
                       [KASSA_EXPORT_DATE] = date.text,
                       [KASSA_EXPORT_ACCOUNT] = account->name,
                       [KASSA_EXPORT_AMOUNT] = amount,
                       [KASSA_EXPORT_CURRENCY] = account->currency->code,
                       [KASSA_EXPORT_PAYEE] = _ ("Opening balance"),
                       [KASSA_EXPORT_NUMBER] = account->number,
                       [KASSA_EXPORT_KIND] = kassa_account_kind_to_string (account->kind),
                       [KASSA_EXPORT_PAYER] = owner,
                       [KASSA_EXPORT_OFF_BUDGET] = account->off_budget ? "yes" : NULL,
                       [KASSA_EXPORT_ARCHIVED] = account->archived ? "yes" : NULL,
                       [KASSA_EXPORT_CONFIRMED] = confirmed.text,
                       [KASSA_EXPORT_ID] = KASSA_EXPORT_OPENING,
                   });
}

typedef struct
{
  KassaExportFile *file;
  GString *out;
  KassaDb *db;
  GHashTable *accounts;   /* KassaAccount by ID, and under "" for those that the book does not have */
  GHashTable *categories; /* KassaCategory by ID, as far as they have been needed */
} Export;

static const KassaAccount *
get_account (const Export *self, const char *id)
{
  const KassaAccount *account = g_hash_table_lookup (self->accounts, id);

  return account ? account : g_hash_table_lookup (self->accounts, "");
}

static const char *
get_account_name (const Export *self, const char *id)
{
  return id ? get_account (self, id)->name : NULL;
}

static void
set_category (const Export *self, const char **cells, const char *id)
{
  KassaCategory *category = id ? g_hash_table_lookup (self->categories, id) : NULL;
  g_autoptr (KassaRecord) record =
      id && !category ? kassa_record_load (self->db, KASSA_RECORD_CATEGORY, id) : NULL;

  if (record)
    {
      category = g_new0 (KassaCategory, 1);
      kassa_category_init_from_record (category, record);
      g_hash_table_insert (self->categories, category->id.text, category);
    }
  cells[KASSA_EXPORT_CATEGORY] = category ? category->name : NULL;
  cells[KASSA_EXPORT_GROUP] = category ? category->group : NULL;
  cells[KASSA_EXPORT_INCOME] = category && category->income ? "yes" : NULL;
}

static const char *
get_person_name (const Export *self, const char *id)
{
  const char *name = kassa_export_file_get_name (self->file, id);

  return name || !id ? name : _ ("(unknown)");
}

static void
append_share (GString *text, const char *person, KassaAmount amount, gint64 weight,
              const KassaCurrency *currency)
{
  g_autofree char *written = kassa_amount_to_string (amount, currency);

  g_string_append (text, text->len > 0 ? "\n" : "");
  g_string_append (g_string_append (g_string_append (text, person ? person : ""), ": "), written);
  if (weight)
    g_string_append_printf (text, " (%" G_GINT64_FORMAT ")", weight);
}

static char *
describe_shares (const Export *self, const GArray *shares, const KassaCurrency *currency)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < shares->len; i++)
    {
      const KassaStreamedPart *share = &g_array_index (shares, KassaStreamedPart, i);
      const char *person = get_person_name (self, share->person);

      append_share (text, person, share->amount, share->weight, currency);
    }
  return g_string_free_and_steal (text);
}

/* A transfer part between two accounts that have been merged moves nothing. */
static gboolean
is_internal_part (const KassaStreamedPart *part, const char *account)
{
  return account && g_strcmp0 (part->account, account) == 0;
}

/* The shares are of the whole booking, so only its first row has them. */
static void
append_parts (const Export *self, const char **cells, const GArray *parts, const char *account,
              const KassaCurrency *currency)
{
  guint n_parts = 0, n_written = 0;

  for (guint i = 0; i < parts->len; i++)
    n_parts += !is_internal_part (&g_array_index (parts, KassaStreamedPart, i), account);
  for (guint i = 0; i < parts->len; i++)
    {
      const KassaStreamedPart *part = &g_array_index (parts, KassaStreamedPart, i);

      if (is_internal_part (part, account))
        continue;

      g_autofree char *amount = kassa_amount_to_string (part->amount, currency);
      g_autofree char *number = g_strdup_printf ("%u of %u", ++n_written, n_parts);

      set_category (self, cells, part->category);
      cells[KASSA_EXPORT_AMOUNT] = amount;
      cells[KASSA_EXPORT_PART] = number;
      cells[KASSA_EXPORT_OTHER_ACCOUNT] = get_account_name (self, part->account);
      cells[KASSA_EXPORT_PART_NOTE] = part->note;
      append_row (self->out, cells);
      cells[KASSA_EXPORT_SHARES] = NULL;
    }
}

static void
append_side (gpointer data, const KassaStreamedBooking *exported, int index)
{
  const Export *self = data;
  const KassaBooking *booking = &exported->view;
  const KassaSide *side = &booking->sides[index];
  const KassaAccount *account = side->account ? get_account (self, side->account) : NULL;
  const KassaCurrency *currency =
      account ? account->currency : kassa_names_get_booking_currency (self->db, booking);
  KassaIsoDate date = kassa_date_to_iso (side->date);
  g_autofree char *amount = kassa_amount_to_string (side->amount, currency);
  const char *payee = kassa_export_file_get_name (self->file, booking->payee);
  g_autofree char *tags = kassa_export_file_join_names (self->file, exported->tags);
  const char *payer = get_person_name (self, index == 0 ? booking->payer : NULL);
  g_autofree char *shares =
      index == 0 && exported->shares->len > 0 ? describe_shares (self, exported->shares, currency) : NULL;
  const char *cells[KASSA_N_EXPORT_COLUMNS] = {
    [KASSA_EXPORT_DATE] = date.text,
    [KASSA_EXPORT_ACCOUNT] = account ? account->name : NULL,
    [KASSA_EXPORT_AMOUNT] = amount,
    [KASSA_EXPORT_CURRENCY] = currency->code,
    [KASSA_EXPORT_PAYEE] = payee,
    [KASSA_EXPORT_TAGS] = tags,
    [KASSA_EXPORT_NOTE] = booking->note,
    [KASSA_EXPORT_OTHER_ACCOUNT] = get_account_name (self, kassa_booking_get_peer (booking, index)),
    [KASSA_EXPORT_CLEARED] = side->reconciled ? KASSA_EXPORT_RECONCILED
                             : side->cleared  ? "yes"
                                              : NULL,
    [KASSA_EXPORT_PAYER] = payer,
    [KASSA_EXPORT_SHARES] = shares,
    [KASSA_EXPORT_BANK_TEXT] = booking->bank_text,
    [KASSA_EXPORT_ID] = exported->id,
  };

  set_category (self, cells, side->category);
  if (index == 0 && exported->parts->len > 0)
    append_parts (self, cells, exported->parts, side->account, currency);
  else if (index == 0 || g_strcmp0 (side->account, booking->sides[0].account) != 0)
    append_row (self->out, cells);
  kassa_export_file_flush_if_full (self->file);
}

/* They move no account, so their amount stands among the shares. */
static void
append_settlements (const Export *self)
{
  g_autoptr (GPtrArray) settlements = kassa_settlements_load (self->db);

  for (guint i = settlements->len; i-- > 0;)
    {
      const KassaDebt *paid = settlements->pdata[i];
      KassaIsoDate date = kassa_date_to_iso (paid->date);
      g_autoptr (GString) share = g_string_new (NULL);

      append_share (share, paid->to_name, paid->amount, 0, paid->currency);
      append_row (self->out, (const char *[KASSA_N_EXPORT_COLUMNS]){
                                 [KASSA_EXPORT_DATE] = date.text,
                                 [KASSA_EXPORT_CURRENCY] = paid->currency->code,
                                 [KASSA_EXPORT_PART] = KASSA_EXPORT_SETTLEMENT,
                                 [KASSA_EXPORT_PAYER] = paid->from_name,
                                 [KASSA_EXPORT_SHARES] = share->str,
                                 [KASSA_EXPORT_ID] = paid->id.text,
                             });
    }
}

/* Two devices may have given one name twice, and the file tells accounts apart by name. */
static void
make_names_unique (GPtrArray *accounts)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < accounts->len; i++)
    {
      KassaAccount *account = accounts->pdata[i];
      char *folded = kassa_text_fold (account->name);
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, folded)) + 1;
      g_autofree char *numbered = g_strdup_printf ("%s (%u)", account->name, count);

      g_hash_table_insert (counts, folded, GUINT_TO_POINTER (count));
      if (count > 1)
        g_set_str (&account->name, numbered);
    }
}

static guint
append_book (KassaExportFile *file, GString *out, KassaDb *db)
{
  g_autoptr (GPtrArray) accounts = kassa_accounts_load (db);
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) categories =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) kassa_category_free);
  Export export = { file, out, db, by_id, categories };

  make_names_unique (accounts);
  /* Without the byte-order mark, some spreadsheets take UTF-8 for Latin-1. */
  g_string_append (out, "\ufeff");
  append_row (out, kassa_export_titles);
  for (guint i = 0; i < accounts->len; i++)
    {
      KassaAccount *account = accounts->pdata[i];

      g_hash_table_insert (by_id, account->id.text, account);
      append_opening (out, db, account);
    }

  guint count = kassa_bookings_stream (db, FALSE, append_side, &export);
  append_settlements (&export);
  return count;
}

gboolean
kassa_csv_export (KassaBook *book, GFile *file, guint *count, GError **error)
{
  return kassa_export_to_file (kassa_book_get_db (book), file, append_book, count, error);
}
