#include "store/bookings/kassa-postings.h"

#include "store/book/kassa-book-private.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int
kassa_posting_compare (gconstpointer a, gconstpointer b)
{
  const KassaPosting *first = a, *second = b;

  if (first->date != second->date)
    return COMPARE (second->date, first->date);
  if (first->position != second->position)
    return COMPARE (second->position, first->position);
  if (first->booking != second->booking)
    return COMPARE (second->booking, first->booking);
  return COMPARE (second->side, first->side);
}

GArray *
kassa_postings_load (KassaPostingScan *scan, KassaMonth month)
{
  KASSA_HOLD_SNAPSHOT (scan->db);

  kassa_posting_scan_read_month (scan, month);

  GArray *postings = g_array_sized_new (FALSE, FALSE, sizeof (KassaPosting), scan->match_count);
  g_array_set_size (postings, scan->match_count);
  for (guint i = 0; i < scan->match_count; i++)
    g_array_index (postings, KassaPosting, i) = kassa_posting_scan_get_posting (scan, scan->matches[i]);
  return postings;
}

GArray *
kassa_postings_list_keys (KassaDb *db, const KassaFilter *filter)
{
  KASSA_HOLD_SNAPSHOT (db);
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (KassaKey));
  g_autoptr (KassaPostingScan) scan = kassa_posting_scan_new (db, filter);

  while (kassa_posting_scan_read_next_month (scan))
    for (guint i = 0; i < scan->match_count; i++)
      {
        KassaKey key = kassa_posting_scan_get_posting (scan, scan->matches[i]).booking;

        g_array_append_val (keys, key);
      }
  return keys;
}

guint
kassa_postings_count_after (KassaBook *book, KassaDate date)
{
  return kassa_db_get_int (kassa_book_get_db (book), "SELECT count (*) FROM postings WHERE day > ?",
                           DB_INT (date));
}

gboolean
kassa_postings_have_amount (KassaDb *db, const char *account, KassaAmount amount, KassaDate first,
                            KassaDate last)
{
  return kassa_db_get_int (db,
                           "SELECT 1 FROM postings WHERE day BETWEEN ? AND ? AND account = ? AND amount = ?",
                           DB_INT (first), DB_INT (last), DB_KEY (account), DB_INT (amount));
}

KassaDate
kassa_postings_get_first_date (KassaDb *db, const char *account)
{
  return kassa_db_get_int (db, "SELECT day FROM postings WHERE ? OR account = ? ORDER BY day LIMIT 1",
                           DB_INT (!account), DB_KEY (account));
}
