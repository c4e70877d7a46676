#pragma once

#include "ui/widgets/kassa-context.h"

/* Shows one book for all its life. It is the KassaContext of its pages, and its actions are in
 * kassa-window-actions.c. */
#define KASSA_TYPE_WINDOW (kassa_window_get_type ())
G_DECLARE_FINAL_TYPE (KassaWindow, kassa_window, KASSA, WINDOW, AdwApplicationWindow)

KassaWindow *kassa_window_new (GtkApplication *application, KassaBook *book);
/* Returns the page, or NULL if kassa-pages.c has none of that name. */
GtkWidget *kassa_window_show_page (KassaWindow *self, const char *name);
/* Closes as soon as the book's writes are done, even if a dialog is open. */
void kassa_window_close (KassaWindow *self);
