#include "store/bookings/kassa-booking-rows.h"

#include "crypto/kassa-json-scanner.h"
#include "store/book/kassa-settings.h"
#include "store/bookings/kassa-row-finder.h"
#include "store/index/kassa-divisions.h"
#include "store/index/kassa-posting-index.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaPostingScan *scan;
  KassaRowDetail detail;
  const KassaCurrency *last_currency, *book_currency; /* NULL until needed */
  const char *unknown_account;
  gboolean is_book_private;
  KassaRowFinder *finder;
} RowReader;

static void
describe_division (KassaDb *db, const KassaPosting *posting, KassaBookingRow *row)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      db,
      "SELECT kind, amount, (SELECT -amount FROM split_parts WHERE day = ?2 AND booking = ?1 AND NOT peer)"
      " FROM divisions WHERE booking = ?1",
      DB_INT (posting->booking), DB_INT (posting->date));

  if (!kassa_query_next (query))
    return;
  row->is_loan_payment = kassa_query_int (query, 0) == KASSA_DIVISION_INTEREST;

  /* The paying account can have another currency than the loan. */
  KassaAmount amount = kassa_query_int (query, row->is_loan_payment && posting->side == 0 ? 2 : 1);
  g_autofree char *text = kassa_amount_format (ABS (amount), row->currency, KASSA_AMOUNT_FORMAT_SYMBOL);

  if (row->is_loan_payment || posting->side == 0)
    row->division = g_strdup_printf (row->is_loan_payment ? _ ("%s interest")
                                     : amount < 0         ? _ ("%s reimbursable")
                                                          : _ ("%s repaid"),
                                     text);
}

static gboolean
has_earlier_namesake (KassaPostingScan *scan, const KassaPackedPosting *posting, const KassaPackedItem *item)
{
  for (const KassaPackedItem *other = scan->block->items + posting->first_item; other < item; other++)
    if (other->kind == item->kind
        && g_strcmp0 (kassa_posting_scan_get_name (scan, other->key)->name,
                      kassa_posting_scan_get_name (scan, item->key)->name)
               == 0)
      return TRUE;
  return FALSE;
}

/* Appends `name` to `*list`, which may be NULL. */
static void
append_name (char **list, const char *name)
{
  g_autofree char *before = *list;

  *list = before ? g_strconcat (before, ", ", name, NULL) : g_strdup (name);
}

static void
read_items (const RowReader *self, const KassaPackedPosting *posting, KassaBookingRow *row)
{
  KASSA_FOREACH_ITEM (item, self->scan->block, posting)
  {
    const char *name = kassa_posting_scan_get_name (self->scan, item->key)->name;
    const char *peer = kassa_posting_scan_get_name (self->scan, item->peer)->name;
    gboolean is_listed_part = item->kind == KASSA_ITEM_PART && row->split;

    row->has_shares |= item->kind == KASSA_ITEM_SHARE;
    if (item->kind == KASSA_ITEM_PAYER)
      g_set_str (&row->payer, name);
    if (is_listed_part && item->peer)
      append_name (&row->part_accounts, peer ? peer : self->unknown_account);
    if ((is_listed_part || item->kind == KASSA_ITEM_TAG) && name
        && !has_earlier_namesake (self->scan, posting, item))
      append_name (is_listed_part ? &row->category : &row->tags, name);
  }
}

/* The book's for NULL or an unknown `code`. */
static const KassaCurrency *
lookup_currency (RowReader *self, const char *code)
{
  if (code && !(self->last_currency && g_str_equal (code, self->last_currency->code)))
    self->last_currency = kassa_currency_lookup (code, NULL);
  if (code && self->last_currency)
    return self->last_currency;
  if (!self->book_currency)
    self->book_currency = kassa_settings_get_currency (self->scan->db);
  return self->book_currency;
}

static void
read_names (RowReader *self, const KassaPackedPosting *posting, KassaBookingRow *row)
{
  const KassaNameInfo *account = kassa_posting_scan_get_name (self->scan, posting->account),
                      *category = kassa_posting_scan_get_name (self->scan, posting->category),
                      *peer = kassa_posting_scan_get_name (self->scan, posting->peer);

  row->split = posting->split == KASSA_SPLIT_STORED;
  read_items (self, posting, row);

  const char *account_name = posting->account && !account->is_currency ? account->name : row->payer;
  row->currency = lookup_currency (self, account->currency);
  row->account_id = account->id;
  row->account = g_strdup (account_name ? account_name : self->unknown_account);
  row->other_account = g_strdup (posting->peer && !peer->name ? self->unknown_account : peer->name);
  row->payee = g_strdup (kassa_posting_scan_get_name (self->scan, posting->payee)->name);
  if (!row->split)
    g_set_str (&row->category, category->name);
  row->category_icon = g_strdup (category->icon);
  row->category_color = g_strdup (category->color);
  row->cleared = posting->mark >= KASSA_MARK_CLEARED;
  row->reconciled = posting->mark == KASSA_MARK_RECONCILED;
}

/* SQLite's own operator would parse all of `fields`, in a fifth of a whole list's time. */
static char *
dup_note (const char *fields)
{
  KassaJsonScanner scanner = { fields ? fields : "" };

  kassa_json_scanner_enter (&scanner, '{');
  for (KassaSpan name; kassa_json_scanner_next_member (&scanner, &name);)
    {
      KassaSpan value = kassa_json_scanner_read_value (&scanner);

      if (KASSA_SPAN_IS (name, "note") && value.data && value.data[0] == '"')
        {
          GString *note = g_string_sized_new (value.length);

          kassa_span_append_unescaped ((KassaSpan){ value.data + 1, value.length - 2 }, note);
          return g_string_free_and_steal (note);
        }
    }
  return NULL;
}

static void
read_record (const RowReader *self, KassaKey booking, KassaBookingRow *row)
{
  g_autoptr (KassaQuery) query =
      kassa_db_query (self->scan->db, "SELECT id, status, fields FROM records WHERE row = ?",
                      DB_INT (kassa_row_finder_find_row (self->finder, booking)));

  if (!kassa_query_next (query))
    return;
  g_strlcpy (row->id.text, kassa_query_text (query, 0), sizeof row->id.text);
  row->status = kassa_status_from_string (kassa_query_text (query, 1));
  row->note = dup_note (kassa_query_text (query, 2));
}

static RowReader
create_reader (KassaPostingScan *scan, KassaRowFinder *finder, KassaRowDetail detail)
{
  return (RowReader){ scan,
                      detail,
                      NULL,
                      NULL,
                      _ ("Unknown Account"),
                      kassa_db_get_int (scan->db, "SELECT stage = 'private' FROM book"),
                      finder };
}

/* `packed` is NULL if the book no longer has the posting. */
static KassaBookingRow *
create_row (RowReader *self, const KassaPosting *posting, const KassaPackedPosting *packed)
{
  KassaDb *db = self->scan->db;
  KassaBookingRow *row = g_new (KassaBookingRow, 1);

  *row = (KassaBookingRow){ .side = posting->side, .date = posting->date, .amount = posting->amount };
  if (packed)
    read_names (self, packed, row);
  else
    row->currency = lookup_currency (self, NULL);
  if (packed && self->detail >= KASSA_ROW_RECORD)
    read_record (self, posting->booking, row);
  if (packed && self->is_book_private)
    row->status = KASSA_STATUS_CREATED_LOCALLY;
  if (self->detail >= KASSA_ROW_ALL)
    {
      row->has_receipts =
          kassa_db_get_int (db, "SELECT 1 FROM attachments WHERE booking = ?", DB_INT (posting->booking));
      describe_division (db, posting, row);
    }
  return row;
}

KassaBookingRow *
kassa_booking_row_read (KassaPostingScan *scan, const KassaPosting *posting)
{
  KASSA_HOLD_SNAPSHOT (scan->db);
  g_autoptr (KassaRowFinder) finder = kassa_row_finder_new (scan->db);
  RowReader reader = create_reader (scan, finder, KASSA_ROW_ALL);
  const KassaPackedPosting *packed = NULL;

  kassa_posting_scan_read_booking (scan, posting);
  for (guint i = 0; i < scan->match_count; i++)
    if (scan->block->postings[scan->matches[i]].side == posting->side)
      packed = &scan->block->postings[scan->matches[i]];
  return create_row (&reader, posting, packed);
}

KassaBookingRow *
kassa_booking_row_load (KassaDb *db, const KassaPosting *posting)
{
  g_autoptr (KassaPostingScan) scan = kassa_posting_scan_new (db, &(KassaFilter){ 0 });

  return kassa_booking_row_read (scan, posting);
}

void
kassa_booking_row_free (KassaBookingRow *self)
{
  g_free (self->account);
  g_free (self->other_account);
  g_free (self->part_accounts);
  g_free (self->payee);
  g_free (self->category);
  g_free (self->category_icon);
  g_free (self->category_color);
  g_free (self->note);
  g_free (self->tags);
  g_free (self->payer);
  g_free (self->division);
  g_free (self);
}

void
kassa_booking_rows_foreach (KassaDb *db, const KassaFilter *filter, gint64 limit, KassaRowDetail detail,
                            KassaBookingRowFunc func, gpointer data)
{
  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (KassaPostingScan) scan = kassa_posting_scan_new (db, filter);
  g_autoptr (KassaRowFinder) finder = kassa_row_finder_new (db);
  RowReader reader = create_reader (scan, finder, detail);

  for (gint64 count = 0; count != limit && kassa_posting_scan_read_next_month (scan);)
    for (guint i = 0; i < scan->match_count && count != limit; i++, count++)
      {
        KassaPosting posting = kassa_posting_scan_get_posting (scan, scan->matches[i]);
        g_autoptr (KassaBookingRow) row =
            create_row (&reader, &posting, &scan->block->postings[scan->matches[i]]);

        func (row, data);
      }
}
