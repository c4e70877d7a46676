#pragma once

#include "model/kassa-amount.h"
#include "store/book/kassa-record.h"

/* What the book knows of a statement's lines. */

typedef enum
{
  KASSA_LINE_UNKNOWN,
  KASSA_LINE_KNOWN,
  KASSA_LINE_DELETED, /* by a person */
} KassaLineState;

/* `booking` becomes the key of the booking that stands for the line with this `id`. `in_trash`, which may be
 * NULL, says whether the line's own record is in the trash. */
KassaLineState kassa_line_look_up (KassaDb *db, const char *id, KassaKey *booking, gboolean *in_trash);
gboolean kassa_line_has_bank_id (KassaDb *db, KassaKey booking);
/* Whether the account has a line that the bank booked from `first` to `last`. */
gboolean kassa_lines_exist (KassaDb *db, const char *account, KassaDate first, KassaDate last);
/* What to add to the account's balance on `date` to count its lines by the bank's dates instead of their
 * bookings'. */
KassaAmount kassa_lines_get_bank_difference (KassaDb *db, const char *account, KassaDate date);
/* The KassaKey of the account's bookings from `first` to `last` that have a line. */
GArray *kassa_lines_list_bookings (KassaDb *db, const char *account, KassaDate first, KassaDate last);
