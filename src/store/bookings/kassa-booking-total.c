#include "store/bookings/kassa-booking-total.h"

#include "store/book/kassa-book-private.h"
#include "store/book/kassa-settings.h"

#define SLICE_US 4000
#define ROWS_BETWEEN_CLOCK_CHECKS 256

struct KassaTotalJob
{
  KassaBook *book;
  KassaSortedBookings *rows;
  GArray *ranges;
  KassaTotalFunc done;
  gpointer data;

  KassaRates *rates;
  guint idle_id;
  guint range_index, offset;
  KassaBookingTotal total;      /* its amount counts while all rows have one currency */
  KassaAmount converted_amount; /* in the book's currency */
};

static void
add_row (KassaTotalJob *self, guint position)
{
  KassaPosting posting = kassa_sorted_bookings_get_posting (self->rows, position);
  const KassaCurrency *currency =
      kassa_booking_list_get_account_currency (kassa_sorted_bookings_get_list (self->rows), posting.account);

  self->total.converted |= self->total.currency && self->total.currency != currency;
  self->total.currency = currency;
  if (!self->total.converted)
    kassa_db_add (kassa_book_get_db (self->book), &self->total.amount, posting.amount);
  kassa_rates_add (self->rates, &self->converted_amount, posting.amount, currency->code, posting.date);
}

static gboolean
run_slice (gpointer data)
{
  KassaTotalJob *self = data;
  gint64 deadline = g_get_monotonic_time () + SLICE_US;

  for (guint row_count = 1; self->range_index < self->ranges->len; self->range_index++, self->offset = 0)
    {
      KassaRowRange range = g_array_index (self->ranges, KassaRowRange, self->range_index);

      for (; self->offset < range.length; self->offset++)
        {
          if (row_count++ % ROWS_BETWEEN_CLOCK_CHECKS == 0 && g_get_monotonic_time () > deadline)
            return G_SOURCE_CONTINUE;
          add_row (self, range.start + self->offset);
        }
    }
  if (self->total.converted || !self->total.currency)
    self->total = (KassaBookingTotal){ self->converted_amount,
                                       kassa_settings_get_currency (kassa_book_get_db (self->book)),
                                       self->total.converted, kassa_rates_get_missing (self->rates) };
  self->idle_id = 0;
  kassa_book_check_reads (self->book);
  self->done (self->data, &self->total);
  return G_SOURCE_REMOVE;
}

KassaTotalJob *
kassa_total_job_start (KassaBook *book, KassaSortedBookings *rows, GArray *ranges, KassaTotalFunc done,
                       gpointer data)
{
  KassaTotalJob *self = g_new (KassaTotalJob, 1);
  KassaBookingList *list = kassa_sorted_bookings_get_list (rows);
  KassaRowRange all = { 0, kassa_sorted_bookings_get_count (rows) };
  KassaAmount list_sum = 0;
  gboolean covers_all =
      !ranges || (ranges->len == 1 && g_array_index (ranges, KassaRowRange, 0).length == all.length);
  const KassaCurrency *list_currency = list && covers_all && !kassa_booking_list_is_loading (list)
                                           ? kassa_booking_list_get_sum (list, &list_sum)
                                           : NULL;

  *self = (KassaTotalJob){ g_object_ref (book),
                           g_object_ref (rows),
                           g_array_new (FALSE, FALSE, sizeof all),
                           done,
                           data,
                           kassa_rates_new (kassa_book_get_db (book)) };
  if (list_currency)
    self->total = (KassaBookingTotal){ list_sum, list_currency };
  else if (covers_all)
    g_array_append_val (self->ranges, all);
  else
    g_array_append_vals (self->ranges, ranges->data, ranges->len);
  if (run_slice (self))
    self->idle_id = g_idle_add (run_slice, self);
  return self;
}

void
kassa_total_job_free (KassaTotalJob *self)
{
  g_clear_handle_id (&self->idle_id, g_source_remove);
  kassa_rates_free (self->rates);
  g_array_unref (self->ranges);
  g_object_unref (self->rows);
  g_object_unref (self->book);
  g_free (self);
}
