#pragma once

#include "model/kassa-amount.h"
#include "model/kassa-text.h"
#include "store/book/kassa-book.h"
#include "store/book/kassa-record.h"
#include "store/bookings/kassa-booking-rows.h"
#include "store/index/kassa-posting-index.h"

/* Reading bookings for lists. A list has a row for each side, so a transfer shows in both of its accounts. */

/* The columns of a table of bookings. */
typedef enum
{
  KASSA_BOOKING_COLUMN_DATE,
  KASSA_BOOKING_COLUMN_PAYEE,
  KASSA_BOOKING_COLUMN_CATEGORY,
  KASSA_BOOKING_COLUMN_ACCOUNT,
  KASSA_BOOKING_COLUMN_TAGS,
  KASSA_BOOKING_COLUMN_NOTE,
  KASSA_BOOKING_COLUMN_AMOUNT,
  KASSA_BOOKING_COLUMN_BALANCE,
  KASSA_BOOKING_COLUMN_MARK,
  KASSA_N_BOOKING_COLUMNS,
} KassaBookingColumn;

/* Money without a category is income if it comes in. A refund is negative spending. */
#define KASSA_SQL_IS_INCOME(inflow)                                                                          \
  "iif (category = 0, " inflow ", category IN (SELECT key FROM names WHERE type = 'category' AND income))"

/* Negative if `a` comes first in a list, which runs from the newest to the oldest. */
int kassa_posting_compare (gconstpointer a, gconstpointer b);
/* The KassaPosting of a month that `scan` finds, newest first. */
GArray *kassa_postings_load (KassaPostingScan *scan, KassaMonth month);
/* The KassaKey of the booking of each posting that `filter` finds. */
GArray *kassa_postings_list_keys (KassaDb *db, const KassaFilter *filter);
gboolean kassa_postings_have_amount (KassaDb *db, const char *account, KassaAmount amount, KassaDate first,
                                     KassaDate last);
/* Of all accounts if `account` is NULL; 0 if there are no bookings. */
KassaDate kassa_postings_get_first_date (KassaDb *db, const char *account);
guint kassa_postings_count_after (KassaBook *book, KassaDate date);
