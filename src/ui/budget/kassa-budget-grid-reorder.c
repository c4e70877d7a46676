/* Reordering of the budget grid's categories and groups, by key and by drag and drop. */

#include "ui/budget/kassa-budget-grid-private.h"
#include "ui/budget/kassa-budget-text.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaId id, reference;
  gboolean after, with_group;
} Reordering;

static gboolean
write_reordering (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Reordering *reordering = data;

  return kassa_categories_reorder (transaction, reordering->id.text, reordering->reference.text,
                                   reordering->after, reordering->with_group, error);
}

static gboolean
is_in_same_group (KassaBudgetGrid *self, KassaBudgetGridRow *first, KassaBudgetGridRow *second)
{
  return g_str_equal (kassa_budget_row_get_group_key (kassa_budget_grid_get_data (self, first)),
                      kassa_budget_row_get_group_key (kassa_budget_grid_get_data (self, second)));
}

/* Income and the categories in no group have fixed positions at the end, as groups. */
static gboolean
can_move (KassaBudgetGrid *self, KassaBudgetGridRow *row, KassaBudgetGridRow *reference)
{
  if (!self->editable || !row || !reference || row == reference)
    return FALSE;

  const KassaBudgetRow *moved = kassa_budget_grid_get_data (self, row),
                       *other = kassa_budget_grid_get_data (self, reference);
  if (moved->orphaned || other->orphaned || moved->category.income != other->category.income)
    return FALSE;
  return !kassa_budget_grid_row_is_group (row)
         || (moved->category.group && other->category.group && !is_in_same_group (self, row, reference));
}

/* A category that is moved onto a heading becomes the first of that group. */
static void
move_row (KassaBudgetGrid *self, KassaBudgetGridRow *row, KassaBudgetGridRow *reference, gboolean after)
{
  gboolean with_group = kassa_budget_grid_row_is_group (row);
  Reordering reordering = { kassa_budget_grid_get_data (self, row)->category.id,
                            kassa_budget_grid_get_data (self, reference)->category.id,
                            after && (with_group || !kassa_budget_grid_row_is_group (reference)),
                            with_group };

  if (!with_group && kassa_budget_grid_is_folded (self, reference))
    kassa_budget_grid_set_folded (self, reference, FALSE);
  kassa_write_with_toast (self, _ ("Reorder Categories"), NULL, write_reordering,
                          g_memdup2 (&reordering, sizeof reordering), g_free);
}

void
kassa_budget_grid_move_selected (KassaBudgetGrid *self, int step)
{
  KassaBudgetGridRow *row = self->selected, *reference = NULL;
  guint position;

  if (!g_ptr_array_find (self->rows, row, &position))
    return;

  gboolean with_group = kassa_budget_grid_row_is_group (row);
  for (int i = (int) position + step; !reference && i >= 0 && i < (int) self->rows->len; i += step)
    if (!kassa_budget_grid_row_is_group (self->rows->pdata[i])
        && !(with_group && is_in_same_group (self, row, self->rows->pdata[i])))
      reference = self->rows->pdata[i];
  if (!can_move (self, row, reference))
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }
  /* A category that leaves its group enters the next one at the near end. */
  move_row (self, row, reference, (step > 0) == (with_group || is_in_same_group (self, row, reference)));
}

static GdkContentProvider *
on_drag_prepare (KassaBudgetGrid *self, double x, double y, GtkDragSource *source)
{
  guint column;
  KassaBudgetGridRow *row = kassa_budget_grid_pick_cell (self, x, y, &column);

  if (!row || column > 0 || !self->editable)
    return NULL;

  g_autoptr (GdkPaintable) icon = gtk_widget_paintable_new (kassa_budget_grid_row_get_focus_target (row, 0));
  self->dragged = row;
  gtk_drag_source_set_icon (source, icon, 0, 0);
  return gdk_content_provider_new_typed (KASSA_TYPE_BUDGET_GRID, self);
}

/* The row at which the dragged one can be dropped, or NULL. */
static KassaBudgetGridRow *
find_drop_reference (KassaBudgetGrid *self, double x, double y, gboolean *after)
{
  guint column;
  KassaBudgetGridRow *row = kassa_budget_grid_pick_cell (self, x, y, &column);
  graphene_rect_t bounds;

  if (!can_move (self, self->dragged, row)
      || !gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self), &bounds))
    return NULL;
  if (kassa_budget_grid_row_is_group (self->dragged))
    *after = kassa_budget_grid_row_get_index (row) > kassa_budget_grid_row_get_index (self->dragged);
  else
    *after = kassa_budget_grid_row_is_group (row) || y > bounds.origin.y + bounds.size.height / 2;
  return row;
}

static void
show_drop_position (KassaBudgetGrid *self, KassaBudgetGridRow *reference, gboolean after)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      kassa_set_css_class (self->rows->pdata[i], "drop-before", self->rows->pdata[i] == reference && !after);
      kassa_set_css_class (self->rows->pdata[i], "drop-after", self->rows->pdata[i] == reference && after);
    }
}

static GdkDragAction
on_drag_motion (KassaBudgetGrid *self, double x, double y)
{
  gboolean after = FALSE;
  KassaBudgetGridRow *reference = find_drop_reference (self, x, y, &after);

  show_drop_position (self, reference, after);
  return reference ? GDK_ACTION_MOVE : 0;
}

static void
on_drag_leave (KassaBudgetGrid *self)
{
  show_drop_position (self, NULL, FALSE);
}

static gboolean
on_drop (KassaBudgetGrid *self, const GValue *source, double x, double y)
{
  gboolean after = FALSE;
  KassaBudgetGridRow *reference =
      g_value_get_object (source) == self ? find_drop_reference (self, x, y, &after) : NULL;

  on_drag_leave (self);
  if (reference)
    move_row (self, self->dragged, reference, after);
  return reference != NULL;
}

void
kassa_budget_grid_add_drag_controllers (KassaBudgetGrid *self)
{
  GtkDragSource *source = gtk_drag_source_new ();
  GtkDropTarget *target = gtk_drop_target_new (KASSA_TYPE_BUDGET_GRID, GDK_ACTION_MOVE);

  gtk_drag_source_set_actions (source, GDK_ACTION_MOVE);
  g_signal_connect_swapped (source, "prepare", G_CALLBACK (on_drag_prepare), self);
  g_signal_connect_swapped (target, "motion", G_CALLBACK (on_drag_motion), self);
  g_signal_connect_swapped (target, "leave", G_CALLBACK (on_drag_leave), self);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (source));
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}
