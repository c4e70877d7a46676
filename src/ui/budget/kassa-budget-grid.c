#include "ui/budget/kassa-budget-grid-private.h"
#include "ui/budget/kassa-budget-text.h"
#include "ui/widgets/kassa-app-settings.h"
#include "ui/widgets/kassa-idle-queue.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define FOLDED_GROUPS_KEY "folded-budget-groups"
#define MIN_ROW_HEIGHT 28
#define HEADER_HEIGHT 120
#define CELLS_PER_TASK 8

G_DEFINE_FINAL_TYPE (KassaBudgetGrid, kassa_budget_grid, GTK_TYPE_WIDGET)

static guint selection_changed_signal;

static void append_missing_rows (KassaBudgetGrid *self, guint max_row_count);

const KassaBudgetRow *
kassa_budget_grid_get_data (KassaBudgetGrid *self, KassaBudgetGridRow *row)
{
  return ((KassaBudgetSheet *) self->sheets->pdata[self->first_sheet])
      ->rows->pdata[kassa_budget_grid_row_get_index (row)];
}

KassaBudgetGridRow *
kassa_budget_grid_find_neighbor (KassaBudgetGrid *self, KassaBudgetGridRow *row, int step)
{
  guint index = 0;

  append_missing_rows (self, G_MAXUINT);
  g_ptr_array_find (self->rows, row, &index);
  for (int i = (int) index + step; i >= 0 && i < (int) self->rows->len; i += step)
    if (gtk_widget_get_visible (self->rows->pdata[i]))
      return self->rows->pdata[i];
  return NULL;
}

gboolean
kassa_budget_grid_is_folded (KassaBudgetGrid *self, KassaBudgetGridRow *row)
{
  return g_hash_table_contains (self->folded_groups,
                                kassa_budget_row_get_group_key (kassa_budget_grid_get_data (self, row)));
}

gboolean
kassa_budget_grid_focus_cell (KassaBudgetGrid *self, KassaBudgetGridRow *row, guint column)
{
  return row && gtk_widget_grab_focus (kassa_budget_grid_row_get_focus_target (row, column));
}

KassaBudgetGridRow *
kassa_budget_grid_pick_cell (KassaBudgetGrid *self, double x, double y, guint *column)
{
  GtkWidget *picked = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GtkWidget *row = picked ? gtk_widget_get_ancestor (picked, KASSA_TYPE_BUDGET_GRID_ROW) : NULL;

  *column = row ? kassa_budget_grid_row_find_column (KASSA_BUDGET_GRID_ROW (row), picked) : 0;
  return KASSA_BUDGET_GRID_ROW (row);
}

static void
mark_selected (KassaBudgetGridRow *row, gboolean selected)
{
  kassa_set_css_class (row, "selected", selected);
  gtk_accessible_update_state (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_STATE_SELECTED, selected, -1);
}

static void
select_row (KassaBudgetGrid *self, KassaBudgetGridRow *row)
{
  if (self->selected)
    mark_selected (self->selected, FALSE);
  self->selected = row;
  if (row)
    mark_selected (row, TRUE);
}

static void
on_focus_changed (KassaBudgetGrid *self, GParamSpec *pspec, GtkRoot *root)
{
  GtkWidget *focus = gtk_root_get_focus (root);
  GtkWidget *widget = focus ? gtk_widget_get_ancestor (focus, KASSA_TYPE_BUDGET_GRID_ROW) : NULL;

  if (!widget || gtk_widget_get_parent (widget) != GTK_WIDGET (self))
    return;

  KassaBudgetGridRow *row = KASSA_BUDGET_GRID_ROW (widget);
  guint column = kassa_budget_grid_row_find_column (row, focus);
  if (row == self->selected && column == self->column)
    return;
  select_row (self, row);
  self->column = column;
  self->period_column = column > 0 ? column : self->period_column;
  g_signal_emit (self, selection_changed_signal, 0);
}

/* A selected category in a folded group passes the selection and the focus to the group's heading. */
static void
apply_folding (KassaBudgetGrid *self)
{
  KassaBudgetGridRow *heading = NULL;

  for (guint i = 0; i < self->rows->len; i++)
    {
      KassaBudgetGridRow *row = self->rows->pdata[i];
      gboolean is_folded = kassa_budget_grid_is_folded (self, row);

      if (kassa_budget_grid_row_is_group (row))
        {
          heading = row;
          kassa_budget_grid_row_set_expanded (row, !is_folded);
          continue;
        }
      if (is_folded && row == self->selected)
        {
          select_row (self, heading);
          if (gtk_widget_get_focus_child (GTK_WIDGET (row)))
            kassa_budget_grid_focus_cell (self, heading, self->column);
        }
      gtk_widget_set_visible (GTK_WIDGET (row), !is_folded);
    }
}

void
kassa_budget_grid_set_folded (KassaBudgetGrid *self, KassaBudgetGridRow *row, gboolean folded)
{
  const char *key = kassa_budget_row_get_group_key (kassa_budget_grid_get_data (self, row));

  if (folded)
    g_hash_table_add (self->folded_groups, g_strdup (key));
  else
    g_hash_table_remove (self->folded_groups, key);
  apply_folding (self);

  g_autofree gpointer *keys = g_hash_table_get_keys_as_array (self->folded_groups, NULL);
  g_settings_set_strv (kassa_app_settings_get (), FOLDED_GROUPS_KEY, (const char *const *) keys);
  g_signal_emit (self, selection_changed_signal, 0);
}

/* Appends the widget for the rows from `first` to before `end`, reusing the one that `stale` has for them. */
static void
append_row (KassaBudgetGrid *self, GHashTable *stale, gboolean is_group, guint first, guint end)
{
  KassaBudgetSheet *const *sheets = (KassaBudgetSheet *const *) self->sheets->pdata + self->first_sheet;
  const KassaBudgetRow *data = sheets[0]->rows->pdata[first];
  char *key = g_strconcat (is_group                ? "group:"
                           : data->category.income ? "income:"
                                                   : "spending:",
                           is_group ? kassa_budget_row_get_group_key (data) : data->category.id.text, NULL);
  KassaBudgetGridRow *row = stale ? g_hash_table_lookup (stale, key) : NULL;
  GtkWidget *previous = self->rows->len > 0 ? self->rows->pdata[self->rows->len - 1] : NULL;

  if (row)
    g_hash_table_remove (stale, key);
  else
    row = kassa_budget_grid_row_new (is_group, self->editable);
  if (!gtk_widget_get_parent (GTK_WIDGET (row)) || gtk_widget_get_prev_sibling (GTK_WIDGET (row)) != previous)
    gtk_widget_insert_after (GTK_WIDGET (row), GTK_WIDGET (self), previous);
  g_hash_table_insert (self->rows_by_key, key, row);
  g_ptr_array_add (self->rows, row);
  kassa_budget_grid_row_show (row, sheets, self->sheets->len - self->first_sheet, first, end);
}

/* Appends the rows that `self->rows` lacks, up to `self->max_row_count`. */
static void
append_groups (KassaBudgetGrid *self, GHashTable *stale)
{
  GPtrArray *data = ((KassaBudgetSheet *) self->sheets->pdata[self->first_sheet])->rows;
  guint position = 0;

  for (guint first = 0, end; first < data->len; first = end)
    {
      const char *key = kassa_budget_row_get_group_key (data->pdata[first]);

      end = first + 1;
      while (end < data->len && g_str_equal (key, kassa_budget_row_get_group_key (data->pdata[end])))
        end++;
      if (position++ == self->rows->len && self->rows->len < self->max_row_count)
        append_row (self, stale, TRUE, first, end);
      for (guint i = first; i < end; i++)
        if (position++ == self->rows->len && self->rows->len < self->max_row_count)
          append_row (self, stale, FALSE, i, i + 1);
    }
  if (position == self->rows->len)
    self->max_row_count = G_MAXUINT;
}

static void
append_missing_rows (KassaBudgetGrid *self, guint max_row_count)
{
  if (self->max_row_count == G_MAXUINT || !self->sheets)
    return;
  self->max_row_count = max_row_count;
  append_groups (self, NULL);
  apply_folding (self);
}

static void
append_row_batch (KassaBudgetGrid *self)
{
  if (!self->sheets || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  append_missing_rows (self,
                       self->rows->len + MAX (CELLS_PER_TASK / (self->sheets->len - self->first_sheet), 1));
  gtk_widget_measure (GTK_WIDGET (self), GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
  if (self->max_row_count < G_MAXUINT)
    kassa_idle_queue_add (self, G_CALLBACK (append_row_batch));
}

static void
queue_row_batch (KassaBudgetGrid *self)
{
  kassa_idle_queue_add (self, G_CALLBACK (append_row_batch));
}

/* The first frame needs only the rows that fit in the window, unless folding hides some of them. */
static void
limit_initial_rows (KassaBudgetGrid *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  int height = root ? gtk_widget_get_height (GTK_WIDGET (root)) : 0;

  self->max_row_count = height > 0 && g_hash_table_size (self->folded_groups) == 0
                            ? (guint) MAX (height - HEADER_HEIGHT, 0) / MIN_ROW_HEIGHT + 2
                            : G_MAXUINT;
  queue_row_batch (self);
}

/* Keeps the selected row in view after it has moved. */
static void
scroll_to_selected (KassaBudgetGrid *self)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_VIEWPORT);

  if (viewport && self->selected)
    gtk_viewport_scroll_to (GTK_VIEWPORT (viewport), GTK_WIDGET (self->selected), NULL);
}

void
kassa_budget_grid_show (KassaBudgetGrid *self, GPtrArray *sheets, guint first_sheet, gboolean editable)
{
  G_GNUC_UNUSED g_autoptr (GPtrArray) previous_sheets = self->sheets;
  g_autoptr (GHashTable) stale = self->rows_by_key;
  gboolean had_focus = self->selected && gtk_widget_get_focus_child (GTK_WIDGET (self->selected));
  guint selected_position = 1, position = 0;
  GHashTableIter iter;

  g_ptr_array_find (self->rows, self->selected, &selected_position);
  if (!previous_sheets)
    limit_initial_rows (self);
  else if (had_focus)
    self->max_row_count = G_MAXUINT;
  self->sheets = g_ptr_array_ref (sheets);
  self->first_sheet = first_sheet;
  self->editable = editable;
  self->period_column = MIN (self->period_column, sheets->len - first_sheet);
  self->column = MIN (self->column, self->period_column);
  self->rows_by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->dragged = NULL;
  g_ptr_array_set_size (self->rows, 0);
  append_groups (self, stale);

  /* The row that takes the position of a removed one also takes its selection. */
  if (!g_ptr_array_find (self->rows, self->selected, &position))
    select_row (self,
                self->rows->len > 0 ? self->rows->pdata[MIN (selected_position, self->rows->len - 1)] : NULL);
  apply_folding (self);
  if (had_focus && self->selected && !gtk_widget_get_focus_child (GTK_WIDGET (self->selected)))
    kassa_budget_grid_focus_cell (self, self->selected, self->column);
  if (had_focus && position != selected_position)
    scroll_to_selected (self);
  g_hash_table_iter_init (&iter, stale);
  for (gpointer row; g_hash_table_iter_next (&iter, NULL, &row);)
    gtk_widget_unparent (row);
}

guint
kassa_budget_grid_get_selected_sheet (KassaBudgetGrid *self)
{
  return self->first_sheet + self->period_column - 1;
}

int
kassa_budget_grid_get_selected_row (KassaBudgetGrid *self)
{
  return self->selected && !kassa_budget_grid_row_is_group (self->selected)
             ? (int) kassa_budget_grid_row_get_index (self->selected)
             : -1;
}

void
kassa_budget_grid_select_first_period (KassaBudgetGrid *self)
{
  self->period_column = 1;
  self->column = MIN (self->column, 1);
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)))
    kassa_budget_grid_focus_cell (self, self->selected, self->column);
}

static gboolean
kassa_budget_grid_grab_focus (GtkWidget *widget)
{
  KassaBudgetGrid *self = KASSA_BUDGET_GRID (widget);

  return kassa_budget_grid_focus_cell (self, self->selected, self->column);
}

/* The grid is one stop in the tab order. */
static gboolean
kassa_budget_grid_focus (GtkWidget *widget, GtkDirectionType direction)
{
  GtkWidget *child = gtk_widget_get_focus_child (widget);

  if (child && child == KASSA_BUDGET_GRID (widget)->menu)
    return gtk_widget_child_focus (child, direction);
  return !child && kassa_budget_grid_grab_focus (widget);
}

static void
kassa_budget_grid_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (kassa_budget_grid_parent_class)->root (widget);

  g_signal_connect_swapped (gtk_widget_get_root (widget), "notify::focus-widget",
                            G_CALLBACK (on_focus_changed), widget);
}

static void
kassa_budget_grid_unroot (GtkWidget *widget)
{
  g_signal_handlers_disconnect_by_func (gtk_widget_get_root (widget), on_focus_changed, widget);

  GTK_WIDGET_CLASS (kassa_budget_grid_parent_class)->unroot (widget);
}

static void
move_action (GtkWidget *widget, const char *name, GVariant *step)
{
  kassa_budget_grid_move_selected (KASSA_BUDGET_GRID (widget), g_variant_get_int32 (step));
}

static void
kassa_budget_grid_dispose (GObject *object)
{
  KassaBudgetGrid *self = KASSA_BUDGET_GRID (object);

  self->selected = NULL;
  self->menu = NULL;
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (self)));)
    gtk_widget_unparent (child);
  g_clear_pointer (&self->sheets, g_ptr_array_unref);
  g_clear_pointer (&self->rows, g_ptr_array_unref);
  g_clear_pointer (&self->rows_by_key, g_hash_table_unref);
  g_clear_pointer (&self->folded_groups, g_hash_table_unref);

  G_OBJECT_CLASS (kassa_budget_grid_parent_class)->dispose (object);
}

static void
kassa_budget_grid_class_init (KassaBudgetGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_budget_grid_dispose;
  widget_class->grab_focus = kassa_budget_grid_grab_focus;
  widget_class->focus = kassa_budget_grid_focus;
  widget_class->root = kassa_budget_grid_root;
  widget_class->unroot = kassa_budget_grid_unroot;

  selection_changed_signal = g_signal_new ("selection-changed", KASSA_TYPE_BUDGET_GRID, G_SIGNAL_RUN_LAST, 0,
                                           NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_install_action (widget_class, "grid.move", "i", move_action);
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_css_name (widget_class, "budgetgrid");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
}

static void
kassa_budget_grid_init (KassaBudgetGrid *self)
{
  g_auto (GStrv) folded = g_settings_get_strv (kassa_app_settings_get (), FOLDED_GROUPS_KEY);

  self->rows = g_ptr_array_new ();
  self->rows_by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->folded_groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; folded[i]; i++)
    g_hash_table_add (self->folded_groups, g_strdup (folded[i]));
  self->column = self->period_column = 1;
  gtk_orientable_set_orientation (GTK_ORIENTABLE (gtk_widget_get_layout_manager (GTK_WIDGET (self))),
                                  GTK_ORIENTATION_VERTICAL);
  kassa_set_accessible_label (self, _ ("Budget"));
  g_signal_connect (self, "map", G_CALLBACK (queue_row_batch), NULL);
  kassa_budget_grid_add_input_controllers (self);
  kassa_budget_grid_add_drag_controllers (self);
}
