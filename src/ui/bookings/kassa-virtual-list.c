#include "ui/bookings/kassa-virtual-list.h"

#include <math.h>

#define NO_POSITION GTK_INVALID_LIST_POSITION

typedef struct
{
  GtkWidget *widget;
  guint position; /* NO_POSITION for a spare */
} Row;

typedef struct
{
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  GArray *rows;                  /* Row, by position */
  double top; /* the first row's position, plus the fraction of it that is above the view */
  guint first_position, end_position; /* of the rows in view */
  int top_offset;                     /* the pixels of the first row that are above the view */
  guint pending_position;             /* to scroll to once the height is known */
  gboolean needs_refresh;
  guint refresh_id;
} KassaVirtualListPrivate;

typedef KassaVirtualListPrivate Private;

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (KassaVirtualList, kassa_virtual_list, GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (KassaVirtualList)
                                      G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static Private *
get_private (KassaVirtualList *self)
{
  return kassa_virtual_list_get_instance_private (self);
}

static Row *
get_row_at (const Private *priv, guint index)
{
  return &g_array_index (priv->rows, Row, index);
}

static guint
get_row_count (KassaVirtualList *self)
{
  return KASSA_VIRTUAL_LIST_GET_CLASS (self)->get_row_count (self);
}

static int
get_row_height (KassaVirtualList *self, guint position)
{
  return KASSA_VIRTUAL_LIST_GET_CLASS (self)->get_row_height (self, position);
}

static void
bind_row (KassaVirtualList *self, Row *row, guint position)
{
  row->position = position;
  KASSA_VIRTUAL_LIST_GET_CLASS (self)->bind_row (self, row->widget, position);
}

/* The value of `top` that puts the row at `position` at the bottom of a view of `height`. */
static double
compute_top (KassaVirtualList *self, guint position, int height)
{
  for (;; position--)
    {
      int row_height = get_row_height (self, position);

      if (row_height >= height)
        return position + (double) (row_height - height) / row_height;
      if (position == 0)
        return 0;
      height -= row_height;
    }
}

static void
update_visible_range (KassaVirtualList *self, int height)
{
  Private *priv = get_private (self);
  guint row_count = get_row_count (self);

  priv->first_position = priv->end_position = MIN ((guint) priv->top, row_count);
  priv->top_offset =
      priv->first_position < row_count
          ? (int) lround ((priv->top - floor (priv->top)) * get_row_height (self, priv->first_position))
          : 0;
  for (int y = -priv->top_offset; y < height && priv->end_position < row_count; priv->end_position++)
    y += get_row_height (self, priv->end_position);
}

static gboolean
is_row_needed (KassaVirtualList *self, const Row *row)
{
  return row->position < get_row_count (self)
         && (kassa_virtual_list_is_row_in_view (self, row->position)
             || row->position == KASSA_VIRTUAL_LIST_GET_CLASS (self)->get_cursor (self)
             || gtk_widget_get_focus_child (GTK_WIDGET (self)) == row->widget);
}

/* Unless a row has `position`, binds a spare or a new row to it. */
static void
ensure_row (KassaVirtualList *self, guint position)
{
  Private *priv = get_private (self);
  guint index = 0;

  if (position >= get_row_count (self) || kassa_virtual_list_get_row (self, position))
    return;
  while (index < priv->rows->len && is_row_needed (self, get_row_at (priv, index)))
    index++;
  if (index == priv->rows->len)
    g_array_append_vals (priv->rows, &(Row){ KASSA_VIRTUAL_LIST_GET_CLASS (self)->create_row (self) }, 1);

  Row *row = get_row_at (priv, index);
  if (!gtk_widget_get_parent (row->widget))
    gtk_widget_set_parent (row->widget, GTK_WIDGET (self));
  bind_row (self, row, position);
  gtk_widget_set_visible (row->widget, TRUE);
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  guint first = ((const Row *) a)->position, second = ((const Row *) b)->position;

  return (first > second) - (first < second);
}

/* Screen readers go by the order of the children. */
static void
sort_rows (KassaVirtualList *self)
{
  Private *priv = get_private (self);

  g_array_sort (priv->rows, compare_rows);
  for (guint i = 0; i < priv->rows->len; i++)
    {
      GtkWidget *widget = get_row_at (priv, i)->widget,
                *previous = i > 0 ? get_row_at (priv, i - 1)->widget : NULL;

      if (gtk_widget_get_prev_sibling (widget) != previous)
        gtk_widget_insert_after (widget, GTK_WIDGET (self), previous);
    }
}

static void
update_rows (KassaVirtualList *self, int height)
{
  Private *priv = get_private (self);

  update_visible_range (self, height);
  for (guint i = 0; priv->needs_refresh && i < priv->rows->len; i++)
    if (is_row_needed (self, get_row_at (priv, i)))
      bind_row (self, get_row_at (priv, i), get_row_at (priv, i)->position);
  priv->needs_refresh = FALSE;
  for (guint position = priv->first_position; position < priv->end_position; position++)
    ensure_row (self, position);
  ensure_row (self, KASSA_VIRTUAL_LIST_GET_CLASS (self)->get_cursor (self));
  for (guint i = 0; i < priv->rows->len; i++)
    if (gtk_widget_get_visible (get_row_at (priv, i)->widget) && !is_row_needed (self, get_row_at (priv, i)))
      {
        gtk_widget_set_visible (get_row_at (priv, i)->widget, FALSE);
        bind_row (self, get_row_at (priv, i), NO_POSITION);
      }
  sort_rows (self);
}

static void
update_rows_and_queue_allocate (KassaVirtualList *self)
{
  GtkWidget *root = GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  /* Rows that the first allocation had to add would be styled twice. */
  update_rows (self, height == 0 && root ? gtk_widget_get_height (root) : height);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
on_scrolled (KassaVirtualList *self, GtkAdjustment *adjustment)
{
  get_private (self)->top = gtk_adjustment_get_value (adjustment)
                            / KASSA_VIRTUAL_LIST_GET_CLASS (self)->get_usual_row_height (self);
  update_rows_and_queue_allocate (self);
}

/* Also clamps `top`, and scrolls to `pending_position`. */
static void
configure_adjustment (KassaVirtualList *self, int height)
{
  Private *priv = get_private (self);
  GtkAdjustment *adjustment = priv->adjustments[GTK_ORIENTATION_VERTICAL];
  guint row_count = get_row_count (self), position = priv->pending_position;
  double step = KASSA_VIRTUAL_LIST_GET_CLASS (self)->get_usual_row_height (self);

  if (!adjustment || height == 0)
    return;
  if (position < row_count)
    priv->top = MIN (MAX (priv->top, compute_top (self, position, height)), position);
  priv->pending_position = NO_POSITION;

  double max_top = row_count > 0 ? compute_top (self, row_count - 1, height) : 0;
  priv->top = MIN (priv->top, max_top);
  g_signal_handlers_block_by_func (adjustment, on_scrolled, self);
  gtk_adjustment_configure (adjustment, priv->top * step, 0, max_top * step + height, step,
                            MAX (height - step, step), height);
  g_signal_handlers_unblock_by_func (adjustment, on_scrolled, self);
}

static void
kassa_virtual_list_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  KassaVirtualList *self = KASSA_VIRTUAL_LIST (widget);
  Private *priv = get_private (self);

  configure_adjustment (self, height);
  update_rows (self, height);

  int y = -priv->top_offset;
  for (guint i = 0; i < priv->rows->len && get_row_at (priv, i)->position != NO_POSITION; i++)
    {
      const Row *row = get_row_at (priv, i);
      int row_height = get_row_height (self, row->position);
      gboolean is_in_view = kassa_virtual_list_is_row_in_view (self, row->position);
      GtkRequisition minimum;

      gtk_widget_get_preferred_size (row->widget, &minimum, NULL);
      minimum.height = MAX (minimum.height, row_height);
      /* A row out of view stays mapped, so that it keeps the focus. */
      gtk_widget_size_allocate (
          row->widget,
          &(GtkAllocation){ 0, is_in_view ? y : -minimum.height, MAX (width, minimum.width), minimum.height },
          -1);
      y += is_in_view ? row_height : 0;
    }
}

static void
set_adjustment (KassaVirtualList *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  Private *priv = get_private (self);

  if (priv->adjustments[orientation])
    g_signal_handlers_disconnect_by_data (priv->adjustments[orientation], self);
  g_clear_object (&priv->adjustments[orientation]);
  if (!adjustment)
    return;
  priv->adjustments[orientation] = g_object_ref_sink (adjustment);
  if (orientation == GTK_ORIENTATION_VERTICAL)
    g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (on_scrolled), self);
}

static void
kassa_virtual_list_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, get_private (KASSA_VIRTUAL_LIST (object))->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
kassa_virtual_list_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (KASSA_VIRTUAL_LIST (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
kassa_virtual_list_dispose (GObject *object)
{
  KassaVirtualList *self = KASSA_VIRTUAL_LIST (object);

  g_clear_handle_id (&get_private (self)->refresh_id, g_source_remove);
  set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
  g_array_set_size (get_private (self)->rows, 0);
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (self)));)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (kassa_virtual_list_parent_class)->dispose (object);
}

static void
kassa_virtual_list_finalize (GObject *object)
{
  g_array_unref (get_private (KASSA_VIRTUAL_LIST (object))->rows);

  G_OBJECT_CLASS (kassa_virtual_list_parent_class)->finalize (object);
}

static void
kassa_virtual_list_class_init (KassaVirtualListClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = kassa_virtual_list_get_property;
  object_class->set_property = kassa_virtual_list_set_property;
  object_class->dispose = kassa_virtual_list_dispose;
  object_class->finalize = kassa_virtual_list_finalize;
  widget_class->size_allocate = kassa_virtual_list_size_allocate;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
}

static void
kassa_virtual_list_init (KassaVirtualList *self)
{
  get_private (self)->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  get_private (self)->pending_position = NO_POSITION;
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

void
kassa_virtual_list_refresh (KassaVirtualList *self)
{
  get_private (self)->needs_refresh = TRUE;
  configure_adjustment (self, gtk_widget_get_height (GTK_WIDGET (self)));
  update_rows_and_queue_allocate (self);
}

static gboolean
on_refresh_due (gpointer self)
{
  get_private (self)->refresh_id = 0;
  if (get_private (self)->needs_refresh && gtk_widget_get_mapped (self))
    kassa_virtual_list_refresh (self);
  return G_SOURCE_REMOVE;
}

void
kassa_virtual_list_splice (KassaVirtualList *self, guint position, guint removed_count, guint added_count)
{
  Private *priv = get_private (self);

  for (guint i = 0; i < priv->rows->len; i++)
    {
      Row *row = get_row_at (priv, i);

      if (row->position != NO_POSITION && row->position >= position + removed_count)
        row->position += added_count - removed_count;
      else if (row->position != NO_POSITION && row->position >= position)
        bind_row (self, row, NO_POSITION);
    }
  if (priv->top > 0 && priv->top >= position + removed_count)
    priv->top += (double) added_count - removed_count;
  else if (priv->top > position + added_count)
    priv->top = position + added_count;
  priv->needs_refresh = TRUE;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  if (!priv->refresh_id)
    priv->refresh_id = g_idle_add_full (G_PRIORITY_HIGH_IDLE, on_refresh_due, self, NULL);
}

guint
kassa_virtual_list_get_top_position (KassaVirtualList *self)
{
  return (guint) get_private (self)->top;
}

void
kassa_virtual_list_set_top_position (KassaVirtualList *self, guint position)
{
  Private *priv = get_private (self);

  if (priv->top > 0)
    priv->top += position - floor (priv->top);
}

void
kassa_virtual_list_scroll_to (KassaVirtualList *self, guint position)
{
  get_private (self)->pending_position = position;
  configure_adjustment (self, gtk_widget_get_height (GTK_WIDGET (self)));
  update_rows_and_queue_allocate (self);
}

gboolean
kassa_virtual_list_is_row_in_view (KassaVirtualList *self, guint position)
{
  return position >= get_private (self)->first_position && position < get_private (self)->end_position;
}

int
kassa_virtual_list_get_page_step (KassaVirtualList *self)
{
  return MAX ((int) (get_private (self)->end_position - get_private (self)->first_position) - 2, 1);
}

GtkWidget *
kassa_virtual_list_get_row (KassaVirtualList *self, guint position)
{
  Private *priv = get_private (self);

  for (guint i = 0; i < priv->rows->len; i++)
    if (get_row_at (priv, i)->position == position)
      return get_row_at (priv, i)->widget;
  return NULL;
}

guint
kassa_virtual_list_get_row_position (KassaVirtualList *self, GtkWidget *row)
{
  Private *priv = get_private (self);

  for (guint i = 0; i < priv->rows->len; i++)
    if (get_row_at (priv, i)->widget == row)
      return get_row_at (priv, i)->position;
  return NO_POSITION;
}
