#pragma once

#include "store/book/kassa-book.h"

#include <gtk/gtk.h>

/* A page that is out of sight does no work when the book changes, and catches up when it shows. */

/* Pauses a KassaQueryList while `widget` is hidden. Returns the list. */
GListModel *kassa_read_while_shown (gpointer widget, GListModel *list);
/* The same, but the list reloads in an idle task, so that it does not delay the frame that shows a change. */
GListModel *kassa_read_when_idle (gpointer widget, KassaBook *book, GListModel *list);
/* Calls `update` with the widget now, and after its lists whenever the book changes. A hidden widget is
 * updated when it appears.
 */
void kassa_update_while_shown (gpointer widget, KassaBook *book, GCallback update);

/* A page's constructor leaves its reads and its rows to steps, each short enough for one turn of the main
 * loop. The window runs them in idle tasks when it preloads the page, and all that remain before it maps it.
 */

typedef void (*KassaSetupFunc) (gpointer page, KassaBook *book);

/* Appends a step, which is called with `page` and its book. */
void kassa_page_add_setup_step (gpointer page, KassaSetupFunc step);
/* Returns FALSE if no step was left. */
gboolean kassa_page_run_setup_step (GtkWidget *page, KassaBook *book);
