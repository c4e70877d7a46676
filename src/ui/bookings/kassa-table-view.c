#include "ui/bookings/kassa-table-view.h"

#include "ui/widgets/kassa-rows.h"

#define KASSA_TYPE_TABLE_ROW (kassa_table_row_get_type ())
G_DECLARE_FINAL_TYPE (KassaTableRow, kassa_table_row, KASSA, TABLE_ROW, GtkWidget)

struct _KassaTableRow
{
  GtkWidget parent_instance;

  KassaTableCell *cells[KASSA_N_BOOKING_COLUMNS]; /* NULL for a column that was never visible */
};

typedef struct
{
  int x, width;
} ColumnBounds;

struct _KassaTableView
{
  KassaVirtualList parent_instance;

  KassaTableModel *model;
  GtkWidget *titles[KASSA_N_BOOKING_COLUMNS];
  ColumnBounds columns[KASSA_N_BOOKING_COLUMNS];
};

G_DEFINE_FINAL_TYPE (KassaTableRow, kassa_table_row, GTK_TYPE_WIDGET)
G_DEFINE_FINAL_TYPE (KassaTableView, kassa_table_view, KASSA_TYPE_VIRTUAL_LIST)

static void
kassa_table_row_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  const ColumnBounds *columns = KASSA_TABLE_VIEW (gtk_widget_get_parent (widget))->columns;

  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    {
      GtkWidget *cell = GTK_WIDGET (KASSA_TABLE_ROW (widget)->cells[column]);

      if (cell && gtk_widget_get_visible (cell))
        kassa_allocate_at_least (cell, columns[column].x, 0, columns[column].width, height);
    }
}

static void
kassa_table_row_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object)));)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (kassa_table_row_parent_class)->dispose (object);
}

static void
kassa_table_row_class_init (KassaTableRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = kassa_table_row_dispose;
  GTK_WIDGET_CLASS (klass)->size_allocate = kassa_table_row_size_allocate;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "tablerow");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_ROW);
}

static void
kassa_table_row_init (KassaTableRow *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
}

static void
update_selected_state (KassaTableView *self, GtkWidget *row, guint position)
{
  gboolean is_selected = kassa_table_model_is_selected (self->model, position);

  if (is_selected)
    gtk_widget_set_state_flags (row, GTK_STATE_FLAG_SELECTED, FALSE);
  else
    gtk_widget_unset_state_flags (row, GTK_STATE_FLAG_SELECTED);
  gtk_accessible_update_state (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_STATE_SELECTED, is_selected, -1);
}

static void
on_selection_changed (KassaTableView *self)
{
  gtk_accessible_update_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_ROW_COUNT,
                                  (int) kassa_table_model_get_row_count (self->model), -1);
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self)); row;
       row = gtk_widget_get_next_sibling (row))
    update_selected_state (self, row, kassa_virtual_list_get_row_position (KASSA_VIRTUAL_LIST (self), row));
}

static guint
kassa_table_view_get_row_count (KassaVirtualList *list)
{
  return kassa_table_model_get_row_count (KASSA_TABLE_VIEW (list)->model);
}

static guint
kassa_table_view_get_cursor (KassaVirtualList *list)
{
  return kassa_table_model_get_cursor (KASSA_TABLE_VIEW (list)->model);
}

static int
kassa_table_view_get_usual_row_height (KassaVirtualList *list)
{
  return kassa_table_cell_get_line_height ();
}

static int
kassa_table_view_get_row_height (KassaVirtualList *list, guint position)
{
  return (int) kassa_table_model_get_line_count (KASSA_TABLE_VIEW (list)->model, position)
         * kassa_table_cell_get_line_height ();
}

static GtkWidget *
kassa_table_view_create_row (KassaVirtualList *list)
{
  return g_object_new (KASSA_TYPE_TABLE_ROW, NULL);
}

static void
kassa_table_view_bind_row (KassaVirtualList *list, GtkWidget *widget, guint position)
{
  KassaTableView *self = KASSA_TABLE_VIEW (list);
  KassaTableRow *row = KASSA_TABLE_ROW (widget);
  GtkWidget *previous = NULL;

  if (position != GTK_INVALID_LIST_POSITION)
    gtk_accessible_update_relation (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_RELATION_ROW_INDEX,
                                    (int) position + 1, -1);
  update_selected_state (self, widget, position);
  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    {
      gboolean is_visible = gtk_widget_get_visible (self->titles[column]);

      if (is_visible && !row->cells[column])
        {
          row->cells[column] = kassa_table_cell_new (self->model, column);
          gtk_widget_insert_after (GTK_WIDGET (row->cells[column]), GTK_WIDGET (row), previous);
        }
      if (!row->cells[column])
        continue;
      previous = GTK_WIDGET (row->cells[column]);
      gtk_widget_set_visible (previous, is_visible);
      kassa_table_cell_set_position (row->cells[column], position);
    }
}

/* Returns whether any have changed. */
static gboolean
update_column_bounds (KassaTableView *self)
{
  ColumnBounds columns[KASSA_N_BOOKING_COLUMNS] = { 0 };
  graphene_rect_t bounds;

  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    if (gtk_widget_get_visible (self->titles[column])
        && gtk_widget_compute_bounds (self->titles[column], GTK_WIDGET (self), &bounds))
      columns[column] = (ColumnBounds){ (int) bounds.origin.x, (int) bounds.size.width };
  if (memcmp (columns, self->columns, sizeof columns) == 0)
    return FALSE;
  memcpy (self->columns, columns, sizeof columns);
  return TRUE;
}

static void
kassa_table_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  if (update_column_bounds (KASSA_TABLE_VIEW (widget)))
    for (GtkWidget *row = gtk_widget_get_first_child (widget); row; row = gtk_widget_get_next_sibling (row))
      gtk_widget_queue_allocate (row);

  GTK_WIDGET_CLASS (kassa_table_view_parent_class)->size_allocate (widget, width, height, baseline);
}

static void
kassa_table_view_finalize (GObject *object)
{
  g_object_unref (KASSA_TABLE_VIEW (object)->model);

  G_OBJECT_CLASS (kassa_table_view_parent_class)->finalize (object);
}

static void
kassa_table_view_class_init (KassaTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  KassaVirtualListClass *list_class = KASSA_VIRTUAL_LIST_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = kassa_table_view_finalize;
  widget_class->size_allocate = kassa_table_view_size_allocate;
  list_class->get_row_count = kassa_table_view_get_row_count;
  list_class->get_cursor = kassa_table_view_get_cursor;
  list_class->get_usual_row_height = kassa_table_view_get_usual_row_height;
  list_class->get_row_height = kassa_table_view_get_row_height;
  list_class->create_row = kassa_table_view_create_row;
  list_class->bind_row = kassa_table_view_bind_row;
  gtk_widget_class_set_css_name (widget_class, "tableview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
}

static void
kassa_table_view_init (KassaTableView *self)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_MULTI_SELECTABLE, TRUE, -1);
}

KassaVirtualList *
kassa_table_view_new (KassaTableModel *model, GtkWidget *const *titles)
{
  KassaTableView *self = g_object_new (KASSA_TYPE_TABLE_VIEW, NULL);

  self->model = g_object_ref (model);
  memcpy ((gpointer) self->titles, (gconstpointer) titles, sizeof self->titles);
  g_signal_connect_object (model, "selection-changed", G_CALLBACK (on_selection_changed), self,
                           G_CONNECT_SWAPPED);
  return KASSA_VIRTUAL_LIST (self);
}

KassaTableCell *
kassa_table_view_get_cell (KassaTableView *self, guint position, KassaBookingColumn column)
{
  KassaTableRow *row = (KassaTableRow *) kassa_virtual_list_get_row (KASSA_VIRTUAL_LIST (self), position);

  return row && gtk_widget_get_visible (self->titles[column]) ? row->cells[column] : NULL;
}
