#include "ui/reports/kassa-report-grid.h"

#include "ui/reports/kassa-report-text.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

typedef struct
{
  const KassaReport *report;
  const KassaReportColumn *column; /* NULL for the labels */
} Column;

static void
on_clicked (GtkButton *button, const KassaFilter *filter)
{
  KassaFilter kept = *filter;

  kassa_context_show_bookings (kassa_context_find (button), &kept);
}

static void
free_closure_data (gpointer data, GClosure *closure)
{
  g_free (data);
}

static void
bind_cell (GtkListItemFactory *factory, GtkColumnViewCell *cell, const Column *self)
{
  const KassaReportRow *row = kassa_report_get_line (self->report, gtk_column_view_cell_get_position (cell));
  g_autofree char *text =
      self->column ? kassa_report_column_format (self->column, self->report, row) : g_strdup (row->label);
  GtkWidget *child = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", self->column ? 1.0 : 0.0, NULL);

  gtk_widget_add_css_class (child, "numeric");
  kassa_set_css_class (child, "heading", row == &self->report->total);
  kassa_set_css_class (child, "dimmed",
                       self->column && self->column->bucket
                           && kassa_report_column_get (self->column, row) == 0);
  if (!self->column)
    g_object_set (child, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 12, "max-width-chars", 14, NULL);
  else if (kassa_report_column_has_bookings (self->column, row)
           && (!self->column->bucket || kassa_report_column_get (self->column, row) != 0))
    {
      KassaFilter filter = kassa_report_column_get_filter (self->column, row);

      child = g_object_new (GTK_TYPE_BUTTON, "child", child, "has-frame", FALSE, "tooltip-text",
                            _ ("Show Bookings"), NULL);
      kassa_set_accessible_label (child, text);
      g_signal_connect_data (child, "clicked", G_CALLBACK (on_clicked), g_memdup2 (&filter, sizeof filter),
                             free_closure_data, G_CONNECT_DEFAULT);
    }
  gtk_column_view_cell_set_child (cell, child);
}

static void
bind_row (GtkListItemFactory *factory, GtkColumnViewRow *item, const KassaReport *report)
{
  g_autofree char *text = kassa_report_describe_row (
      report, kassa_report_get_line (report, gtk_column_view_row_get_position (item)), NULL, ", ");

  gtk_column_view_row_set_accessible_label (item, text);
  gtk_column_view_row_set_activatable (item, FALSE);
}

static void
append_column (GtkColumnView *view, const char *title, Column content)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (title, factory);

  g_signal_connect_data (factory, "bind", G_CALLBACK (bind_cell), g_memdup2 (&content, sizeof content),
                         free_closure_data, G_CONNECT_DEFAULT);
  gtk_column_view_column_set_expand (column, content.column == NULL);
  gtk_column_view_append_column (view, column);
}

/* A column view has no setting for this. */
static void
align_titles_with_amounts (GtkWidget *view)
{
  GtkWidget *title = gtk_widget_get_first_child (gtk_widget_get_first_child (view));

  while ((title = gtk_widget_get_next_sibling (title)))
    gtk_widget_set_halign (gtk_widget_get_first_child (title), GTK_ALIGN_END);
}

GtkWidget *
kassa_report_grid_new (const KassaReport *report)
{
  g_autoptr (GPtrArray) columns = kassa_report_list_columns (report);
  g_autoptr (GtkListItemFactory) rows = gtk_signal_list_item_factory_new ();
  GtkStringList *lines = gtk_string_list_new (NULL);

  for (guint i = 0; i < kassa_report_count_lines (report); i++)
    gtk_string_list_append (lines, kassa_report_get_line (report, i)->label);

  GtkWidget *widget = gtk_column_view_new (GTK_SELECTION_MODEL (gtk_no_selection_new (G_LIST_MODEL (lines))));
  GtkColumnView *view = GTK_COLUMN_VIEW (widget);

  g_signal_connect (rows, "bind", G_CALLBACK (bind_row), (gpointer) report);
  g_object_set (view, "row-factory", rows, "reorderable", FALSE, "show-row-separators", TRUE, "tab-behavior",
                GTK_LIST_TAB_ITEM, NULL);
  append_column (view, kassa_report_get_row_title (report), (Column){ report });
  for (guint i = 0; i < columns->len; i++)
    append_column (view, ((const KassaReportColumn *) columns->pdata[i])->title,
                   (Column){ report, columns->pdata[i] });
  align_titles_with_amounts (widget);
  g_object_set_data_full (G_OBJECT (view), "columns", g_steal_pointer (&columns),
                          (GDestroyNotify) g_ptr_array_unref);
  gtk_widget_add_css_class (widget, "report");
  kassa_set_accessible_label (view, kassa_report_get_heading (report));
  return widget;
}
