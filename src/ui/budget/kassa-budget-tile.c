#include "ui/budget/kassa-budget-tile.h"

#include "store/budget/kassa-budget-status.h"
#include "ui/budget/kassa-budget-actions.h"
#include "ui/budget/kassa-budget-entry.h"
#include "ui/budget/kassa-budget-text.h"
#include "ui/widgets/kassa-badge.h"
#include "ui/widgets/kassa-idle-queue.h"
#include "ui/widgets/kassa-incremental-list.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define MAX_UNBROKEN_CHARS 22
/* In pixels. A tile this near may move into view when the tiles above it shrink. */
#define VIEWPORT_MARGIN 200

struct _KassaBudgetTile
{
  GtkListBoxRow parent_instance;

  KassaBadge *badge;
  GtkLabel *name;
  GtkLabel *left;
  GtkProgressBar *bar;
  GtkLabel *details;
  GtkLabel *missing;
  KassaBudgetEntry *assigned;
  GtkMenuButton *menu_button;

  gboolean editable;
};

G_DEFINE_FINAL_TYPE (KassaBudgetTile, kassa_budget_tile, GTK_TYPE_LIST_BOX_ROW)

/* A narrow row breaks its line between the parts, unless one is too long for that. */
static char *
join_details (GStrv parts)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; parts[i]; i++)
    {
      g_autoptr (GString) part = g_string_new (parts[i]);

      if (g_utf8_strlen (part->str, -1) <= MAX_UNBROKEN_CHARS)
        g_string_replace (part, " ", "\u00a0", 0);
      g_string_append_printf (text, "%s%s", i > 0 ? "\u00a0· " : "", part->str);
    }
  return g_string_free (text, FALSE);
}

static void
show_controls (KassaBudgetTile *self, const KassaBudgetRow *row)
{
  g_autofree char *entry_label = g_strdup_printf (_ ("Budget for %s"), row->category.name);
  g_autofree char *menu_label = g_strdup_printf (_ ("Options for %s"), row->category.name);

  gtk_widget_set_visible (GTK_WIDGET (self->assigned), row->takes_money);
  kassa_set_accessible_label (self->assigned, entry_label);
  kassa_set_lazy_tooltip (self->assigned, entry_label);
  gtk_widget_set_visible (GTK_WIDGET (self->menu_button), !row->orphaned);
  if (g_strcmp0 (gtk_widget_get_tooltip_text (GTK_WIDGET (self->menu_button)), menu_label) != 0)
    gtk_widget_set_tooltip_text (GTK_WIDGET (self->menu_button), menu_label);
  kassa_budget_actions_update (GTK_WIDGET (self), row, TRUE);
  kassa_budget_entry_set_row (self->assigned, row);
}

static void
show_row (GtkWidget *widget, gconstpointer data)
{
  KassaBudgetTile *self = KASSA_BUDGET_TILE (widget);
  const KassaBudgetRow *row = data;
  g_auto (GStrv) parts = kassa_budget_row_list_details (row, !self->editable);
  g_autofree char *left = kassa_budget_row_describe_left (row);
  g_autofree char *details = join_details (parts);
  g_autofree char *spoken = g_strjoinv (", ", parts);
  g_autofree char *label = g_strjoin (", ", row->category.name, spoken, left, NULL);
  g_autofree char *missing = kassa_budget_row_describe_missing (row);

  kassa_badge_set_category (self->badge, row->category.icon, row->category.color);
  kassa_set_tint (self->bar, row->category.color);
  kassa_set_css_class (self, "over", kassa_budget_status_is_overspent (row));
  gtk_label_set_text (self->name, row->category.name);
  kassa_set_lazy_tooltip (self->name, row->category.note);
  kassa_label_show_text (self->left, left);
  gtk_label_set_text (self->details, details);
  kassa_label_show_text (self->missing, missing);
  gtk_progress_bar_set_fraction (self->bar, kassa_budget_status_get_progress (row));
  gtk_widget_set_visible (GTK_WIDGET (self->bar), row->takes_money);
  kassa_set_accessible_label (self, label);
  if (self->editable)
    show_controls (self, row);
}

static void
show_deferred_row (GtkWidget *widget)
{
  if (!kassa_get_followed_row (widget))
    return;
  show_row (widget, kassa_get_followed_row (widget));

  /* Otherwise the next frame would lay out the text of several tasks. */
  graphene_rect_t bounds;
  if (gtk_widget_get_mapped (widget)
      && gtk_widget_compute_bounds (widget, gtk_widget_get_parent (widget), &bounds) && bounds.size.width > 0)
    {
      int width, height;

      gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
      gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, width, NULL, NULL, NULL, NULL);
      gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, -1, NULL, NULL, NULL, NULL);
      width = MAX (width, (int) bounds.size.width);
      gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, width, &height, NULL, NULL, NULL);
      gtk_widget_size_allocate (
          widget, &(GtkAllocation){ (int) bounds.origin.x, (int) bounds.origin.y, width, height }, -1);
    }
}

static gboolean
is_below_window (GtkWidget *widget)
{
  GtkWidget *root = GTK_WIDGET (gtk_widget_get_root (widget));
  graphene_rect_t bounds;

  return gtk_widget_get_mapped (widget) && gtk_widget_compute_bounds (widget, root, &bounds)
         && bounds.origin.y > (float) gtk_widget_get_height (root) + VIEWPORT_MARGIN;
}

/* The entry is never deferred, because its row decides which period a typed amount is saved to. */
static void
on_row_changed (GtkWidget *widget, gconstpointer row)
{
  KassaBudgetTile *self = KASSA_BUDGET_TILE (widget);

  if (!is_below_window (widget))
    {
      show_row (widget, row);
      return;
    }
  if (self->editable)
    kassa_budget_entry_set_row (self->assigned, row);
  kassa_idle_queue_add (self, G_CALLBACK (show_deferred_row));
}

/* The row before (`step` is -1) or after (1) this one, also in another group; NULL at the ends. The groups
 * are siblings, and the last child of each is its list. */
static GtkWidget *
find_neighbour (GtkWidget *row, int step)
{
  GtkListBox *box = GTK_LIST_BOX (gtk_widget_get_parent (row));
  int index = gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (row)) + step;

  if (!gtk_list_box_get_row_at_index (box, index))
    kassa_list_box_build_all_rows (box);

  GtkListBoxRow *next = gtk_list_box_get_row_at_index (box, index);
  GtkWidget *group = gtk_widget_get_parent (GTK_WIDGET (box));
  GtkWidget *other = step < 0 ? gtk_widget_get_prev_sibling (group) : gtk_widget_get_next_sibling (group);

  if (next || !other)
    return GTK_WIDGET (next);
  kassa_list_box_build_all_rows (GTK_LIST_BOX (gtk_widget_get_last_child (other)));
  return (step < 0 ? gtk_widget_get_last_child
                   : gtk_widget_get_first_child) (gtk_widget_get_last_child (other));
}

static gboolean
move_to_neighbour (KassaBudgetTile *self, int step)
{
  if (!kassa_budget_entry_commit (self->assigned))
    return GDK_EVENT_STOP;
  for (GtkWidget *row = GTK_WIDGET (self); (row = find_neighbour (row, step));)
    if (gtk_widget_get_visible (GTK_WIDGET (KASSA_BUDGET_TILE (row)->assigned)))
      {
        gtk_widget_grab_focus (GTK_WIDGET (KASSA_BUDGET_TILE (row)->assigned));
        break;
      }
  return GDK_EVENT_STOP;
}

static void
on_activate (KassaBudgetTile *self)
{
  move_to_neighbour (self, 1);
}

static gboolean
on_key_pressed (KassaBudgetTile *self, guint key)
{
  return (key == GDK_KEY_Up || key == GDK_KEY_Down) && move_to_neighbour (self, key == GDK_KEY_Up ? -1 : 1);
}

static void
row_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  kassa_budget_actions_activate (widget, name, kassa_get_followed_row (widget));
}

/* A popover for every row would slow the turning of periods. */
static void
create_menu (GtkMenuButton *button, gpointer data)
{
  g_autoptr (GMenu) menu =
      gtk_menu_button_get_menu_model (button) ? NULL : kassa_budget_actions_create_menu ();

  if (menu)
    gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
on_row_activated (GtkListBox *box, GtkWidget *tile)
{
  gtk_widget_activate_action (tile, "row.bookings", NULL);
}

static GtkWidget *
create_tile (gpointer item, gpointer editable)
{
  KassaBudgetTile *self = g_object_new (KASSA_TYPE_BUDGET_TILE, NULL);

  self->editable = GPOINTER_TO_INT (editable);
  kassa_follow_item (self, item, on_row_changed);
  return GTK_WIDGET (self);
}

static void
kassa_budget_tile_dispose (GObject *object)
{
  KassaBudgetTile *self = KASSA_BUDGET_TILE (object);

  kassa_follow_item (self, NULL, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BUDGET_TILE);

  G_OBJECT_CLASS (kassa_budget_tile_parent_class)->dispose (object);
}

static void
kassa_budget_tile_class_init (KassaBudgetTileClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_budget_tile_dispose;

  kassa_budget_actions_install (widget_class, row_action);

  g_type_ensure (KASSA_TYPE_BUDGET_ENTRY);
  g_type_ensure (KASSA_TYPE_BADGE);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-budget-tile.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetTile, badge);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetTile, name);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetTile, left);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetTile, bar);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetTile, details);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetTile, missing);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetTile, assigned);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetTile, menu_button);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
kassa_budget_tile_init (KassaBudgetTile *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->menu_button, create_menu, NULL, NULL);
}

void
kassa_budget_tiles_bind (GtkListBox *box, GListModel *model, gboolean editable)
{
  g_signal_handlers_disconnect_by_func (box, on_row_activated, NULL);
  g_signal_connect (box, "row-activated", G_CALLBACK (on_row_activated), NULL);
  gtk_list_box_bind_model (box, model, create_tile, GINT_TO_POINTER (editable), NULL);
}
