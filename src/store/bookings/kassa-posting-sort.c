#include "store/bookings/kassa-posting-sort.h"

#include "store/accounts/kassa-rates.h"
#include "store/index/kassa-divisions.h"

#define MAX_SPLICES 256
#define MAX_LOOKAHEAD 4096

/* Produces a string for each posting, such that the strings are in the requested order by memcmp(). Each has
 * the column's value, then the posting's number in the order by date, and then the KassaPosting. */
typedef struct
{
  KassaPostingScan *scan;
  KassaBookingOrder order;
  KassaRates *rates;
  GHashTable *folded_names; /* KassaNameInfo → its name, folded */
  guint next_match;
  guint32 count;
  GString *entry;
} EntrySource;

static void
append_number (GString *entry, guint64 number, int byte_count)
{
  while (byte_count-- > 0)
    g_string_append_c (entry, (char) (number >> (8 * byte_count)));
}

static KassaKeyIndex
find_item_key (const KassaPostingBlock *block, const KassaPackedPosting *posting, KassaPackedItemKind kind)
{
  KASSA_FOREACH_ITEM (item, block, posting)
  if (item->kind == kind)
    return item->key;
  return 0;
}

/* A split sorts by its first part, and tags by the first tag. */
static KassaKeyIndex
get_name_key (const EntrySource *self, const KassaPackedPosting *posting)
{
  const KassaPostingBlock *block = self->scan->block;

  switch (self->order.column)
    {
    case KASSA_BOOKING_COLUMN_PAYEE:
      return posting->payee;
    case KASSA_BOOKING_COLUMN_CATEGORY:
      return posting->split == KASSA_SPLIT_STORED ? find_item_key (block, posting, KASSA_ITEM_PART)
                                                  : posting->category;
    case KASSA_BOOKING_COLUMN_ACCOUNT:
      return posting->account && !kassa_posting_scan_get_name (self->scan, posting->account)->is_currency
                 ? posting->account
                 : find_item_key (block, posting, KASSA_ITEM_PAYER);
    case KASSA_BOOKING_COLUMN_TAGS:
      return find_item_key (block, posting, KASSA_ITEM_TAG);
    default:
      return 0;
    }
}

static void
append_name (EntrySource *self, const KassaNameInfo *info)
{
  char *folded = g_hash_table_lookup (self->folded_names, info);

  if (!folded)
    g_hash_table_insert (self->folded_names, (gpointer) info,
                         folded = kassa_text_fold_for_search (info->name));
  g_string_append (self->entry, folded);
}

static void
append_note (EntrySource *self, guint index)
{
  KassaPostingBlock *block = self->scan->block;

  kassa_posting_block_load (block, KASSA_SECTION_TEXT_SPANS);
  if (index < block->posting_count)
    g_string_append_len (self->entry, block->text + block->text_spans[index].offset,
                         block->text_spans[index].note_length);
}

/* An amount without a rate keeps its face value, so that its currency is still in order. */
static void
append_amount (EntrySource *self, const KassaPosting *posting, const KassaNameInfo *account)
{
  KassaAmount amount = 0;

  if (!kassa_rates_add (self->rates, &amount, posting->amount, account->currency, posting->date))
    amount = posting->amount;
  append_number (self->entry, (guint64) amount ^ (guint64) G_MININT64, sizeof amount);
}

static void
build_entry (EntrySource *self, guint index)
{
  const KassaPackedPosting *packed = &self->scan->block->postings[index];
  KassaPosting posting = kassa_posting_scan_get_posting (self->scan, index);
  GString *entry = g_string_truncate (self->entry, 0);

  g_string_append_c (entry, 0);
  if (self->order.column == KASSA_BOOKING_COLUMN_AMOUNT)
    append_amount (self, &posting, kassa_posting_scan_get_name (self->scan, packed->account));
  else if (self->order.column == KASSA_BOOKING_COLUMN_MARK)
    append_number (entry, packed->mark, 1);
  else if (self->order.column == KASSA_BOOKING_COLUMN_NOTE)
    append_note (self, index);
  else
    append_name (self, kassa_posting_scan_get_name (self->scan, get_name_key (self, packed)));
  /* The first byte puts empty values last, and the terminator puts a prefix before the longer text. */
  entry->str[0] = (char) (entry->len == 1);
  g_string_append_c (entry, 0);
  for (gsize i = 1; self->order.descending && i < entry->len; i++)
    entry->str[i] = (char) ~entry->str[i];
  append_number (entry, self->count++, sizeof self->count);
  g_string_append_len (entry, (const char *) &posting, sizeof posting);
}

/* NULL after the last. The result is text because SQLite's sorter compares that fastest. */
static void
sql_next_entry (sqlite3_context *context, int argument_count, sqlite3_value **arguments)
{
  EntrySource *self = sqlite3_value_pointer (arguments[0], KASSA_DB_POINTER_TYPE);

  for (; self->next_match == self->scan->match_count; self->next_match = 0)
    if (!kassa_posting_scan_read_next_month (self->scan))
      return;
  build_entry (self, self->scan->matches[self->next_match++]);
  sqlite3_result_text64 (context, self->entry->str, self->entry->len, SQLITE_TRANSIENT, SQLITE_UTF8);
}

KassaPostingFile *
kassa_postings_load_sorted (KassaDb *db, const KassaFilter *filter, KassaBookingOrder order, GError **error)
{
  KASSA_HOLD_SNAPSHOT (db);
  g_autoptr (KassaPostingScan) scan = kassa_posting_scan_new (db, filter);
  g_autoptr (KassaRates) rates = kassa_rates_new (db);
  g_autoptr (GHashTable) folded_names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GString) entry = g_string_new (NULL);
  g_autoptr (KassaPostingFile) sorted = kassa_posting_file_new ();
  EntrySource source = { scan, order, rates, folded_names, .entry = entry };

  sqlite3_limit (kassa_db_get_handle (db), SQLITE_LIMIT_WORKER_THREADS, 1);
  kassa_db_ensure_function (db, "kassa_next_sort_entry", 1, sql_next_entry);

  /* SQLite sorts in runs of the size of its page cache, on a second thread, and merges them from a
   * temporary file. */
  g_autoptr (KassaQuery) entries =
      kassa_db_query (db,
                      "WITH RECURSIVE entries (entry) AS (SELECT kassa_next_sort_entry (?1)"
                      "  UNION ALL SELECT kassa_next_sort_entry (?1) FROM entries WHERE entry IS NOT NULL)"
                      " SELECT entry FROM entries WHERE entry IS NOT NULL ORDER BY entry",
                      DB_POINTER (&source));
  while (kassa_query_next (entries))
    {
      const char *bytes = kassa_query_blob (entries, 0);
      KassaPosting posting;

      memcpy (&posting, bytes + kassa_query_size (entries, 0) - sizeof posting, sizeof posting);
      kassa_posting_file_append (sorted, &posting);
    }
  return kassa_posting_file_finish (sorted, error) ? g_steal_pointer (&sorted) : NULL;
}

static gboolean
is_same_at (KassaPostingFile *before, guint before_index, KassaPostingFile *after, guint after_index)
{
  KassaPosting first = kassa_posting_file_get (before, before_index),
               second = kassa_posting_file_get (after, after_index);

  return first.booking && kassa_posting_is_same_side (&first, &second);
}

/* The shortest insertion or removal after which the arrays agree again, or else a replacement of one row. */
static KassaSplice
find_splice (KassaPostingFile *before, guint before_index, KassaPostingFile *after, guint after_index)
{
  for (guint distance = 1; distance <= MAX_LOOKAHEAD; distance++)
    {
      if (is_same_at (before, before_index + distance, after, after_index))
        return (KassaSplice){ after_index, distance, 0 };
      if (is_same_at (before, before_index, after, after_index + distance))
        return (KassaSplice){ after_index, 0, distance };
    }
  return (KassaSplice){ after_index, 1, 1 };
}

GArray *
kassa_postings_diff (KassaPostingFile *before, KassaPostingFile *after)
{
  GArray *splices = g_array_new (FALSE, FALSE, sizeof (KassaSplice));
  guint before_count = kassa_posting_file_get_count (before),
        after_count = kassa_posting_file_get_count (after);
  guint before_index = 0, after_index = 0;

  while (before_index < before_count || after_index < after_count)
    {
      KassaSplice splice = { after_index, 1, 1 };

      if (!is_same_at (before, before_index, after, after_index))
        {
          splice = before_index == before_count || after_index == after_count || splices->len == MAX_SPLICES
                       ? (KassaSplice){ after_index, before_count - before_index, after_count - after_index }
                       : find_splice (before, before_index, after, after_index);
          g_array_append_val (splices, splice);
        }
      before_index += splice.n_removed;
      after_index += splice.n_added;
    }
  return splices;
}
