#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* Keeps the keyboard on the rows of Review, whose sections are separate lists. */

/* Focuses the first row in `widget` for GTK_DIR_DOWN, or the last for GTK_DIR_UP. FALSE if none is visible.
 */
gboolean kassa_review_focus_row (GtkWidget *widget, GtkDirectionType direction);
/* Makes Up and Down move from `list` to the rows of the neighboring AdwPreferencesGroup. */
void kassa_review_link_list (GtkWidget *list);
/* kassa_write_with_toast(), after which the focus is on a row of the page that `widget` is in. */
void kassa_review_write_answer (GtkWidget *widget, const char *undo_label, const char *toast,
                                KassaWriteFunc func, gpointer data, GDestroyNotify free_data);
