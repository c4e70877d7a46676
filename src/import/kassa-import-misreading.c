#include "formats/common/kassa-date-order.h"
#include "import/kassa-import-private.h"
#include "model/kassa-error.h"
#include "store/bookings/kassa-line-lookup.h"

#include <glib/gi18n.h>

/* Detects a file that an earlier import has read with other dates or signs. The text of its bookings may be
 * from other columns, so only dates and amounts are compared. */

#define MAX_SAMPLE_LINES 40
#define MAX_BOOKINGS_PER_DAY 200

/* The date that a misreading gives the line, or 0 if it cannot apply. */
typedef KassaDate (*DateFunc) (const KassaStatementLine *line);

static KassaDate
get_same_date (const KassaStatementLine *line)
{
  return line->date;
}

static KassaDate
get_purchase_date (const KassaStatementLine *line)
{
  return line->purchase_date ? line->purchase_date : line->date;
}

static KassaDate
get_record_date (const KassaStatementLine *line)
{
  return line->record_date;
}

static KassaDate
swap_day_and_month (const KassaStatementLine *line)
{
  return kassa_date_swap_day_and_month (line->date);
}

static KassaDate
swap_purchase_day_and_month (const KassaStatementLine *line)
{
  return kassa_date_swap_day_and_month (get_purchase_date (line));
}

static KassaDate
swap_day_and_year (const KassaStatementLine *line)
{
  return kassa_date_from_parts (2000 + line->date % 100, line->date / 100 % 100, line->date / 10000 % 100);
}

/* Whether the account has an imported booking of `amount` on `date` that is not in `taken`. */
static gboolean
has_unclaimed_booking (const KassaImportAccount *account, KassaDate date, KassaAmount amount,
                       GHashTable *taken)
{
  g_autoptr (GArray) keys = kassa_lines_list_bookings (account->db, account->id.text, date, date);

  for (guint i = 0; i < MIN (keys->len, MAX_BOOKINGS_PER_DAY); i++)
    {
      KassaKey key = g_array_index (keys, KassaKey, i);
      g_autoptr (KassaRecord) record =
          g_hash_table_contains (taken, &key)
              ? NULL
              : kassa_record_load_by_key (account->db, KASSA_RECORD_BOOKING, key);
      KassaBooking booking = kassa_booking_view (record ? record->fields : NULL);

      if (booking.n_sides == 1 && booking.sides[0].amount == amount)
        return TRUE;
    }
  return FALSE;
}

/* The first of the lines that the account has on `get_date` with their amounts times `sign`, if those are
 * most of the lines that such a misreading changes; or NULL. `has_several_dates` says whether they are of
 * more than one day. */
static const KassaImportLine *
find_misread_line (GPtrArray *lines, DateFunc get_date, int sign, GHashTable *taken,
                   gboolean *has_several_dates)
{
  const KassaImportLine *first = NULL;
  guint n_changed = 0, n_found = 0;

  *has_several_dates = FALSE;
  for (guint i = 0; i < lines->len; i++)
    {
      const KassaImportLine *line = lines->pdata[i];
      KassaDate date = get_date (line->source);

      if (!date || (sign > 0 && (date == line->source->date || date == line->source->purchase_date)))
        continue;
      n_changed++;
      if (!has_unclaimed_booking (line->account, date, sign * line->amount, taken))
        continue;
      n_found++;
      first = first ? first : line;
      *has_several_dates |= line->source->date != first->source->date;
    }
  return 2 * n_found > n_changed ? first : NULL;
}

gboolean
kassa_import_check_misread_lines (KassaImport *self, KassaImportAccount *account, GError **error)
{
  static const DateFunc date_funcs[] = { get_same_date,      get_purchase_date,           get_record_date,
                                         swap_day_and_month, swap_purchase_day_and_month, swap_day_and_year };
  g_autoptr (GHashTable) taken = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GPtrArray) lines = g_ptr_array_new ();
  const KassaImportLine *suspect = NULL;

  if (account->is_new || self->statement->is_book)
    return TRUE;
  KASSA_IMPORT_FOREACH_LINE (line, account)
    if (line->pair || line->outcome != KASSA_OUTCOME_ADDED)
      g_hash_table_add (taken, (gpointer) (line->pair ? &line->pair->candidate->booking : &line->booking));
    else if (lines->len < MAX_SAMPLE_LINES && line->amount != 0 && !kassa_import_is_correction (line))
      g_ptr_array_add (lines, line);
  for (guint i = 0; i < G_N_ELEMENTS (date_funcs); i++)
    for (int sign = -1; sign <= 1; sign += 2)
      {
        gboolean has_several_dates;
        const KassaImportLine *line =
            find_misread_line (lines, date_funcs[i], sign, taken, &has_several_dates);

        /* On one day, it could be a reversal, or a standing order that is paid on 2 January and 1 February.
         */
        if (line && has_several_dates)
          return kassa_fail (
              error, KASSA_ERROR_INVALID,
              sign < 0
                  ? _ ("“%s” has lines of this file with the opposite signs. If that earlier import was wrong, delete its bookings first")
                  : _ ("“%s” has lines of this file on other dates. If that earlier import was wrong, delete its bookings first"),
              account->name);
        suspect = suspect ? suspect : line;
      }
  if (suspect)
    kassa_warn (self->warnings,
                _ ("Line %u resembles an imported booking with another date or sign, and may be there twice"),
                suspect->source->line);
  return TRUE;
}
