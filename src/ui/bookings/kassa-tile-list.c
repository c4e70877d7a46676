#include "ui/bookings/kassa-tile-list.h"

#include "store/bookings/kassa-posting-sort.h"
#include "ui/widgets/kassa-dates.h"

/* In pixels, until a row has been measured. */
#define ESTIMATED_TILE_HEIGHT 56
#define ESTIMATED_HEADING_HEIGHT 30
/* Among how many added rows the cursor's booking is looked for. */
#define MAX_SEARCHED_ROWS 20000

struct _KassaTileList
{
  KassaVirtualList parent_instance;

  KassaBookingList *bookings;
  KassaShowFunc show;
  guint cursor;
  KassaPosting cursor_posting;
  int tile_height, heading_height; /* the largest that have been measured */
};

G_DEFINE_FINAL_TYPE (KassaTileList, kassa_tile_list, KASSA_TYPE_VIRTUAL_LIST)

static guint activate_signal;

KassaBookingTile *
kassa_tile_row_get_tile (GtkWidget *row)
{
  return KASSA_BOOKING_TILE (gtk_widget_get_last_child (row));
}

static guint
kassa_tile_list_get_row_count (KassaVirtualList *list)
{
  KassaBookingList *bookings = KASSA_TILE_LIST (list)->bookings;

  return bookings ? g_list_model_get_n_items (G_LIST_MODEL (bookings)) : 0;
}

static guint
kassa_tile_list_get_cursor (KassaVirtualList *list)
{
  return KASSA_TILE_LIST (list)->cursor;
}

static int
kassa_tile_list_get_usual_row_height (KassaVirtualList *list)
{
  return KASSA_TILE_LIST (list)->tile_height;
}

static gboolean
is_first_of_day (KassaTileList *self, guint position)
{
  guint start, end;

  kassa_booking_list_get_day (self->bookings, position, &start, &end);
  return position == start;
}

static int
kassa_tile_list_get_row_height (KassaVirtualList *list, guint position)
{
  KassaTileList *self = KASSA_TILE_LIST (list);

  return self->tile_height + (is_first_of_day (self, position) ? self->heading_height : 0);
}

static void
name_row (GtkWidget *row, GParamSpec *pspec, GObject *tile)
{
  g_autofree char *summary = NULL;

  g_object_get (tile, "summary", &summary, NULL);
  kassa_set_accessible_label (row, summary);
}

static GtkWidget *
kassa_tile_list_create_row (KassaVirtualList *list)
{
  GtkBox *row =
      g_object_new (GTK_TYPE_BOX, "css-name", "tilerow", "accessible-role", GTK_ACCESSIBLE_ROLE_LIST_ITEM,
                    "orientation", GTK_ORIENTATION_VERTICAL, "focusable", TRUE, NULL);
  GtkWidget *tile = g_object_new (KASSA_TYPE_BOOKING_TILE, "vexpand", TRUE, NULL);

  gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (row, tile);
  gtk_widget_set_vexpand (GTK_WIDGET (row), FALSE);
  g_signal_connect_object (tile, "notify::summary", G_CALLBACK (name_row), row, G_CONNECT_SWAPPED);
  return GTK_WIDGET (row);
}

static void
kassa_tile_list_bind_row (KassaVirtualList *list, GtkWidget *row, guint position)
{
  KassaTileList *self = KASSA_TILE_LIST (list);

  if (position == GTK_INVALID_LIST_POSITION)
    {
      kassa_follow_item (row, NULL, NULL);
      return;
    }

  g_autoptr (KassaItem) item = g_list_model_get_item (G_LIST_MODEL (self->bookings), position);
  const KassaBookingRow *booking = kassa_item_get_row (item);
  g_autofree char *day = is_first_of_day (self, position) ? kassa_day_format (booking->date, TRUE) : NULL;

  kassa_label_show_text (GTK_LABEL (gtk_widget_get_first_child (row)), day);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_RELATION_POS_IN_SET,
                                  (int) position + 1, GTK_ACCESSIBLE_RELATION_SET_SIZE,
                                  (int) kassa_tile_list_get_row_count (list), -1);
  if (item != kassa_get_followed_item (row))
    kassa_follow_item (row, item, self->show);
}

static int
measure_height (GtkWidget *widget)
{
  int height;

  gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, -1, NULL, &height, NULL, NULL);
  return height;
}

/* Returns whether a height has grown. */
static gboolean
update_heights (KassaTileList *self)
{
  int previous_sum = self->tile_height + self->heading_height;

  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self)); row;
       row = gtk_widget_get_next_sibling (row))
    if (gtk_widget_get_visible (row))
      {
        int tile_height = measure_height (gtk_widget_get_last_child (row)),
            heading_height = measure_height (gtk_widget_get_first_child (row));

        self->tile_height = MAX (self->tile_height, tile_height);
        self->heading_height = MAX (self->heading_height, heading_height);
      }
  return self->tile_height + self->heading_height > previous_sum;
}

static void
kassa_tile_list_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  update_heights (KASSA_TILE_LIST (widget));
  do
    GTK_WIDGET_CLASS (kassa_tile_list_parent_class)->size_allocate (widget, width, height, baseline);
  while (update_heights (KASSA_TILE_LIST (widget)));
}

static void
set_cursor (KassaTileList *self, gint64 position)
{
  gint64 last = (gint64) kassa_tile_list_get_row_count (KASSA_VIRTUAL_LIST (self)) - 1;

  self->cursor = MAX (MIN (position, last), 0);
  self->cursor_posting =
      last >= 0 ? kassa_booking_list_get_posting (self->bookings, self->cursor) : (KassaPosting){ 0 };
}

gboolean
kassa_tile_list_focus_row (KassaTileList *self, gint64 position)
{
  set_cursor (self, position);
  kassa_virtual_list_scroll_to (KASSA_VIRTUAL_LIST (self), self->cursor);

  GtkWidget *row = kassa_virtual_list_get_row (KASSA_VIRTUAL_LIST (self), self->cursor);
  return row && gtk_widget_grab_focus (row);
}

/* The position of the cursor's booking among the added rows, or else the first of those. */
static guint
find_cursor (KassaTileList *self, guint position, guint added_count)
{
  for (guint i = 0; i < MIN (added_count, MAX_SEARCHED_ROWS); i++)
    {
      KassaPosting posting = kassa_booking_list_get_posting (self->bookings, position + i);

      if (kassa_posting_is_same_side (&posting, &self->cursor_posting))
        return position + i;
    }
  return position;
}

static void
on_items_changed (KassaTileList *self, guint position, guint removed_count, guint added_count)
{
  KassaVirtualList *list = KASSA_VIRTUAL_LIST (self);
  gboolean has_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;
  gboolean was_empty = kassa_tile_list_get_row_count (list) + removed_count == added_count;

  kassa_virtual_list_splice (list, position, removed_count, added_count);
  if (was_empty || (self->cursor == 0 && !has_focus))
    set_cursor (self, 0);
  else if (self->cursor >= position + removed_count)
    self->cursor += added_count - removed_count;
  else if (self->cursor >= position)
    {
      set_cursor (self, find_cursor (self, position, added_count));
      if (has_focus)
        kassa_tile_list_focus_row (self, self->cursor);
    }
}

GtkWidget *
kassa_tile_list_pick_row (KassaTileList *self, double x, double y)
{
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GtkWidget *tile = picked ? gtk_widget_get_ancestor (picked, KASSA_TYPE_BOOKING_TILE) : NULL;

  return tile ? gtk_widget_get_parent (tile) : NULL;
}

/* The second click of a double click would undo a tick. */
static void
on_released (KassaTileList *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GtkWidget *row = kassa_tile_list_pick_row (self, x, y);
  guint position = kassa_virtual_list_get_row_position (KASSA_VIRTUAL_LIST (self), row);

  if (position == GTK_INVALID_LIST_POSITION || n_presses > 1)
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus (row);
  g_signal_emit (self, activate_signal, 0, position);
}

static gboolean
on_key_pressed (KassaTileList *self, guint key, guint code, GdkModifierType modifiers)
{
  gint64 cursor = self->cursor, page_step = kassa_virtual_list_get_page_step (KASSA_VIRTUAL_LIST (self));

  if (modifiers & (GDK_ALT_MASK | GDK_SUPER_MASK))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Up || key == GDK_KEY_KP_Up)
    kassa_tile_list_focus_row (self, cursor - 1);
  else if (key == GDK_KEY_Down || key == GDK_KEY_KP_Down)
    kassa_tile_list_focus_row (self, cursor + 1);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_KP_Page_Up)
    kassa_tile_list_focus_row (self, cursor - page_step);
  else if (key == GDK_KEY_Page_Down || key == GDK_KEY_KP_Page_Down)
    kassa_tile_list_focus_row (self, cursor + page_step);
  else if (key == GDK_KEY_Home || key == GDK_KEY_KP_Home)
    kassa_tile_list_focus_row (self, 0);
  else if (key == GDK_KEY_End || key == GDK_KEY_KP_End)
    kassa_tile_list_focus_row (self, G_MAXUINT);
  else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_ISO_Enter)
           && !(modifiers & GDK_CONTROL_MASK))
    g_signal_emit (self, activate_signal, 0, self->cursor);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
kassa_tile_list_set_focus_child (GtkWidget *widget, GtkWidget *child)
{
  guint position = kassa_virtual_list_get_row_position (KASSA_VIRTUAL_LIST (widget), child);

  if (position != GTK_INVALID_LIST_POSITION)
    set_cursor (KASSA_TILE_LIST (widget), position);

  GTK_WIDGET_CLASS (kassa_tile_list_parent_class)->set_focus_child (widget, child);
}

static gboolean
kassa_tile_list_grab_focus (GtkWidget *widget)
{
  return kassa_tile_list_focus_row (KASSA_TILE_LIST (widget), KASSA_TILE_LIST (widget)->cursor);
}

/* Tab stops once in the list. */
static gboolean
kassa_tile_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return !gtk_widget_get_focus_child (widget) && gtk_widget_grab_focus (widget);
}

static void
clear_bookings (KassaTileList *self)
{
  if (self->bookings)
    g_signal_handlers_disconnect_by_data (self->bookings, self);
  g_clear_object (&self->bookings);
}

static void
kassa_tile_list_dispose (GObject *object)
{
  clear_bookings (KASSA_TILE_LIST (object));

  G_OBJECT_CLASS (kassa_tile_list_parent_class)->dispose (object);
}

static void
kassa_tile_list_class_init (KassaTileListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  KassaVirtualListClass *list_class = KASSA_VIRTUAL_LIST_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_tile_list_dispose;
  widget_class->size_allocate = kassa_tile_list_size_allocate;
  widget_class->set_focus_child = kassa_tile_list_set_focus_child;
  widget_class->grab_focus = kassa_tile_list_grab_focus;
  widget_class->focus = kassa_tile_list_focus;
  list_class->get_row_count = kassa_tile_list_get_row_count;
  list_class->get_cursor = kassa_tile_list_get_cursor;
  list_class->get_usual_row_height = kassa_tile_list_get_usual_row_height;
  list_class->get_row_height = kassa_tile_list_get_row_height;
  list_class->create_row = kassa_tile_list_create_row;
  list_class->bind_row = kassa_tile_list_bind_row;

  activate_signal = g_signal_new ("activate", KASSA_TYPE_TILE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_css_name (widget_class, "tilelist");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST);
}

static void
kassa_tile_list_init (KassaTileList *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *click = GTK_EVENT_CONTROLLER (gtk_gesture_click_new ());

  self->tile_height = ESTIMATED_TILE_HEIGHT;
  self->heading_height = ESTIMATED_HEADING_HEIGHT;
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
}

void
kassa_tile_list_set_bookings (KassaTileList *self, KassaBookingList *bookings, KassaShowFunc show)
{
  KassaVirtualList *list = KASSA_VIRTUAL_LIST (self);
  gboolean has_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;

  kassa_virtual_list_splice (list, 0, kassa_tile_list_get_row_count (list), 0);
  clear_bookings (self);
  self->show = show;
  if (bookings)
    {
      self->bookings = g_object_ref (bookings);
      g_signal_connect_swapped (bookings, "items-changed", G_CALLBACK (on_items_changed), self);
    }
  set_cursor (self, 0);
  if (has_focus && bookings)
    kassa_tile_list_focus_row (self, 0);
  else
    kassa_virtual_list_scroll_to (list, 0);
}
