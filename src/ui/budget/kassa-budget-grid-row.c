#include "ui/budget/kassa-budget-grid-row.h"

#include "store/budget/kassa-budget-status.h"
#include "ui/budget/kassa-budget-text.h"
#include "ui/widgets/kassa-badge.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define NAME_WIDTH_SP 212

/* The widgets of one period. Either `entry` or `assigned` is visible. */
typedef struct
{
  GtkWidget *box;
  KassaBudgetEntry *entry;
  GtkLabel *assigned, *spent, *left;
} Cell;

struct _KassaBudgetGridRow
{
  GtkBox parent_instance;

  GtkWidget *name_cell;
  GtkWidget *icon; /* a KassaBadge, or the arrow of a group */
  GtkLabel *name;
  GtkWidget *note_icon;
  GtkBox *periods;

  GArray *cells;
  gboolean is_group, editable;
  guint index;
};

G_DEFINE_FINAL_TYPE (KassaBudgetGridRow, kassa_budget_grid_row, GTK_TYPE_BOX)

int
kassa_budget_grid_get_name_width (GtkWidget *widget)
{
  return (int) adw_length_unit_to_px (ADW_LENGTH_UNIT_SP, NAME_WIDTH_SP, gtk_widget_get_settings (widget));
}

GtkLabel *
kassa_budget_grid_create_figure (void)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                       (const char *[]){ "numeric", "cell-figure", NULL }, NULL);
}

static void
append_cell (KassaBudgetGridRow *self)
{
  Cell cell = {
    .box = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_GRID_CELL,
                         NULL),
    .assigned = kassa_budget_grid_create_figure (),
    .spent = kassa_budget_grid_create_figure (),
    .left = kassa_budget_grid_create_figure (),
  };

  gtk_widget_add_css_class (cell.box, "period");
  gtk_widget_add_css_class (GTK_WIDGET (cell.spent), "spent");
  gtk_widget_add_css_class (GTK_WIDGET (cell.left), "left");
  if (self->editable && !self->is_group)
    {
      cell.entry = g_object_new (KASSA_TYPE_BUDGET_ENTRY, "width-chars", 1, "max-width-chars", 1,
                                 "placeholder-text", "–", NULL);
      gtk_box_append (GTK_BOX (cell.box), GTK_WIDGET (cell.entry));
    }
  gtk_box_append (GTK_BOX (cell.box), GTK_WIDGET (cell.assigned));
  gtk_box_append (GTK_BOX (cell.box), GTK_WIDGET (cell.spent));
  gtk_box_append (GTK_BOX (cell.box), GTK_WIDGET (cell.left));
  gtk_box_append (self->periods, cell.box);
  g_array_append_val (self->cells, cell);
}

static void
resize_cells (KassaBudgetGridRow *self, guint count)
{
  while (self->cells->len < count)
    append_cell (self);
  while (self->cells->len > count)
    {
      gtk_box_remove (self->periods, g_array_index (self->cells, Cell, self->cells->len - 1).box);
      g_array_set_size (self->cells, self->cells->len - 1);
    }
}

static void
show_figure (GtkLabel *label, KassaAmount amount, gboolean shows_zero, const KassaCurrency *currency)
{
  g_autofree char *text = amount != 0 || shows_zero ? kassa_amount_format (amount, currency, 0) : NULL;

  gtk_label_set_text (label, text ? text : "");
}

/* `row` is a category's, or the sum of a group's. */
static void
show_figures (const Cell *cell, const KassaBudgetRow *row)
{
  gboolean is_scheduled = row->spent == 0 && row->scheduled != 0;
  KassaAmount spent = is_scheduled ? row->scheduled : row->spent;

  show_figure (cell->assigned, row->assigned, FALSE, row->currency);
  show_figure (cell->spent, row->category.income ? -spent : spent, FALSE, row->currency);
  show_figure (cell->left, kassa_budget_row_is_budgeted (row) ? row->left : 0,
               kassa_budget_row_is_budgeted (row), row->currency);
  kassa_set_css_class (cell->spent, "scheduled", is_scheduled);
  kassa_set_css_class (cell->spent, "warning", row->n_foreign > 0);
  kassa_set_css_class (cell->box, "overspent", kassa_budget_status_is_overspent (row));
  kassa_set_css_class (cell->box, "underfunded", kassa_budget_row_get_lacking (row) > 0);
  kassa_set_css_class (cell->box, "used-up", row->left == 0);
}

static void
show_cell (const Cell *cell, const KassaBudgetRow *row)
{
  gboolean has_entry = cell->entry && row->takes_money;
  g_auto (GStrv) parts = kassa_budget_row_list_details (row, !has_entry);
  g_autofree char *period = kassa_budget_period_format (row->period);
  g_autofree char *details = g_strjoinv (", ", parts);
  g_autofree char *left = kassa_budget_row_describe_left (row);
  g_autofree char *missing = kassa_budget_row_describe_missing (row);
  g_autofree char *figures = g_strjoin (", ", details, left ? left : missing, left ? missing : NULL, NULL);
  g_autofree char *label = g_strjoin (", ", row->category.name, period, figures, NULL);

  show_figures (cell, row);
  gtk_widget_set_visible (GTK_WIDGET (cell->assigned), !has_entry);
  gtk_widget_set_focusable (cell->box, !has_entry);
  kassa_set_lazy_tooltip (cell->spent, figures);
  kassa_set_lazy_tooltip (cell->left, figures);
  kassa_set_accessible_label (cell->box, label);
  if (!cell->entry)
    return;

  /* Translators: a category and a period. */
  g_autofree char *entry_label = g_strdup_printf (_ ("Budget for %s, %s"), row->category.name, period);
  gtk_widget_set_visible (GTK_WIDGET (cell->entry), has_entry);
  kassa_budget_entry_set_row (cell->entry, row);
  gtk_accessible_update_property (GTK_ACCESSIBLE (cell->entry), GTK_ACCESSIBLE_PROPERTY_LABEL, entry_label,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, figures, -1);
}

/* It borrows the group's title. Sums that overflow keep their last value. */
static KassaBudgetRow
sum_rows (GPtrArray *rows, guint first, guint end)
{
  const KassaBudgetRow *head = rows->pdata[first];
  KassaBudgetRow sum = {
    .category = { .name = (char *) kassa_budget_row_get_group_title (head), .income = head->category.income },
    .period = head->period,
    .currency = head->currency,
  };

  for (guint i = first; i < end; i++)
    {
      const KassaBudgetRow *row = rows->pdata[i];

      kassa_amount_add (&sum.assigned, row->assigned, NULL);
      kassa_amount_add (&sum.carried, row->carried, NULL);
      kassa_amount_add (&sum.moved, row->moved, NULL);
      kassa_amount_add (&sum.spent, row->spent, NULL);
      kassa_amount_add (&sum.scheduled, row->scheduled, NULL);
      kassa_amount_add (&sum.left, kassa_budget_row_is_budgeted (row) ? row->left : 0, NULL);
      sum.n_foreign += row->n_foreign;
    }
  return sum;
}

void
kassa_budget_grid_row_show (KassaBudgetGridRow *self, KassaBudgetSheet *const *sheets, guint sheet_count,
                            guint first, guint end)
{
  const KassaBudgetRow *head = sheets[0]->rows->pdata[first];
  const char *name = self->is_group ? kassa_budget_row_get_group_title (head) : head->category.name;
  const char *note = self->is_group ? NULL : head->category.note;

  self->index = first;
  gtk_label_set_text (self->name, name);
  gtk_widget_set_visible (self->note_icon, note != NULL);
  kassa_set_lazy_tooltip (self->note_icon, note);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->name_cell), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, note ? note : "", -1);
  kassa_set_accessible_label (self, name);
  if (!self->is_group)
    kassa_badge_set_category (KASSA_BADGE (self->icon), head->category.icon, head->category.color);
  resize_cells (self, sheet_count);
  for (guint i = 0; i < sheet_count; i++)
    {
      KassaBudgetRow sum = self->is_group ? sum_rows (sheets[i]->rows, first, end) : (KassaBudgetRow){ 0 };

      show_cell (&g_array_index (self->cells, Cell, i),
                 self->is_group ? &sum : sheets[i]->rows->pdata[first]);
    }
}

void
kassa_budget_grid_row_set_expanded (KassaBudgetGridRow *self, gboolean expanded)
{
  gtk_image_set_from_icon_name (GTK_IMAGE (self->icon), expanded ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->name_cell), GTK_ACCESSIBLE_STATE_EXPANDED, expanded, -1);
}

gboolean
kassa_budget_grid_row_is_group (KassaBudgetGridRow *self)
{
  return self->is_group;
}

guint
kassa_budget_grid_row_get_index (KassaBudgetGridRow *self)
{
  return self->index;
}

GtkWidget *
kassa_budget_grid_row_get_focus_target (KassaBudgetGridRow *self, guint column)
{
  if (column == 0)
    return self->name_cell;

  const Cell *cell = &g_array_index (self->cells, Cell, MIN (column, self->cells->len) - 1);
  return cell->entry && gtk_widget_get_visible (GTK_WIDGET (cell->entry)) ? GTK_WIDGET (cell->entry)
                                                                          : cell->box;
}

guint
kassa_budget_grid_row_find_column (KassaBudgetGridRow *self, GtkWidget *descendant)
{
  for (guint i = 0; i < self->cells->len; i++)
    {
      GtkWidget *box = g_array_index (self->cells, Cell, i).box;

      if (descendant == box || gtk_widget_is_ancestor (descendant, box))
        return i + 1;
    }
  return 0;
}

static void
kassa_budget_grid_row_finalize (GObject *object)
{
  g_array_unref (KASSA_BUDGET_GRID_ROW (object)->cells);

  G_OBJECT_CLASS (kassa_budget_grid_row_parent_class)->finalize (object);
}

static void
kassa_budget_grid_row_class_init (KassaBudgetGridRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_budget_grid_row_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "budgetrow");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_ROW);
}

static void
kassa_budget_grid_row_init (KassaBudgetGridRow *self)
{
  self->cells = g_array_new (FALSE, FALSE, sizeof (Cell));
}

static GtkWidget *
create_decoration (const char *icon_name)
{
  return g_object_new (GTK_TYPE_IMAGE, "icon-name", icon_name, "accessible-role",
                       GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
}

KassaBudgetGridRow *
kassa_budget_grid_row_new (gboolean is_group, gboolean editable)
{
  KassaBudgetGridRow *self = g_object_new (KASSA_TYPE_BUDGET_GRID_ROW, NULL);

  self->is_group = is_group;
  self->editable = editable;
  self->name_cell = g_object_new (GTK_TYPE_BOX, "spacing", 8, "focusable", TRUE, "hexpand", FALSE,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_ROW_HEADER, "width-request",
                                  kassa_budget_grid_get_name_width (GTK_WIDGET (self)), NULL);
  self->icon = is_group ? create_decoration ("pan-down-symbolic") : g_object_new (KASSA_TYPE_BADGE, NULL);
  self->name = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END,
                             "max-width-chars", 1, NULL);
  self->note_icon = create_decoration ("document-edit-symbolic");
  self->periods = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "hexpand", TRUE, NULL);
  gtk_widget_add_css_class (self->name_cell, "name");
  gtk_widget_add_css_class (self->note_icon, "note");
  kassa_set_css_class (self, "group", is_group);
  gtk_box_append (GTK_BOX (self->name_cell), self->icon);
  gtk_box_append (GTK_BOX (self->name_cell), GTK_WIDGET (self->name));
  gtk_box_append (GTK_BOX (self->name_cell), self->note_icon);
  gtk_box_append (GTK_BOX (self), self->name_cell);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->periods));
  return self;
}
