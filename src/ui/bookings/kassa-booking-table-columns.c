#include "ui/bookings/kassa-booking-table-private.h"
#include "ui/widgets/kassa-app-settings.h"

#include <glib/gi18n.h>

/* The key that shows a column, or NULL if it is always visible. */
static const char *const column_settings[KASSA_N_BOOKING_COLUMNS] = {
  [KASSA_BOOKING_COLUMN_CATEGORY] = "show-category-column",
  [KASSA_BOOKING_COLUMN_ACCOUNT] = "show-account-column",
  [KASSA_BOOKING_COLUMN_TAGS] = "show-tags-column",
  [KASSA_BOOKING_COLUMN_NOTE] = "show-note-column",
  [KASSA_BOOKING_COLUMN_BALANCE] = "show-balance-column",
};

static KassaBookingOrder
get_order (KassaBookingTable *self)
{
  GtkColumnViewSorter *sorter = GTK_COLUMN_VIEW_SORTER (gtk_column_view_get_sorter (self->header));

  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    if (self->columns[column] == gtk_column_view_sorter_get_primary_sort_column (sorter))
      return (KassaBookingOrder){ column, gtk_column_view_sorter_get_primary_sort_order (sorter)
                                              == GTK_SORT_DESCENDING };
  return KASSA_NEWEST_FIRST;
}

static void
set_order (KassaBookingTable *self, KassaBookingOrder order)
{
  gtk_column_view_sort_by_column (self->header, self->columns[order.column],
                                  order.descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
}

static GSimpleAction *
get_action (KassaBookingTable *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name));
}

static void
on_sorter_changed (KassaBookingTable *self)
{
  if (!self->header)
    return;

  KassaBookingOrder order = get_order (self);

  g_simple_action_set_state (get_action (self, "sort"), g_variant_new_int32 ((int) order.column));
  g_simple_action_set_state (get_action (self, "descending"), g_variant_new_boolean (order.descending));
  kassa_sorted_bookings_set_order (self->rows, order);
}

static void
sort_action (GSimpleAction *action, GVariant *state, gpointer self)
{
  int column = g_variant_get_int32 (state);

  if (column >= 0 && column < KASSA_N_BOOKING_COLUMNS && column != KASSA_BOOKING_COLUMN_BALANCE)
    set_order (self, (KassaBookingOrder){ column, column == KASSA_BOOKING_COLUMN_DATE });
}

static void
descending_action (GSimpleAction *action, GVariant *state, gpointer self)
{
  set_order (self, (KassaBookingOrder){ get_order (self).column, g_variant_get_boolean (state) });
}

static void
reset_widths_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  kassa_booking_table_reset_widths (self);
}

static void
add_column (KassaBookingTable *self, KassaBookingColumn column)
{
  g_autoptr (GtkColumnViewColumn) view_column =
      gtk_column_view_column_new (kassa_booking_column_get_title (column), NULL);
  /* It only makes the title clickable; KassaSortedBookings sorts. */
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (NULL, NULL, NULL));

  g_object_set (view_column, "sorter", column == KASSA_BOOKING_COLUMN_BALANCE ? NULL : sorter, "header-menu",
                self->view_menu, NULL);
  gtk_column_view_append_column (self->header, view_column);
  self->columns[column] = view_column;

  /* GTK has no API for a column's title widget, which is the header's child at the column's index. */
  self->titles[column] = gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (self->header)));
  if (column == KASSA_BOOKING_COLUMN_AMOUNT || column == KASSA_BOOKING_COLUMN_BALANCE)
    gtk_widget_set_direction (gtk_widget_get_first_child (self->titles[column]),
                              gtk_widget_get_default_direction () == GTK_TEXT_DIR_RTL ? GTK_TEXT_DIR_LTR
                                                                                      : GTK_TEXT_DIR_RTL);
}

static GMenuModel *
create_view_menu (KassaBookingTable *self)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) orders = g_menu_new (), direction = g_menu_new (), columns = g_menu_new ();

  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    {
      const char *setting = column_settings[column];
      g_autofree char *sort = g_strdup_printf ("table.sort(%u)", column);
      g_autofree char *toggle = g_strconcat ("table.", setting, NULL);
      g_autoptr (GAction) action =
          setting ? g_settings_create_action (kassa_app_settings_get (), setting) : NULL;

      if (column != KASSA_BOOKING_COLUMN_BALANCE)
        g_menu_append (orders, kassa_booking_column_get_title (column), sort);
      if (!action)
        continue;
      g_action_map_add_action (G_ACTION_MAP (self->actions), action);
      g_menu_append (columns, kassa_booking_column_get_title (column), toggle);
    }
  g_menu_append (direction, _ ("_Descending"), "table.descending");
  g_menu_append (columns, _ ("_Reset Widths"), "table.reset-widths");
  g_menu_append_section (menu, _ ("Sort By"), G_MENU_MODEL (orders));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (direction));
  g_menu_append_section (menu, _ ("Columns"), G_MENU_MODEL (columns));
  return G_MENU_MODEL (menu);
}

void
kassa_booking_table_add_columns (KassaBookingTable *self)
{
  static const GActionEntry actions[] = {
    { "sort", NULL, "i", "0", sort_action },
    { "descending", NULL, NULL, "true", descending_action },
    { "reset-widths", reset_widths_action },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions), self);
  self->view_menu = create_view_menu (self);
  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    add_column (self, column);
  kassa_booking_table_init_widths (self);
  set_order (self, KASSA_NEWEST_FIRST);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->header), "changed",
                            G_CALLBACK (on_sorter_changed), self);
  g_signal_connect_object (kassa_app_settings_get (), "changed",
                           G_CALLBACK (kassa_booking_table_update_columns), self, G_CONNECT_SWAPPED);
}

/* The list of one account has no column for it, and only that list has balances, unfiltered and by date. */
void
kassa_booking_table_update_columns (KassaBookingTable *self)
{
  KassaBookingList *list = self->rows ? kassa_sorted_bookings_get_list (self->rows) : NULL;

  if (!list)
    return;

  const KassaFilter *filter = kassa_booking_list_get_filter (list);
  gboolean has_one_account = filter->account.text[0] != '\0';
  gboolean has_balances = has_one_account && !kassa_filter_is_narrow (filter)
                          && get_order (self).column == KASSA_BOOKING_COLUMN_DATE;

  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    {
      const char *setting = column_settings[column];
      gboolean applies = column == KASSA_BOOKING_COLUMN_ACCOUNT
                             ? !has_one_account
                             : column != KASSA_BOOKING_COLUMN_BALANCE || has_balances;

      gtk_column_view_column_set_visible (
          self->columns[column],
          applies && (!setting || g_settings_get_boolean (kassa_app_settings_get (), setting)));
    }
  kassa_booking_table_update_widths (self);
  kassa_virtual_list_refresh (self->view);
  if (self->new_row)
    kassa_new_booking_row_set_filter (self->new_row, filter);
}

int
kassa_booking_table_get_next_column (KassaBookingTable *self, int column, int step)
{
  do
    column += step;
  while (column > WHOLE_ROW && column < KASSA_N_BOOKING_COLUMNS
         && !gtk_column_view_column_get_visible (self->columns[column]));
  return MAX (column, WHOLE_ROW);
}
