#include "ui/widgets/kassa-focus-keeper.h"

#include "ui/widgets/kassa-rows.h"

#define PATH_KEY "kassa-focus-path"

/* A widget on the path from the window or dialog down to its focus. */
typedef struct
{
  GtkWidget *widget; /* weak */
  guint index;       /* among its siblings */
  KassaId record;    /* of the item that it follows, or empty */
} PathNode;

static void
path_node_free (gpointer data)
{
  g_clear_weak_pointer (&((PathNode *) data)->widget);
  g_free (data);
}

static const char *
get_record_id (GtkWidget *widget)
{
  KassaItem *item = kassa_get_followed_item (widget);

  return item ? kassa_item_get_id (item) : NULL;
}

/* The visible dialog, or else the window. Each has a path of its own. */
static GtkWidget *
get_top_layer (GtkWindow *window)
{
  AdwDialog *dialog = adw_application_window_get_visible_dialog (ADW_APPLICATION_WINDOW (window));

  return dialog ? GTK_WIDGET (dialog) : GTK_WIDGET (window);
}

static gboolean
is_visible_in (GtkWidget *widget, GtkWidget *layer)
{
  return widget && gtk_widget_is_ancestor (widget, layer) && gtk_widget_is_visible (widget)
         && (ADW_IS_DIALOG (layer) || !gtk_widget_get_ancestor (widget, ADW_TYPE_DIALOG));
}

static void
record_path (GtkWindow *window)
{
  GtkWidget *layer = get_top_layer (window), *focus = gtk_window_get_focus (window);

  if (!is_visible_in (focus, layer) || gtk_widget_get_native (focus) != GTK_NATIVE (window))
    return;

  GPtrArray *path = g_ptr_array_new_with_free_func (path_node_free);
  for (GtkWidget *widget = focus; widget != layer; widget = gtk_widget_get_parent (widget))
    {
      PathNode *node = g_new0 (PathNode, 1);

      g_set_weak_pointer (&node->widget, widget);
      node->record = kassa_id_from_string (get_record_id (widget));
      for (GtkWidget *sibling = widget; (sibling = gtk_widget_get_prev_sibling (sibling));)
        node->index++;
      g_ptr_array_insert (path, 0, node);
    }
  g_object_set_data_full (G_OBJECT (layer), PATH_KEY, path, (GDestroyNotify) g_ptr_array_unref);
}

/* The last child if `index` is out of range. */
static GtkWidget *
get_child_at (GtkWidget *parent, guint index)
{
  GtkWidget *child = gtk_widget_get_first_child (parent);

  for (; index > 0 && child && gtk_widget_get_next_sibling (child); index--)
    child = gtk_widget_get_next_sibling (child);
  return child;
}

static GtkWidget *
find_replacement (GtkWidget *parent, const PathNode *node)
{
  if (node->widget && gtk_widget_get_parent (node->widget) == parent)
    return node->widget;
  for (GtkWidget *child = gtk_widget_get_first_child (parent); child && node->record.text[0];
       child = gtk_widget_get_next_sibling (child))
    if (g_strcmp0 (get_record_id (child), node->record.text) == 0)
      return child;
  return get_child_at (parent, node->index);
}

static gboolean
focus_widget (GtkWidget *widget)
{
  if (!gtk_widget_get_mapped (widget))
    return FALSE;
  /* A selectable label would select its text. */
  if (gtk_widget_get_focusable (widget))
    return !GTK_IS_LABEL (widget) && gtk_widget_grab_focus (widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child;
       child = gtk_widget_get_next_sibling (child))
    if (!GTK_IS_WINDOW_CONTROLS (child) && focus_widget (child))
      return TRUE;
  return FALSE;
}

/* Focuses the descendant of `parent` that stands for the nodes from `depth` on, or the nearest other one. */
static gboolean
focus_path (GtkWidget *parent, const GPtrArray *path, guint depth)
{
  GtkWidget *child = depth < path->len ? find_replacement (parent, path->pdata[depth]) : NULL;

  if (!child)
    return FALSE;
  if (gtk_widget_get_mapped (child) && (focus_path (child, path, depth + 1) || focus_widget (child)))
    return TRUE;
  for (GtkWidget *next = child; (next = gtk_widget_get_next_sibling (next));)
    if (focus_widget (next))
      return TRUE;
  for (GtkWidget *previous = child; (previous = gtk_widget_get_prev_sibling (previous));)
    if (focus_widget (previous))
      return TRUE;
  return FALSE;
}

void
kassa_focus_keeper_repair (GtkWindow *window)
{
  GtkWidget *layer = get_top_layer (window), *focus = gtk_window_get_focus (window);
  GPtrArray *recorded = g_object_get_data (G_OBJECT (layer), PATH_KEY);

  if (recorded && !is_visible_in (focus, layer))
    {
      /* Moving the focus records a new path. */
      g_autoptr (GPtrArray) path = g_ptr_array_ref (recorded);
      GtkWidget *last = ((PathNode *) path->pdata[path->len - 1])->widget;

      /* A control that is insensitive for a moment must not hand the next Enter to its neighbour. */
      if (is_visible_in (last, layer))
        gtk_widget_grab_focus (last);
      else if (!focus_path (layer, path, 0) && focus && !gtk_widget_get_root (focus))
        gtk_window_set_focus (window, NULL);
    }
  record_path (window);
}

/* GTK moves a lost focus after painting, so the layout phase comes first. */
static void
on_realize (GtkWidget *window)
{
  g_signal_connect_object (gtk_widget_get_frame_clock (window), "layout",
                           G_CALLBACK (kassa_focus_keeper_repair), window,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

void
kassa_focus_keeper_install (AdwApplicationWindow *window)
{
  g_signal_connect_after (window, "realize", G_CALLBACK (on_realize), NULL);
  g_signal_connect (window, "notify::focus-widget", G_CALLBACK (record_path), NULL);
}
