#include "import/kassa-import-private.h"
#include "store/bookings/kassa-line-lookup.h"

#include <glib/gi18n.h>

/* Recognises lines that an earlier import has read with other columns as their text, date or amount. Those
 * have other IDs, and the matcher cannot prove them one by one. */

#define MAX_BOOKINGS_PER_DAY 200
/* Fees and taxes change an amount by a tenth at most. */
#define AMOUNT_TOLERANCE_DIVISOR 10

typedef struct
{
  KassaImportLine *line;
  KassaKey booking;
  gboolean has_other_amount;
} Rereading;

/* Whether one text is the other with further columns before or after it. */
static gboolean
is_text_extended (const char *first, const char *second)
{
  return first && second && !g_str_equal (first, second)
         && (strstr (first, second) || strstr (second, first));
}

/* Sets `found->booking` to an imported booking on `date` that is not in `taken`. */
static gboolean
find_booking (Rereading *found, KassaDate date, GHashTable *taken)
{
  const KassaImportLine *line = found->line;
  g_autoptr (GArray) keys = kassa_lines_list_bookings (line->account->db, line->account->id.text, date, date);

  for (guint i = 0; i < MIN (keys->len, MAX_BOOKINGS_PER_DAY); i++)
    {
      found->booking = g_array_index (keys, KassaKey, i);
      if (g_hash_table_contains (taken, &found->booking))
        continue;

      g_autoptr (KassaRecord) record =
          kassa_record_load_by_key (line->account->db, KASSA_RECORD_BOOKING, found->booking);
      KassaBooking booking = kassa_booking_view (record ? record->fields : NULL);

      if (booking.n_sides == 1 && is_text_extended (booking.bank_text, line->source->text)
          && ABS (booking.sides[0].amount - line->amount) <= ABS (line->amount) / AMOUNT_TOLERANCE_DIVISOR)
        {
          found->has_other_amount = booking.sides[0].amount != line->amount;
          return TRUE;
        }
    }
  return FALSE;
}

static void
add_key (GHashTable *keys, KassaKey key)
{
  g_hash_table_add (keys, g_memdup2 (&key, sizeof key));
}

/* One such booking can be another purchase at the same shop. It takes an unbroken run from the first new line
 * to the end of what the account has from that period, of two lines or more. */
void
kassa_import_find_reread_lines (KassaImport *self, KassaImportAccount *account)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GArray) run = g_array_new (FALSE, FALSE, sizeof (Rereading));
  guint n_other_amounts = 0;
  KassaDate next_date = 0;

  if (account->is_new || self->statement->is_book)
    return;
  KASSA_IMPORT_FOREACH_LINE (line, account)
    if (line->pair || line->outcome != KASSA_OUTCOME_ADDED)
      add_key (taken, line->pair ? line->pair->candidate->booking : line->booking);
  KASSA_IMPORT_FOREACH_LINE (line, account)
    {
      const KassaStatementLine *source = line->source;
      Rereading found = { line };

      if (line->pair || line->outcome != KASSA_OUTCOME_ADDED || source->is_opening)
        continue;
      if (source->bank_id || line->partner
          || !((source->purchase_date && find_booking (&found, source->purchase_date, taken))
               || find_booking (&found, source->date, taken)))
        {
          next_date = kassa_date_add_days (source->date, 1);
          break;
        }
      add_key (taken, found.booking);
      g_array_append_val (run, found);
    }
  if (run->len == 1 && g_array_index (run, Rereading, 0).has_other_amount)
    kassa_warn (self->warnings,
                _ ("Line %u resembles an imported booking of that day, and may be there twice"),
                g_array_index (run, Rereading, 0).line->source->line);
  if (run->len < 2)
    return;
  if (next_date
      && kassa_lines_exist (account->db, account->id.text, next_date,
                            account->lines[account->source->lines->len - 1].source->date))
    return;
  for (guint i = 0; i < run->len; i++)
    {
      const Rereading *found = &g_array_index (run, Rereading, i);

      found->line->outcome = KASSA_OUTCOME_KNOWN;
      found->line->booking = found->booking;
      if (found->has_other_amount && n_other_amounts++ == 0)
        kassa_warn (
            self->warnings,
            _ ("Line %u, and perhaps others, was imported earlier with another amount; its booking was not changed"),
            found->line->source->line);
    }
}
