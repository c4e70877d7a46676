#include "store/bookings/kassa-booking-text.h"

#include <glib/gi18n.h>

char *
kassa_booking_row_describe_purpose (const KassaBookingRow *row)
{
  if (row->part_accounts)
    {
      /* Translators: %s lists the other accounts of a split’s parts. */
      g_autofree char *parts = g_strdup_printf (_ ("Transfer with %s"), row->part_accounts);

      return row->category ? g_strconcat (row->category, ", ", parts, NULL) : g_steal_pointer (&parts);
    }
  if (row->other_account)
    return g_strdup_printf ((row->side == 0 && row->amount == 0) || row->amount < 0 ? _ ("Transfer to %s")
                                                                                    : _ ("Transfer from %s"),
                            row->other_account);
  return g_strdup (row->category);
}

char *
kassa_booking_row_dup_text (const KassaBookingRow *row, KassaBookingColumn column)
{
  gboolean payee_names_transfer = row->other_account && !row->payee;

  switch (column)
    {
    case KASSA_BOOKING_COLUMN_PAYEE:
      return payee_names_transfer ? kassa_booking_row_describe_purpose (row) : g_strdup (row->payee);
    case KASSA_BOOKING_COLUMN_CATEGORY:
      return payee_names_transfer || (row->other_account && row->category)
                 ? g_strdup (row->category)
                 : kassa_booking_row_describe_purpose (row);
    case KASSA_BOOKING_COLUMN_ACCOUNT:
      return g_strdup (row->account);
    case KASSA_BOOKING_COLUMN_TAGS:
      return g_strdup (row->tags);
    case KASSA_BOOKING_COLUMN_NOTE:
      return row->note ? kassa_text_collapse_spaces (row->note) : NULL;
    case KASSA_BOOKING_COLUMN_MARK:
      return g_strdup (row->reconciled ? _ ("Reconciled") : row->cleared ? _ ("Cleared") : NULL);
    default:
      return NULL;
    }
}
