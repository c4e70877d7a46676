#include "ui/bookings/kassa-booking-view.h"

#include "store/kassa-queries.h"
#include "ui/bookings/kassa-booking-actions.h"
#include "ui/bookings/kassa-booking-menu.h"
#include "ui/bookings/kassa-tile-list.h"

struct _KassaBookingView
{
  AdwBin parent_instance;

  KassaTileList *list_view;

  KassaBookingMenu *menu;
  KassaBookingList *list;
  gboolean editable;
  gboolean reconciling;
  KassaSelection *selection;
  guint anchor; /* the position that a range is selected from */
  GdkModifierType click_modifiers;
};

G_DEFINE_FINAL_TYPE (KassaBookingView, kassa_booking_view, ADW_TYPE_BIN)

static guint selection_changed_signal;

static void
show_row (GtkWidget *widget, gconstpointer data)
{
  const KassaBookingView *self =
      KASSA_BOOKING_VIEW (gtk_widget_get_ancestor (widget, KASSA_TYPE_BOOKING_VIEW));
  const KassaBookingRow *row = data;
  KassaTileStyle style = {
    .with_account = !kassa_booking_list_get_filter (self->list)->account.text[0],
    .with_mark = !self->reconciling,
    .mark_is_editable = self->editable && !self->selection,
    .with_tick = self->reconciling || self->selection,
    .ticked = self->selection ? kassa_selection_contains (self->selection, kassa_id_get_key (row->id.text))
                              : self->reconciling && row->cleared,
  };

  kassa_booking_tile_show_styled (kassa_tile_row_get_tile (widget), row, style);
}

/* `widget` is one of the list view's children, or NULL. */
static const KassaBookingRow *
get_booking (GtkWidget *widget)
{
  return widget ? kassa_get_followed_row (widget) : NULL;
}

static void
show_selection (KassaBookingView *self)
{
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->list_view)); child;
       child = gtk_widget_get_next_sibling (child))
    if (get_booking (child))
      show_row (child, get_booking (child));
  g_signal_emit (self, selection_changed_signal, 0);
}

static gboolean
start_selecting (KassaBookingView *self)
{
  if (!self->selection && self->editable && !self->reconciling)
    {
      self->selection = kassa_selection_new (kassa_booking_list_get_filter (self->list));
      self->anchor = GTK_INVALID_LIST_POSITION;
    }
  return self->selection != NULL;
}

static void
toggle_selected (KassaBookingView *self, const KassaBookingRow *row)
{
  KassaKey key = kassa_id_get_key (row->id.text);

  kassa_selection_set (self->selection, key, !kassa_selection_contains (self->selection, key));
}

static void
on_activate (KassaBookingView *self, guint position)
{
  g_autoptr (KassaItem) item = g_list_model_get_item (G_LIST_MODEL (self->list), position);
  const KassaBookingRow *row = item ? kassa_item_get_row (item) : NULL;
  GdkModifierType modifiers = self->click_modifiers;

  self->click_modifiers = 0;
  if (!row || !row->id.text[0])
    return;
  if (self->reconciling)
    kassa_booking_toggle_cleared (kassa_context_find (self), row);
  else if (self->selection || ((modifiers & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) && start_selecting (self)))
    {
      if ((modifiers & GDK_SHIFT_MASK) && self->anchor != GTK_INVALID_LIST_POSITION)
        for (guint i = MIN (self->anchor, position); i <= MAX (self->anchor, position); i++)
          kassa_selection_set (self->selection, kassa_booking_list_get_posting (self->list, i).booking, TRUE);
      else
        toggle_selected (self, row);
      self->anchor = position;
      show_selection (self);
    }
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.edit-booking", "s", row->id.text);
}

static void
on_primary_click (KassaBookingView *self, int n_presses, double x, double y, GtkEventController *gesture)
{
  self->click_modifiers = gtk_event_controller_get_current_event_state (gesture);
}

static void
select_row (GtkWidget *widget, const KassaBookingRow *row)
{
  KassaBookingView *self = KASSA_BOOKING_VIEW (widget);

  if (!start_selecting (self))
    return;
  toggle_selected (self, row);
  show_selection (self);
}

static gboolean
on_key_pressed (KassaBookingView *self, guint key, guint code, GdkModifierType modifiers)
{
  const KassaBookingRow *row = get_booking (gtk_widget_get_focus_child (GTK_WIDGET (self->list_view)));

  self->click_modifiers = 0;
  modifiers &= gtk_accelerator_get_default_mod_mask ();
  key = gdk_keyval_to_lower (key);
  if (!row || !row->id.text[0] || !self->editable)
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_space && !modifiers && self->selection)
    select_row (GTK_WIDGET (self), row);
  else if (key == GDK_KEY_space && !modifiers)
    kassa_booking_toggle_cleared (kassa_context_find (self), row);
  else if ((key == GDK_KEY_Delete || key == GDK_KEY_KP_Delete) && !modifiers && !self->selection)
    kassa_booking_request_delete (kassa_context_find (self), row->id.text);
  else if (key == GDK_KEY_d && modifiers == GDK_CONTROL_MASK && !self->selection)
    kassa_booking_duplicate (kassa_context_find (self), row->id.text);
  else if (key == GDK_KEY_a && modifiers == GDK_CONTROL_MASK)
    kassa_booking_view_select_all (self);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

/* `point` is in the coordinates of `relative_to`. */
static void
open_menu (KassaBookingView *self, GtkWidget *row_widget, GtkWidget *relative_to, graphene_point_t point)
{
  const KassaBookingRow *row = get_booking (row_widget);

  if (!row || !row->id.text[0] || self->selection)
    return;
  gtk_widget_grab_focus (row_widget);
  kassa_booking_menu_open (self->menu, row,
                           (self->editable ? KASSA_MENU_EDITABLE : 0)
                               | (self->reconciling ? KASSA_MENU_RECONCILING : 0),
                           relative_to, point);
}

static gboolean
open_menu_of_focused (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  KassaBookingView *self = KASSA_BOOKING_VIEW (widget);
  GtkWidget *row = gtk_widget_get_focus_child (GTK_WIDGET (self->list_view));

  if (row)
    open_menu (self, row, row, GRAPHENE_POINT_INIT (0, gtk_widget_get_height (row)));
  return row != NULL;
}

static void
on_long_press (KassaBookingView *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  open_menu (self, kassa_tile_list_pick_row (self->list_view, x, y), GTK_WIDGET (self->list_view),
             GRAPHENE_POINT_INIT (x, y));
}

static void
on_secondary_click (KassaBookingView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  on_long_press (self, x, y, gesture);
}

static void
clear_anchor (KassaBookingView *self)
{
  self->anchor = GTK_INVALID_LIST_POSITION;
}

static void
forget_list (KassaBookingView *self)
{
  if (self->list)
    g_signal_handlers_disconnect_by_data (self->list, self);
  g_clear_object (&self->list);
}

static void
kassa_booking_view_dispose (GObject *object)
{
  KassaBookingView *self = KASSA_BOOKING_VIEW (object);

  if (self->list_view)
    kassa_tile_list_set_bookings (self->list_view, NULL, NULL);
  forget_list (self);
  g_clear_pointer (&self->selection, kassa_selection_free);
  g_clear_pointer (&self->menu, kassa_booking_menu_free);
  adw_bin_set_child (ADW_BIN (self), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_BOOKING_VIEW);

  G_OBJECT_CLASS (kassa_booking_view_parent_class)->dispose (object);
}

static void
kassa_booking_view_class_init (KassaBookingViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_booking_view_dispose;

  selection_changed_signal = g_signal_new ("selection-changed", KASSA_TYPE_BOOKING_VIEW, G_SIGNAL_RUN_LAST, 0,
                                           NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, open_menu_of_focused, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, open_menu_of_focused, NULL);

  g_type_ensure (KASSA_TYPE_TILE_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/bookings/kassa-booking-view.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBookingView, list_view);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_click);
  gtk_widget_class_bind_template_callback (widget_class, on_long_press);
  gtk_widget_class_bind_template_callback (widget_class, on_primary_click);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
kassa_booking_view_init (KassaBookingView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->menu = kassa_booking_menu_new (GTK_WIDGET (self), select_row);
}

void
kassa_booking_view_set_up (KassaBookingView *self, KassaBook *book, gboolean reconciling)
{
  self->editable = !kassa_book_is_read_only (book);
  self->reconciling = reconciling;
}

void
kassa_booking_view_set_list (KassaBookingView *self, KassaBookingList *list)
{
  if (!list)
    {
      kassa_booking_view_set_selecting (self, FALSE);
      kassa_tile_list_set_bookings (self->list_view, NULL, NULL);
      forget_list (self);
      return;
    }
  forget_list (self);
  self->list = g_object_ref (list);
  g_signal_connect_swapped (list, "items-changed", G_CALLBACK (clear_anchor), self);
  kassa_tile_list_set_bookings (self->list_view, list, show_row);
  if (self->selection)
    kassa_booking_view_set_selecting (self, TRUE);
}

gboolean
kassa_booking_view_focus_first (KassaBookingView *self)
{
  return kassa_tile_list_focus_row (self->list_view, 0);
}

void
kassa_booking_view_set_selecting (KassaBookingView *self, gboolean selecting)
{
  if (!self->selection && !selecting)
    return;
  g_clear_pointer (&self->selection, kassa_selection_free);
  if (selecting)
    start_selecting (self);
  show_selection (self);
}

void
kassa_booking_view_select_all (KassaBookingView *self)
{
  if (!start_selecting (self))
    return;
  kassa_selection_set_all (self->selection, TRUE);
  show_selection (self);
}

const KassaSelection *
kassa_booking_view_get_selection (KassaBookingView *self)
{
  return self->selection;
}
