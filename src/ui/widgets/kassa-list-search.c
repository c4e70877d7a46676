#include "ui/widgets/kassa-list-search.h"

#include <adwaita.h>

static GtkListView *
find_list_view (GtkWidget *widget)
{
  GtkListView *view = GTK_IS_LIST_VIEW (widget) ? GTK_LIST_VIEW (widget) : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child && !view;
       child = gtk_widget_get_next_sibling (child))
    view = find_list_view (child);
  return view;
}

static gboolean
on_search_activated (GSignalInvocationHint *hint, guint value_count, const GValue *values, gpointer data)
{
  GtkWidget *entry = g_value_get_object (values);
  GtkWidget *popover = gtk_widget_get_ancestor (entry, GTK_TYPE_POPOVER);
  gboolean is_in_choice = popover
                          && (gtk_widget_get_ancestor (popover, ADW_TYPE_COMBO_ROW)
                              || GTK_IS_DROP_DOWN (gtk_widget_get_parent (popover)));
  GtkListView *view = is_in_choice ? find_list_view (popover) : NULL;

  if (!view || *gtk_editable_get_text (GTK_EDITABLE (entry)) == '\0')
    return TRUE;

  /* The entry delays this signal, so a fast typist's list is not filtered yet. */
  g_signal_emit_by_name (entry, "search-changed");

  GtkSelectionModel *matches = gtk_list_view_get_model (view);
  if (g_list_model_get_n_items (G_LIST_MODEL (matches)) == 0)
    {
      gtk_widget_error_bell (entry);
      return TRUE;
    }
  gtk_selection_model_select_item (matches, 0, TRUE);
  g_signal_emit_by_name (view, "activate", 0);
  return TRUE;
}

void
kassa_list_search_install_hook (void)
{
  g_type_class_get (GTK_TYPE_SEARCH_ENTRY);
  g_signal_add_emission_hook (g_signal_lookup ("activate", GTK_TYPE_SEARCH_ENTRY), 0, on_search_activated,
                              NULL, NULL);
}
