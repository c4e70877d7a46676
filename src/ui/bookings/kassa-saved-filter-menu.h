#pragma once

#include "store/bookings/kassa-postings.h"

#include <gtk/gtk.h>

/* A menu of the book's saved filters, which shows their bookings, saves the current filter under a name, and
 * renames or deletes the one that is in use. Its actions have the prefix "filters". */
#define KASSA_TYPE_SAVED_FILTER_MENU (kassa_saved_filter_menu_get_type ())
G_DECLARE_FINAL_TYPE (KassaSavedFilterMenu, kassa_saved_filter_menu, KASSA, SAVED_FILTER_MENU,
                      GSimpleActionGroup)

/* Fills `menu`, and inserts the actions into `page`, which owns the result. */
KassaSavedFilterMenu *kassa_saved_filter_menu_new (GtkWidget *page, KassaBook *book, GMenu *menu);
void kassa_saved_filter_menu_set_filter (KassaSavedFilterMenu *self, const KassaFilter *filter);
