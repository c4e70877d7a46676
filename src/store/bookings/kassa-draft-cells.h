#pragma once

#include "store/bookings/kassa-draft.h"
#include "store/bookings/kassa-postings.h"

/* A draft's values as the texts of a table's cells. */

typedef struct
{
  KassaBookingColumn column;
  int side;
  guint line; /* 0 for the booking itself, and from 1 on for the parts of a split */
} KassaDraftCell;

/* The text to edit, or NULL if the value depends on others, as a split's amount does, or is locked. */
char *kassa_draft_dup_cell_text (const KassaDraft *self, KassaBook *book, KassaDraftCell cell);
/* For a cell that has a text to edit. An amount keeps its direction unless `text` starts with a sign. A
 * failure leaves the draft as it was. */
gboolean kassa_draft_set_cell_text (KassaDraft *self, KassaBook *book, KassaDraftCell cell, const char *text,
                                    GError **error);
