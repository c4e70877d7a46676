#pragma once

#include "store/bookings/kassa-postings.h"

#include <adwaita.h>

/* An entry for one column of a booking. It suggests names, and Up and Down step a date by a day. */
#define KASSA_TYPE_CELL_ENTRY (kassa_cell_entry_get_type ())
G_DECLARE_FINAL_TYPE (KassaCellEntry, kassa_cell_entry, KASSA, CELL_ENTRY, AdwBin)

/* `label` is its name for screen readers. */
KassaCellEntry *kassa_cell_entry_new (KassaBook *book, KassaBookingColumn column, const char *label);
GtkEntry *kassa_cell_entry_get_entry (KassaCellEntry *self);
const char *kassa_cell_entry_get_text (KassaCellEntry *self);
/* Opens no suggestions. NULL empties it. */
void kassa_cell_entry_set_text (KassaCellEntry *self, const char *text);
/* Marks and focuses the entry, and shows the plain `message`. */
void kassa_cell_entry_refuse (KassaCellEntry *self, const char *message);
