#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* Runs `func` on the book of the window that `widget` is in, as one step of undo named `undo_label`. Then it
 * shows the error, or `toast` with an Undo button. `toast` is plain text, and NULL for none. */
void kassa_write_with_toast (gpointer widget, const char *undo_label, const char *toast, KassaWriteFunc func,
                             gpointer data, GDestroyNotify free_data);
/* The same, and after a successful write it calls `saved` with `widget`, if that is still in the window. */
typedef void (*KassaSavedFunc) (GtkWidget *widget);
void kassa_write_with_callback (gpointer widget, const char *undo_label, const char *toast,
                                KassaWriteFunc func, gpointer data, GDestroyNotify free_data,
                                KassaSavedFunc saved);
/* The same for moving one record to the trash. */
void kassa_delete_with_toast (gpointer widget, const char *undo_label, const char *toast,
                              KassaRecordType type, const char *id);
/* An alert over the window that `widget` is in. */
void kassa_show_error (GtkWidget *widget, const char *heading, const GError *error);
/* Marks a field as holding bad input, for the eye and for screen readers. */
void kassa_mark_invalid (gpointer field, gboolean invalid);
