#pragma once

#include <gtk/gtk.h>

/* A scrollable list that has widgets only for the rows in view, the cursor's and the focused one. GTK's list
 * views build and style some 200 rows, however few are visible. */
#define KASSA_TYPE_VIRTUAL_LIST (kassa_virtual_list_get_type ())
G_DECLARE_DERIVABLE_TYPE (KassaVirtualList, kassa_virtual_list, KASSA, VIRTUAL_LIST, GtkWidget)

struct _KassaVirtualListClass
{
  GtkWidgetClass parent_class;

  guint (*get_row_count) (KassaVirtualList *self);
  guint (*get_cursor) (KassaVirtualList *self);
  /* In pixels, and positive. The scrollbar counts each row with the usual height. */
  int (*get_usual_row_height) (KassaVirtualList *self);
  int (*get_row_height) (KassaVirtualList *self, guint position);
  GtkWidget *(*create_row) (KassaVirtualList *self);
  /* `position` is GTK_INVALID_LIST_POSITION for a row that becomes a spare. */
  void (*bind_row) (KassaVirtualList *self, GtkWidget *row, guint position);
};

/* Binds all rows again. */
void kassa_virtual_list_refresh (KassaVirtualList *self);
/* As GListModel::items-changed. The rows in view stay there, unless the list is at its top. The refresh is
 * deferred until before the next frame. */
void kassa_virtual_list_splice (KassaVirtualList *self, guint position, guint removed_count,
                                guint added_count);
guint kassa_virtual_list_get_top_position (KassaVirtualList *self);
/* For a model whose rows have moved: the top row is now at `position`. A list at its top stays there. Call
 * kassa_virtual_list_refresh() next. */
void kassa_virtual_list_set_top_position (KassaVirtualList *self, guint position);
/* Scrolls as little as shows the row at `position`. */
void kassa_virtual_list_scroll_to (KassaVirtualList *self, guint position);
gboolean kassa_virtual_list_is_row_in_view (KassaVirtualList *self, guint position);
/* How many rows Page Up and Page Down move by. */
int kassa_virtual_list_get_page_step (KassaVirtualList *self);
/* NULL if the row has no widget. */
GtkWidget *kassa_virtual_list_get_row (KassaVirtualList *self, guint position);
/* `row` is a child or NULL. GTK_INVALID_LIST_POSITION unless it is bound. */
guint kassa_virtual_list_get_row_position (KassaVirtualList *self, GtkWidget *row);
