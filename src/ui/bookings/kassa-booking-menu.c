#include "ui/bookings/kassa-booking-menu.h"

#include "ui/bookings/kassa-booking-actions.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/organize/kassa-rule-editor.h"

#include <glib/gi18n.h>

struct KassaBookingMenu
{
  GtkWidget *owner;
  KassaSelectFunc select;
  GtkWidget *popover;  /* made on first use */
  GtkWidget *focus;    /* weak; the widget that had the focus when the menu opened */
  KassaBookingRow row; /* only its IDs and marks */
};

static void
on_activated (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  KassaBookingMenu *self = data;
  KassaContext *context = kassa_context_find (self->owner);
  const char *name = g_action_get_name (G_ACTION (action)), *id = self->row.id.text;

  if (g_str_equal (name, "edit"))
    kassa_booking_editor_open (context, id);
  else if (g_str_equal (name, "history"))
    gtk_widget_activate_action (self->owner, "win.show-history", "s", id);
  else if (g_str_equal (name, "duplicate"))
    kassa_booking_duplicate (context, id);
  else if (g_str_equal (name, "rule"))
    kassa_rule_editor_open_for_booking (context, id);
  else if (g_str_equal (name, "delete"))
    kassa_booking_request_delete (context, id);
  else if (g_str_equal (name, "select"))
    self->select (self->owner, &self->row);
  else
    kassa_booking_toggle_cleared (context, &self->row);
}

KassaBookingMenu *
kassa_booking_menu_new (GtkWidget *owner, KassaSelectFunc select)
{
  static const GActionEntry entries[] = {
    { "edit", on_activated },    { "duplicate", on_activated }, { "rule", on_activated },
    { "history", on_activated }, { "mark", on_activated },      { "select", on_activated },
    { "delete", on_activated },
  };
  KassaBookingMenu *self = g_new (KassaBookingMenu, 1);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  *self = (KassaBookingMenu){ owner, select };
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (owner, "booking", G_ACTION_GROUP (actions));
  return self;
}

void
kassa_booking_menu_free (KassaBookingMenu *self)
{
  g_clear_weak_pointer (&self->focus);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  gtk_widget_insert_action_group (self->owner, "booking", NULL);
  g_free (self);
}

static GMenu *
append_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static void
append_item_if (GMenu *section, gboolean condition, const char *label, const char *action)
{
  if (condition)
    g_menu_append (section, label, action);
}

static void
fill_row_menu (KassaBookingMenu *self, GMenu *menu, KassaMenuFlags flags)
{
  const KassaBookingRow *row = &self->row;
  gboolean editable = (flags & KASSA_MENU_EDITABLE) != 0, reconciling = (flags & KASSA_MENU_RECONCILING) != 0;
  GMenu *section = append_section (menu);

  g_menu_append (section, _ ("_Edit…"), "booking.edit");
  append_item_if (section, editable, _ ("D_uplicate…"), "booking.duplicate");
  append_item_if (section, editable && !reconciling, _ ("Make a _Rule…"), "booking.rule");
  append_item_if (section, !reconciling, _ ("_History"), "booking.history");
  append_item_if (append_section (menu), editable && row->account_id.text[0],
                  row->reconciled ? _ ("Un_lock…")
                  : row->cleared  ? _ ("Mark as Not _Cleared")
                                  : _ ("Mark as _Cleared"),
                  "booking.mark");
  section = append_section (menu);
  append_item_if (section, self->select && editable && !reconciling, _ ("_Select"), "booking.select");
  append_item_if (section, !self->select, _ ("Cop_y"), "selection.copy");
  append_item_if (section, editable, _ ("_Delete"), "booking.delete");
}

static void
fill_selection_menu (GMenu *menu, gboolean editable)
{
  append_item_if (menu, editable, _ ("_Edit…"), "selection.edit");
  append_item_if (menu, editable, _ ("Mark as _Cleared"), "selection.clear");
  g_menu_append (menu, _ ("Cop_y"), "selection.copy");
  append_item_if (menu, editable, _ ("_Delete"), "selection.delete");
}

/* A dialog that the menu opens returns the focus to where it found it. */
static void
on_closed (KassaBookingMenu *self)
{
  if (self->focus && gtk_widget_get_root (self->focus))
    gtk_root_set_focus (gtk_widget_get_root (self->focus), self->focus);
}

void
kassa_booking_menu_open (KassaBookingMenu *self, const KassaBookingRow *row, KassaMenuFlags flags,
                         GtkWidget *widget, graphene_point_t point)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  if (!gtk_widget_compute_point (widget, self->owner, &point, &point))
    return;
  if (row)
    {
      self->row = (KassaBookingRow){ row->id, .account_id = row->account_id, .cleared = row->cleared,
                                     .reconciled = row->reconciled };
      fill_row_menu (self, menu, flags);
    }
  else
    fill_selection_menu (menu, (flags & KASSA_MENU_EDITABLE) != 0);
  if (!self->popover)
    {
      self->popover = gtk_popover_menu_new_from_model (NULL);
      g_object_set (self->popover, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
      gtk_widget_set_parent (self->popover, self->owner);
      g_signal_connect_swapped (self->popover, "closed", G_CALLBACK (on_closed), self);
    }
  g_set_weak_pointer (&self->focus, gtk_root_get_focus (gtk_widget_get_root (self->owner)));
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->popover), G_MENU_MODEL (menu));
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover), &(GdkRectangle){ point.x, point.y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->popover));
}
