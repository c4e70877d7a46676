#pragma once

#include <gtk/gtk.h>

/* A list model that starts with the first items of another and gains the rest in idle tasks while its widget
 * is mapped, so that a page is drawn before the rows outside its viewport are built. Unlike a
 * GtkSliceListModel, it reports an insertion or a removal without replacing the items after it. */
#define KASSA_TYPE_INCREMENTAL_LIST (kassa_incremental_list_get_type ())
G_DECLARE_FINAL_TYPE (KassaIncrementalList, kassa_incremental_list, KASSA, INCREMENTAL_LIST, GObject)

/* `widget` is the GtkListBox that will own the returned model. */
GListModel *kassa_incremental_list_new (GListModel *source, gpointer widget, guint initial_count);
/* Builds the missing rows now, so that keyboard navigation skips none. The box's own cursor keys do so too.
 */
void kassa_list_box_build_all_rows (GtkListBox *box);
