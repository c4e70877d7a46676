#pragma once

#include "model/loans/kassa-loan.h"

#include <gtk/gtk.h>

/* Fills `box` with a row for each of the first `year_limit` years of `instalments` (KassaInstalment) from
 * `first_year` on, which expands to that year's payments. Returns whether all years fit. */
gboolean kassa_instalment_rows_fill (GtkListBox *box, GArray *instalments, const KassaCurrency *currency,
                                     int first_year, guint year_limit);
