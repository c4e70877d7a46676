#include "ui/budget/kassa-budget-grid-view.h"

#include "store/kassa-queries.h"
#include "ui/budget/kassa-budget-actions.h"
#include "ui/budget/kassa-budget-grid-row.h"
#include "ui/budget/kassa-budget-grid.h"
#include "ui/budget/kassa-budget-pane.h"
#include "ui/budget/kassa-budget-period-header.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define MAX_PERIOD_COUNT 12
#define COLUMNS_PER_PERIOD 3
#define MIN_COLUMN_WIDTH_SP 88
#define COLUMN_PADDING 22

struct _KassaBudgetGridView
{
  AdwBin parent_instance;

  AdwOverlaySplitView *split_view;
  GtkBox *headers;
  GtkWidget *corner, *fund, *rates_box;
  GtkLabel *lacking, *hint, *notice;
  GtkAdjustment *horizontal;
  KassaBudgetGrid *grid;
  KassaBudgetPane *pane;

  KassaBook *book;
  KassaDate date;
  int period_count;
  int column_width;  /* the least that shows all figures */
  GPtrArray *sheets; /* the history, then the displayed periods */
  guint first_sheet;
  guint resize_source;
};

G_DEFINE_FINAL_TYPE (KassaBudgetGridView, kassa_budget_grid_view, ADW_TYPE_BIN)

static guint selection_changed_signal;

const KassaBudgetSheet *
kassa_budget_grid_view_get_sheet (KassaBudgetGridView *self)
{
  return self->sheets->pdata[kassa_budget_grid_get_selected_sheet (self->grid)];
}

AdwOverlaySplitView *
kassa_budget_grid_view_get_split_view (KassaBudgetGridView *self)
{
  return self->split_view;
}

void
kassa_budget_grid_view_select_first_period (KassaBudgetGridView *self)
{
  kassa_budget_grid_select_first_period (self->grid);
}

static const KassaBudgetRow *
get_selected_row (KassaBudgetGridView *self)
{
  int index = kassa_budget_grid_get_selected_row (self->grid);

  return index >= 0 ? kassa_budget_grid_view_get_sheet (self)->rows->pdata[index] : NULL;
}

static void
update_pane (KassaBudgetGridView *self)
{
  if (self->sheets && adw_overlay_split_view_get_show_sidebar (self->split_view))
    kassa_budget_pane_show (self->pane, self->book, self->sheets,
                            kassa_budget_grid_get_selected_sheet (self->grid),
                            kassa_budget_grid_get_selected_row (self->grid));
}

static void
update_corner (KassaBudgetGridView *self, gboolean editable)
{
  const KassaBudgetSheet *sheet = kassa_budget_grid_view_get_sheet (self);
  KassaBudgetTotals totals = { .missing = sheet->funds.missing };
  gboolean is_budgeted = FALSE;

  for (guint i = 0; i < sheet->rows->len; i++)
    {
      kassa_budget_totals_add_row (&totals, sheet->rows->pdata[i], NULL);
      is_budgeted |= kassa_budget_row_is_budgeted (sheet->rows->pdata[i]);
    }

  g_autofree char *lacking =
      kassa_format_with_amount (_ ("Targets lack %s"), totals.lacking, kassa_book_get_currency (self->book));
  g_autofree char *missing = kassa_missing_rate_describe (totals.missing);
  kassa_label_show_text (self->lacking, totals.lacking > 0 ? lacking : NULL);
  gtk_widget_set_visible (self->fund, editable && totals.lacking > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->hint),
                          editable && sheet->started && !is_budgeted && totals.lacking == 0);
  kassa_label_show_text (self->notice, missing);
  gtk_widget_set_visible (self->rates_box, missing != NULL);
}

static void
on_selection_changed (KassaBudgetGridView *self)
{
  gboolean editable = !kassa_book_is_read_only (self->book);
  guint index = self->first_sheet;

  for (GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->headers)); header;
       header = gtk_widget_get_next_sibling (header))
    kassa_set_css_class (header, "selected", index++ == kassa_budget_grid_get_selected_sheet (self->grid));
  kassa_budget_actions_update (GTK_WIDGET (self), get_selected_row (self), editable);
  update_corner (self, editable);
  update_pane (self);
  g_signal_emit (self, selection_changed_signal, 0);
}

static void
show_headers (KassaBudgetGridView *self)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->headers));

  for (guint i = self->first_sheet; i < self->sheets->len; i++, header = gtk_widget_get_next_sibling (header))
    {
      if (!header)
        {
          header = g_object_new (KASSA_TYPE_BUDGET_PERIOD_HEADER, NULL);
          gtk_box_append (self->headers, header);
        }
      kassa_budget_period_header_show (KASSA_BUDGET_PERIOD_HEADER (header), self->sheets->pdata[i],
                                       kassa_book_get_currency (self->book));
    }
  for (GtkWidget *next; header; header = next)
    {
      next = gtk_widget_get_next_sibling (header);
      gtk_box_remove (self->headers, header);
    }
}

/* It never decreases, so that the number of periods cannot oscillate. */
static void
update_column_width (KassaBudgetGridView *self)
{
  KassaAmount largest = 0;
  int width;

  for (guint i = self->first_sheet; i < self->sheets->len; i++)
    {
      GPtrArray *rows = ((KassaBudgetSheet *) self->sheets->pdata[i])->rows;
      KassaAmount sum = 0;

      for (guint j = 0; j < rows->len; j++)
        {
          const KassaBudgetRow *row = rows->pdata[j];

          if (!row->category.income)
            kassa_amount_add (&sum, MAX (ABS (row->available), ABS (row->spent)), NULL);
        }
      largest = MAX (largest, sum);
    }

  g_autofree char *text = kassa_amount_format (largest, kassa_book_get_currency (self->book), 0);
  g_autoptr (PangoLayout) layout =
      gtk_widget_create_pango_layout (GTK_WIDGET (self), g_strdelimit (text, "123456789", '0'));
  pango_layout_get_pixel_size (layout, &width, NULL);
  self->column_width = MAX (self->column_width, width + COLUMN_PADDING);
}

/* Before the first allocation it is an estimate, which usually spares a second load. */
static int
get_grid_width (KassaBudgetGridView *self)
{
  GtkWidget *ancestor = GTK_WIDGET (self);

  if (gtk_adjustment_get_page_size (self->horizontal) > 0)
    return (int) gtk_adjustment_get_page_size (self->horizontal);
  while (gtk_widget_get_width (ancestor) == 0 && gtk_widget_get_parent (ancestor))
    ancestor = gtk_widget_get_parent (ancestor);
  return gtk_widget_get_width (ancestor)
         - (int) adw_overlay_split_view_get_min_sidebar_width (self->split_view);
}

static int
count_fitting_periods (KassaBudgetGridView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  int least_width =
      (int) adw_length_unit_to_px (ADW_LENGTH_UNIT_SP, MIN_COLUMN_WIDTH_SP, gtk_widget_get_settings (widget));
  int width = get_grid_width (self) - kassa_budget_grid_get_name_width (widget);
  int count = width / (COLUMNS_PER_PERIOD * MAX (self->column_width, least_width));

  return CLAMP (count, 1, MAX_PERIOD_COUNT);
}

static void
reload_after_resize (gpointer data)
{
  KassaBudgetGridView *self = data;

  self->resize_source = 0;
  kassa_budget_grid_view_load (self, self->book, self->date);
}

/* This can run during allocation, when no widget may be added. */
static void
on_width_changed (KassaBudgetGridView *self)
{
  if (self->sheets && !self->resize_source && count_fitting_periods (self) != self->period_count)
    self->resize_source = g_idle_add_once (reload_after_resize, self);
}

void
kassa_budget_grid_view_load (KassaBudgetGridView *self, KassaBook *book, KassaDate date)
{
  g_set_object (&self->book, book);
  self->date = date;
  self->period_count = count_fitting_periods (self);
  g_clear_pointer (&self->sheets, g_ptr_array_unref);
  self->sheets = kassa_book_load_budget_sheets (
      book,
      &(KassaBudgetRequest){ date, self->period_count, KASSA_BUDGET_HISTORY_COUNT, .with_funds = TRUE });
  self->first_sheet = 0;
  while (((KassaBudgetSheet *) self->sheets->pdata[self->first_sheet])->period.last_day < date)
    self->first_sheet++;
  update_column_width (self);
  self->period_count = count_fitting_periods (self);
  g_ptr_array_set_size (self->sheets, (int) MIN (self->sheets->len, self->first_sheet + self->period_count));

  show_headers (self);
  g_signal_handlers_block_by_func (self->grid, on_selection_changed, self);
  kassa_budget_grid_show (self->grid, self->sheets, self->first_sheet, !kassa_book_is_read_only (book));
  g_signal_handlers_unblock_by_func (self->grid, on_selection_changed, self);
  on_selection_changed (self);
}

static void
row_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaBudgetGridView *self = KASSA_BUDGET_GRID_VIEW (widget);

  /* The pane's button may be hidden by the change, and a dialog returns the focus to where it was. */
  gtk_widget_grab_focus (GTK_WIDGET (self->grid));
  if (get_selected_row (self))
    kassa_budget_actions_activate (widget, name, get_selected_row (self));
}

static gboolean
kassa_budget_grid_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (KASSA_BUDGET_GRID_VIEW (widget)->grid));
}

static void
kassa_budget_grid_view_dispose (GObject *object)
{
  KassaBudgetGridView *self = KASSA_BUDGET_GRID_VIEW (object);

  g_clear_handle_id (&self->resize_source, g_source_remove);
  g_clear_pointer (&self->sheets, g_ptr_array_unref);
  g_clear_object (&self->book);
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BUDGET_GRID_VIEW);

  G_OBJECT_CLASS (kassa_budget_grid_view_parent_class)->dispose (object);
}

static void
kassa_budget_grid_view_class_init (KassaBudgetGridViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_budget_grid_view_dispose;
  widget_class->grab_focus = kassa_budget_grid_view_grab_focus;

  selection_changed_signal = g_signal_new ("selection-changed", KASSA_TYPE_BUDGET_GRID_VIEW,
                                           G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  kassa_budget_actions_install (widget_class, row_action);

  g_type_ensure (KASSA_TYPE_BUDGET_GRID);
  g_type_ensure (KASSA_TYPE_BUDGET_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/budget/kassa-budget-grid-view.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, split_view);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, headers);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, corner);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, fund);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, rates_box);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, lacking);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, hint);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, notice);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, horizontal);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, grid);
  gtk_widget_class_bind_template_child (widget_class, KassaBudgetGridView, pane);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_width_changed);
  gtk_widget_class_bind_template_callback (widget_class, update_pane);
}

static void
kassa_budget_grid_view_init (KassaBudgetGridView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_size_request (self->corner, kassa_budget_grid_get_name_width (GTK_WIDGET (self)), -1);
}
