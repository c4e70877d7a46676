#include "ui/budget/kassa-budget-group.h"

#include "ui/budget/kassa-budget-text.h"
#include "ui/budget/kassa-budget-tile.h"
#include "ui/widgets/kassa-incremental-list.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

/* Enough to fill a window below the summary. */
#define INITIAL_TILE_COUNT 7

struct _KassaBudgetGroup
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkLabel *total;
  GtkListBox *tiles;

  char *key;
  GtkFilterListModel *rows;
};

G_DEFINE_FINAL_TYPE (KassaBudgetGroup, kassa_budget_group, GTK_TYPE_BOX)

static gboolean
has_key (gpointer item, gpointer key)
{
  return g_str_equal (kassa_budget_row_get_group_key (kassa_item_get_row (item)), key);
}

/* The cursor may leave for another group, and must not skip one whose tiles are not built yet. */
static void
build_all_groups (GtkWidget *self)
{
  for (GtkWidget *group = gtk_widget_get_first_child (gtk_widget_get_parent (self)); group;
       group = gtk_widget_get_next_sibling (group))
    kassa_list_box_build_all_rows (KASSA_BUDGET_GROUP (group)->tiles);
}

static GtkWidget *
group_new (GListModel *list, const KassaBudgetRow *row, gboolean editable, guint initial_count)
{
  KassaBudgetGroup *self = g_object_new (KASSA_TYPE_BUDGET_GROUP, NULL);
  const char *key = kassa_budget_row_get_group_key (row), *title = kassa_budget_row_get_group_title (row);

  self->key = g_strdup (key);
  self->rows = gtk_filter_list_model_new (
      g_object_ref (list), GTK_FILTER (gtk_custom_filter_new (has_key, g_strdup (key), g_free)));
  gtk_label_set_text (self->title, title);
  kassa_set_accessible_label (self->tiles, title);

  g_autoptr (GListModel) rows =
      kassa_incremental_list_new (G_LIST_MODEL (self->rows), self->tiles, initial_count);
  kassa_budget_tiles_bind (self->tiles, rows, editable);
  return GTK_WIDGET (self);
}

static void
update_header (KassaBudgetGroup *self, const KassaCurrency *currency)
{
  KassaBudgetTotals totals;
  g_autofree char *total = NULL;

  gtk_filter_changed (gtk_filter_list_model_get_filter (self->rows), GTK_FILTER_CHANGE_DIFFERENT);
  if (!kassa_budget_list_get_totals (G_LIST_MODEL (self->rows), &totals, NULL))
    totals = (KassaBudgetTotals){ 0 };
  if (totals.assigned != 0 || totals.left != 0)
    total = kassa_format_with_amount (totals.left < 0 ? _ ("%s over") : _ ("%s left"), ABS (totals.left),
                                      currency);
  else if (totals.saved > 0)
    total = kassa_format_with_amount (_ ("%s saved"), totals.saved, currency);
  kassa_label_show_text (self->total, total);
}

static gboolean
is_shown (GtkWidget *group, GListModel *list, const char *key)
{
  KassaBudgetGroup *self = KASSA_BUDGET_GROUP (group);

  return gtk_filter_list_model_get_model (self->rows) == list && g_str_equal (self->key, key);
}

static void
kassa_budget_group_dispose (GObject *object)
{
  KassaBudgetGroup *self = KASSA_BUDGET_GROUP (object);

  g_clear_pointer (&self->key, g_free);
  g_clear_object (&self->rows);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BUDGET_GROUP);

  G_OBJECT_CLASS (kassa_budget_group_parent_class)->dispose (object);
}

static void
kassa_budget_group_class_init (KassaBudgetGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_budget_group_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-budget-group.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGroup, title);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGroup, total);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGroup, tiles);
}

static void
kassa_budget_group_init (KassaBudgetGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_swapped (self->tiles, "move-cursor", G_CALLBACK (build_all_groups), self);
}

void
kassa_budget_groups_fill (GtkBox *box, GListModel *list, gboolean editable)
{
  GtkWidget *last = NULL;
  guint initial_count = gtk_widget_get_first_child (GTK_WIDGET (box)) ? G_MAXINT : INITIAL_TILE_COUNT;

  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (KassaItem) item = g_list_model_get_item (list, i);
      const KassaBudgetRow *row = kassa_item_get_row (item);
      GtkWidget *group = last ? last : gtk_widget_get_first_child (GTK_WIDGET (box));

      while (group && !is_shown (group, list, kassa_budget_row_get_group_key (row)))
        group = gtk_widget_get_next_sibling (group);
      if (group && group == last)
        continue;
      if (group)
        gtk_box_reorder_child_after (box, group, last);
      else
        {
          group = group_new (list, row, editable, initial_count - MIN (i, initial_count));
          gtk_box_insert_child_after (box, group, last);
        }
      update_header (KASSA_BUDGET_GROUP (group), row->currency);
      last = group;
    }
  for (GtkWidget *stale; (stale = gtk_widget_get_last_child (GTK_WIDGET (box))) != last;)
    gtk_box_remove (box, stale);
}

void
kassa_budget_groups_clear (GtkBox *box)
{
  for (GtkWidget *group; (group = gtk_widget_get_last_child (GTK_WIDGET (box)));)
    gtk_box_remove (box, group);
}

/* GTK's tab order goes by allocation, and would start with a group that has none yet. */
gboolean
kassa_budget_groups_focus_first (GtkBox *box)
{
  GtkWidget *group = gtk_widget_get_first_child (GTK_WIDGET (box));
  GtkListBoxRow *tile = group ? gtk_list_box_get_row_at_index (KASSA_BUDGET_GROUP (group)->tiles, 0) : NULL;

  return tile && gtk_widget_grab_focus (GTK_WIDGET (tile));
}
