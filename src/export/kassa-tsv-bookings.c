#include "export/kassa-tsv-bookings.h"

#include "formats/tables/kassa-export-columns.h"
#include "store/book/kassa-book-private.h"
#include "store/bookings/kassa-booking-text.h"

static void
append_text (GString *out, const char *text)
{
  g_autofree char *line = kassa_text_collapse_spaces (text);

  kassa_csv_append_text (out, line);
}

static void
append_cell (GString *out, const KassaBookingRow *row, KassaBookingColumn column)
{
  g_autofree char *text = NULL;

  switch (column)
    {
    case KASSA_BOOKING_COLUMN_DATE:
      g_string_append (out, kassa_date_to_iso (row->date).text);
      break;
    case KASSA_BOOKING_COLUMN_AMOUNT:
      text = kassa_amount_format (row->amount, row->currency, KASSA_AMOUNT_FORMAT_EDITABLE);
      g_string_append_printf (out, "%s\t", text);
      append_text (out, row->currency->code);
      break;
    default:
      text = kassa_booking_row_dup_text (row, column);
      append_text (out, text);
    }
}

char *
kassa_tsv_format_bookings (KassaBook *book, const GArray *postings, guint columns)
{
  KassaDb *db = kassa_book_get_db (book);
  KASSA_HOLD_SNAPSHOT (db);
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < postings->len; i++)
    {
      g_autoptr (KassaBookingRow) row =
          kassa_booking_row_load (db, &g_array_index (postings, KassaPosting, i));
      const char *separator = "";

      for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
        if ((columns & (1U << column)) && column != KASSA_BOOKING_COLUMN_BALANCE)
          {
            g_string_append (out, separator);
            append_cell (out, row, column);
            separator = "\t";
          }
      g_string_append_c (out, '\n');
    }
  return g_string_free_and_steal (out);
}
